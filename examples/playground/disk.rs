//! Saving presets in the assets folder.

use std::fs;

use bevy::asset::io::file::FileAssetReader;

use super::knobs::Tuning;

pub fn save(tuning: &Tuning) -> String {
    let folder = FileAssetReader::get_base_path().join("assets/presets");
    let write = |(name, text)| fs::write(folder.join(name), text);
    match fs::create_dir_all(&folder)
        .and_then(|()| tuning.presets().into_iter().try_for_each(write))
    {
        Ok(()) => {
            let world = tuning.settings().world;
            format!(
                "Saved playground.*.ron in {}. Gravity ({}) and the blast time scale ({}) are no part of a preset: put them in BlastSettings.",
                folder.display(),
                world.gravity,
                world.time_scale
            )
        }
        Err(error) => format!("Could not save: {error}"),
    }
}
