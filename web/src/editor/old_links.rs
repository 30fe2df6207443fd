//! The released playground kept its sliders in the address, as in `#rocks=80&blast-speed=900`. Those links open the editor.

#[allow(dead_code, reason = "the native playground uses the rest")]
#[path = "../../../examples/playground/knobs.rs"]
mod knobs;

use bevy::prelude::*;
use bevy_rockfield::prelude::*;
use knobs::{KNOBS, Settings, Tuning, VIEW};
use wasm_bindgen::prelude::*;

/// A link with every knob in it has about 600 characters.
const MAX_LENGTH: usize = 2000;

/// The part of a scene that such a link gives, as JSON.
#[wasm_bindgen(js_name = readOldLink)]
pub fn read_old_link(link: &str) -> Result<String, JsError> {
    let Settings { field, blast, victim, world } =
        read(link).map_err(|problem| JsError::new(&problem))?.settings();
    let scene = serde_json::json!({
        "file": "rockfield",
        "rockfield": without_defaults(&field),
        "blast": without_defaults(&blast),
        "blastable": without_defaults(&victim),
        "space": "TopDown",
        "gravity": world.gravity,
        "timeScale": world.time_scale.to_string().parse::<f64>()?,
        "scale": VIEW.y,
    });
    Ok(scene.to_string())
}

fn without_defaults<T: PresetFile + Default>(settings: &T) -> String {
    let (text, usual) = (settings.to_ron(), T::default().to_ron());
    let is_needed = |line: &&str| !line.contains(':') || !usual.lines().any(|other| other == *line);
    text.lines().filter(is_needed).flat_map(|line| [line, "\n"]).collect()
}

fn read(link: &str) -> Result<Tuning, String> {
    if link.len() > MAX_LENGTH {
        return Err(format!("is too long: its settings have over {MAX_LENGTH} characters"));
    }
    let mut tuning = Tuning::default();
    for part in link.split('&').filter(|part| !part.is_empty()) {
        let (name, text) = part.split_once('=').unwrap_or((part, ""));
        let Some(index) = KNOBS.iter().position(|knob| knob.name.replace(' ', "-") == name) else {
            return Err(format!("names \"{name:.60}\", which is not a slider"));
        };
        let range = &KNOBS[index].range;
        tuning.0[index] =
            text.parse().ok().filter(|value| range.contains(value)).ok_or_else(|| {
                let (low, high) = (range.start(), range.end());
                format!("sets {name} to \"{text:.60}\", which is not a number from {low} to {high}")
            })?;
    }
    Ok(tuning)
}
