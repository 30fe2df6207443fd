//! What the preview tells the page.

use std::io;

use bevy::{
    log::{
        BoxedLayer,
        tracing_subscriber::{
            Layer,
            filter::{LevelFilter, Targets},
            fmt,
        },
    },
    prelude::*,
    render::error_handler::{RenderError, RenderErrorPolicy},
};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "../site/editor/reports")]
extern "C" {
    /// Shows `message` as plain text, until another scene starts.
    pub fn warn(message: &str);

    #[wasm_bindgen(js_name = sceneHasStarted)]
    pub fn scene_has_started();

    /// The art that was last sent has loaded. `size` is its longest side, and `scene` is the number of a model's.
    #[wasm_bindgen(js_name = artIsReady)]
    pub fn art_is_ready(size: f32, scene: usize);

    #[wasm_bindgen(js_name = artHasFailed)]
    pub fn art_has_failed(cause: &str);

    /// What is in the scene.
    pub fn count(chunks: usize, rocks: usize);

    #[wasm_bindgen(js_name = previewHasCrashed)]
    fn preview_has_crashed();
}

/// Bevy's own handler would quit, and leave the page with a picture that never changes.
pub fn report_crash(_: &RenderError, _: &mut World, _: &mut World) -> RenderErrorPolicy {
    preview_has_crashed();
    RenderErrorPolicy::StopRendering
}

struct Warning;

impl io::Write for Warning {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        warn(String::from_utf8_lossy(line).trim());
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Shows what the plugins would log in a game.
pub fn forward_warnings(_: &mut App) -> Option<BoxedLayer> {
    let ours = ["bevy_rubble_core", "bevy_rockfield", "bevy_goblyn_blast"]
        .map(|name| (name, LevelFilter::WARN));
    let lines = fmt::layer().without_time().with_ansi(false).with_level(false).with_target(false);
    Some(lines.with_writer(|| Warning).with_filter(Targets::from_iter(ours)).boxed())
}
