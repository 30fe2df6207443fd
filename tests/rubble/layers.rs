//! Imports go down the layers, and never in a circle.

use std::{collections::BTreeMap, fs, path::Path};

/// From the bottom up.
const LAYERS: [&str; 6] = ["law", "model", "step", "looks", "presets", "debug"];

/// The first name in each path that follows `root` in a file's code, as `a` and `b` are in
/// `root::{a::X, b::{Y, Z}}`. Doc links may point anywhere, and unit tests may use their module.
fn names_after(root: &str, file: &Path) -> Vec<String> {
    let text = fs::read_to_string(file).unwrap();
    let code = text.lines().take_while(|line| *line != "#[cfg(test)]");
    let code: String = code.filter(|line| !line.trim().starts_with("//")).collect();
    let name = |path: &str| {
        path.trim_start().chars().take_while(|c| c.is_alphanumeric() || *c == '_').collect()
    };
    let mut names: Vec<String> = Vec::new();
    for path in code.split(root).skip(1) {
        names.push(name(path));
        let mut depth = 0;
        for (at, symbol) in path.char_indices().take_while(|_| path.starts_with('{')) {
            depth += i32::from(symbol == '{') - i32::from(symbol == '}');
            match (depth, symbol) {
                (0, _) => break,
                (1, '{' | ',') => names.push(name(&path[at + 1..])),
                _ => {}
            }
        }
    }
    names.retain(|name| !name.is_empty());
    names
}

#[test]
fn no_import_goes_upward_or_in_a_circle() {
    let mut checked = 0;
    for plugin in ["bevy_rockfield", "bevy_goblyn_blast"] {
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("crates").join(plugin).join("src");
        for (level, layer) in LAYERS.into_iter().enumerate() {
            let files = fs::read_dir(source.join(layer)).into_iter().flatten();
            let files: Vec<_> = files.map(|file| file.unwrap().path()).collect();
            for file in files.iter().chain([&source.join(format!("{layer}.rs"))]) {
                for name in names_after("crate::", file) {
                    assert!(LAYERS[..level].contains(&&*name), "{file:?} imports crate::{name}");
                    checked += 1;
                }
            }

            let stem = |file: &Path| file.file_stem().unwrap().to_string_lossy().into_owned();
            let mut left: BTreeMap<_, _> =
                files.iter().map(|file| (stem(file), names_after("super::", file))).collect();
            let stems: Vec<_> = left.keys().cloned().collect();
            assert!(left.values().flatten().all(|name| stems.contains(name)), "{left:?}");
            // Files that import none of those left are taken away. A circle would stay.
            while let Some(free) =
                left.keys().find(|file| !left[*file].iter().any(|name| left.contains_key(name)))
            {
                left.remove(&free.clone());
            }
            assert!(left.is_empty(), "a circle in {plugin}'s {layer}: {left:?}");
        }
    }
    assert!(checked > 30);
}
