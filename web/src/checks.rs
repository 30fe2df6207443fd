//! The tests' pinned scenes, to run in WebAssembly.

#[path = "../../tests/rubble/pinned.rs"]
mod pinned;
#[allow(dead_code, reason = "other tests use the rest")]
#[path = "../../tests/rubble/scene.rs"]
mod scene;

use bevy::{app::PanicHandlerPlugin, prelude::*};
use bevy_goblyn_blast::prelude::*;
use bevy_rockfield::prelude::*;
use rubble_testkit::*;
use wasm_bindgen::prelude::*;

/// Panics if a hash is not the one that the native tests have.
#[wasm_bindgen(js_name = checkPinnedScenes)]
pub fn check_pinned_scenes() {
    // Sends a panic's message to the console.
    App::new().add_plugins(PanicHandlerPlugin);
    pinned::every_scene_has_its_hash();
}
