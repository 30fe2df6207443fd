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
        Ok(()) => format!("Saved playground.*.ron in {}", folder.display()),
        Err(error) => format!("Could not save: {error}"),
    }
}
