//! The playground in a browser: its settings are in the address, as in `#rocks=80&blast-speed=900`.

use bevy::prelude::*;

use crate::{
    page,
    playground::knobs::{KNOBS, Knob, Tuning},
};

/// A link with every knob in it has about 600 characters.
const MAX_LENGTH: usize = 2000;

pub fn plugin(app: &mut App) {
    match read(&page::read_link()) {
        Ok(tuning) => _ = app.insert_resource(tuning),
        Err(problem) => {
            page::warn(&format!("This link {problem}. The sliders are at their defaults."))
        }
    }
    // Not until a slider moves, so that a bad link stays there to be mended.
    let is_moved = resource_changed::<Tuning>.and_eager(not(resource_added::<Tuning>));
    let publish = |tuning: Res<Tuning>| page::write_link(&write(&tuning));
    app.add_systems(Last, publish.run_if(is_moved));
}

pub fn download(tuning: &Tuning) -> String {
    tuning.presets().iter().for_each(|(name, text)| page::download(name, text));
    "Downloaded three playground.*.ron files".into()
}

fn key(knob: &Knob) -> String {
    knob.name.replace(' ', "-")
}

fn write(tuning: &Tuning) -> String {
    let moved = KNOBS.iter().zip(tuning.0).filter(|&(knob, value)| value != knob.start);
    moved.map(|(knob, value)| format!("{}={value}", key(knob))).collect::<Vec<_>>().join("&")
}

fn read(link: &str) -> Result<Tuning, String> {
    if link.len() > MAX_LENGTH {
        return Err(format!("is too long: its settings have over {MAX_LENGTH} characters"));
    }
    let mut tuning = Tuning::default();
    for part in link.split('&').filter(|part| !part.is_empty()) {
        let (name, text) = part.split_once('=').unwrap_or((part, ""));
        let Some(index) = KNOBS.iter().position(|knob| key(knob) == name) else {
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
