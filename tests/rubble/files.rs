//! The games' list of their files.

use std::{fs, path::Path};

#[test]
fn the_games_load_every_picture_and_preset() {
    let assets = Path::new(env!("CARGO_MANIFEST_DIR")).join("assets");
    let mut found = Vec::new();
    for folder in ["art", "presets/goblyn_stomp", "presets/rockdodger"] {
        let files = fs::read_dir(assets.join(folder)).unwrap();
        found.extend(files.map(|file| format!("{folder}/{}", file.unwrap().file_name().display())));
    }
    found.retain(|path| path.ends_with(".png") || path.ends_with(".ron"));
    found.sort();
    assert_eq!(found, rubble_demo_shell::FILES);
}
