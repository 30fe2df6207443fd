//! The effect editor's preview. The page holds the text and the controls, and sends what they say.

mod aim;
mod art;
mod camera;
mod files;
mod page;
mod props;
mod stage;

use std::sync::Mutex;

use bevy::{
    asset::io::{
        AssetSourceBuilder, AssetSourceId,
        memory::{Dir, MemoryAssetReader},
    },
    log::LogPlugin,
    prelude::*,
    render::error_handler::RenderErrorHandler,
};
use bevy_goblyn_blast::prelude::*;
use bevy_rockfield::prelude::*;
use wasm_bindgen::prelude::*;

/// What the page has asked for since the last frame.
static REQUESTS: Mutex<Vec<Request>> = Mutex::new(Vec::new());

enum Request {
    Scene(files::Scene),
    Art(Vec<(String, Vec<u8>)>),
    Replay,
    Speed(f32),
    Look(camera::Gesture),
    Tap(Vec2),
}

fn send(request: Request) {
    REQUESTS.lock().unwrap().push(request);
}

/// The assets folder, which is in memory: nothing leaves the browser.
#[derive(Resource, Clone, Default, Deref)]
struct Folder(Dir);

/// Starts the preview on the canvas that `selector` finds, and returns while it runs.
#[wasm_bindgen(js_name = runEditor)]
pub fn run_editor(selector: String) {
    let (folder, mut app) = (Folder::default(), App::new());
    let window = Window {
        canvas: Some(selector),
        fit_canvas_to_parent: true,
        prevent_default_event_handling: false,
        focused: false,
        ..default()
    };
    app.insert_resource(folder.clone())
        .register_asset_source(
            AssetSourceId::Default,
            AssetSourceBuilder::new(move || Box::new(MemoryAssetReader { root: folder.0.clone() })),
        )
        .add_plugins(
            DefaultPlugins
                .set(WindowPlugin { primary_window: Some(window), ..default() })
                .set(LogPlugin { custom_layer: page::forward_warnings, ..default() }),
        )
        .add_plugins((RockfieldPlugin::default(), GoblynBlastPlugin::default(), BatchPlugin))
        .add_plugins((RockfieldPresetPlugin, BlastPresetPlugin))
        .add_plugins((art::plugin, camera::plugin, files::plugin, props::plugin, stage::plugin))
        .insert_resource(RenderErrorHandler(page::report_crash))
        .add_systems(PreUpdate, obey)
        .run();
}

fn obey(mut commands: Commands, mut time: ResMut<Time<Virtual>>) {
    for request in REQUESTS.lock().unwrap().drain(..) {
        match request {
            Request::Scene(scene) => commands.run_system_cached_with(files::load, scene),
            Request::Art(files) => commands.run_system_cached_with(art::load, files),
            Request::Replay => commands.run_system_cached(stage::replay),
            Request::Speed(speed) => time.set_relative_speed(speed),
            Request::Look(gesture) => commands.run_system_cached_with(camera::look, gesture),
            Request::Tap(point) => commands.run_system_cached_with(stage::tap, point),
        }
    }
}

/// Shows a [`files::Scene`], given as JSON, once its files have loaded.
#[wasm_bindgen(js_name = showScene)]
pub fn show_scene(json: &str) -> Result<(), JsError> {
    send(Request::Scene(serde_json::from_str(json)?));
    Ok(())
}

/// A file, by its path.
#[wasm_bindgen]
pub struct ArtFile(String, Vec<u8>);

#[wasm_bindgen]
impl ArtFile {
    #[wasm_bindgen(constructor)]
    pub fn new(path: String, bytes: Vec<u8>) -> Self {
        Self(path, bytes)
    }
}

/// Loads the first of `files`, a `.png` or a `.glb`, for scenes to name. The rest are a model's textures.
#[wasm_bindgen(js_name = addArt)]
pub fn add_art(files: Vec<ArtFile>) {
    send(Request::Art(files.into_iter().map(|ArtFile(path, bytes)| (path, bytes)).collect()));
}

/// Plays the scene from its start.
#[wasm_bindgen]
pub fn replay() {
    send(Request::Replay);
}

/// Sets how fast time passes; 1 is the usual.
#[wasm_bindgen(js_name = setSpeed)]
pub fn set_speed(speed: f32) {
    send(Request::Speed(speed));
}

/// Drags the camera by some CSS pixels, and multiplies its distance.
#[wasm_bindgen(js_name = moveCamera)]
pub fn move_camera(x: f32, y: f32, zoom: f32) {
    send(Request::Look(camera::Gesture { drag: Vec2::new(x, y), zoom }));
}

/// Sets off the effect, at a point of the canvas in CSS pixels.
#[wasm_bindgen]
pub fn tap(x: f32, y: f32) {
    send(Request::Tap(Vec2::new(x, y)));
}
