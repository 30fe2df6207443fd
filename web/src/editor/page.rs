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
};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "../site/editor/reports")]
extern "C" {
    /// Shows `message` as plain text.
    pub fn warn(message: &str);

    /// The victim is now the art that was last sent, whose longest side is `size`.
    #[wasm_bindgen(js_name = artIsReady)]
    pub fn art_is_ready(size: f32);

    #[wasm_bindgen(js_name = artHasFailed)]
    pub fn art_has_failed(cause: &str);

    /// What is in the scene.
    pub fn count(chunks: usize, rocks: usize);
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
