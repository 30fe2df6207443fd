//! The rules of `docs/architecture.md`: imports go down the layers and never in a circle, and all state is in a list.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
};

use super::*;

const CRATES: [&str; 3] = ["bevy_rubble_core", "bevy_rockfield", "bevy_goblyn_blast"];
/// From the bottom up. Any other folder is a capability.
const LAYERS: [&str; 7] = ["law", "model", "step", "looks", "presets", "saving", "debug"];

type Module = Vec<String>;

/// Each module of a crate, and its code. Doc links may point anywhere, and unit tests may use anything.
fn modules(name: &str) -> BTreeMap<Module, String> {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("crates").join(name).join("src");
    let mut folders = vec![source.clone()];
    let mut found = BTreeMap::new();
    while let Some(folder) = folders.pop() {
        let paths: Vec<PathBuf> =
            fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()).collect();
        folders.extend(paths.iter().filter(|path| path.is_dir()).cloned());
        for file in paths.iter().filter(|path| path.extension().is_some_and(|it| it == "rs")) {
            let text = fs::read_to_string(file).unwrap();
            let code = text.lines().take_while(|line| *line != "#[cfg(test)]");
            let code: Vec<_> = code.filter(|line| !line.trim().starts_with("//")).collect();
            let path = file.strip_prefix(&source).unwrap().with_extension("");
            found.insert(
                path.iter().map(|it| it.to_string_lossy().into()).collect(),
                code.join("\n"),
            );
        }
    }
    found
}

fn word(text: &str) -> &str {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap()
}

/// Adds the paths that `text` starts with, as `a::{b, c::D}` has two, and returns the rest of the text.
fn read_paths<'a>(text: &'a str, mut path: Module, found: &mut Vec<Module>) -> &'a str {
    let text = text.trim_start();
    if let Some(mut rest) = text.strip_prefix('{') {
        while !rest.trim_start().starts_with('}') {
            rest = read_paths(rest, path.clone(), found).trim_start_matches([',', '*']);
        }
        return &rest.trim_start()[1..];
    }
    let (name, rest) = text.split_at(word(text).len());
    if name == "super" {
        _ = path.pop()
    } else {
        path.push(name.into())
    }
    match rest.strip_prefix("::") {
        Some(rest) => read_paths(rest, path, found),
        None => {
            found.push(path);
            rest
        }
    }
}

/// The modules that each module imports from. The crate's root is the empty one.
fn imports(name: &str) -> BTreeMap<Module, BTreeSet<Module>> {
    let all = modules(name);
    let of_module = |(module, code): (&Module, &String)| {
        let mut paths = Vec::new();
        for (root, start) in [("crate::", &[][..]), ("super::", &module[..module.len() - 1])] {
            let starts = code.match_indices(root).filter(|&(at, _)| !code[..at].ends_with(':'));
            for (at, _) in starts {
                read_paths(&code[at + root.len()..], start.to_vec(), &mut paths);
            }
        }
        // A glob is an inner module's import of its own file.
        paths.retain(|path| path.last().is_some_and(|name| !name.is_empty()));
        let to_module = |mut path: Module| {
            while !all.contains_key(&path) && path.pop().is_some() {}
            path
        };
        (module.clone(), paths.into_iter().map(to_module).collect())
    };
    all.iter().filter(|(module, _)| module[0] != "lib").map(of_module).collect()
}

/// A module's layer, in whichever folder it is. A capability's own file is above them all.
fn layer(module: &[String]) -> usize {
    let named =
        module.iter().take(2).find_map(|name| LAYERS.iter().position(|layer| layer == name));
    named.unwrap_or(LAYERS.len())
}

/// The nodes that are left once those which import none of the rest, or which none of the rest import, have gone.
fn circle<T: Ord + Clone>(mut left: BTreeMap<T, BTreeSet<T>>) -> Vec<T> {
    let is_free = |node: &T, left: &BTreeMap<T, BTreeSet<T>>| {
        left[node].iter().all(|to| to == node || !left.contains_key(to))
            || left.iter().all(|(from, imports)| from == node || !imports.contains(node))
    };
    while let Some(free) = left.keys().find(|node| is_free(node, &left)) {
        left.remove(&free.clone());
    }
    left.into_keys().collect()
}

#[test]
fn imports_go_down_the_layers_and_never_in_a_circle() {
    let mut checked = 0;
    let mut faults = Vec::new();
    for name in CRATES {
        let mut files = imports(name);
        for (from, imports) in &files {
            checked += imports.len();
            let upward = imports.iter().filter(|to| to.is_empty() || layer(to) > layer(from));
            faults.extend(upward.map(|to| format!("{name}: {from:?} imports {to:?}")));
        }
        // A folder's own file depends on what it holds.
        for file in files.keys().cloned().collect::<Vec<_>>() {
            if let Some(parent) = files.get_mut(&file[..file.len() - 1]) {
                parent.insert(file);
            }
        }
        faults.extend(circle(files).iter().map(|file| format!("{name}: {file:?} is in a circle")));
    }
    assert_eq!(faults, [""; 0]);
    assert!(checked > 200);
}

/// Components and resources that are not state: no result depends on what they hold, or the plugins make them again.
const CACHES: &[&str] = &[
    // What the plugins were built with.
    "ArtReader",
    "Batching",
    "Colliders",
    "DirectMotion",
    "GameTerrain",
    "Layers",
    "RockReader",
    "StateList",
    // The simulation's.
    "AwaitsCamera",
    "Clocks",
    "Loads",
    "Reported",
    "Solids",
    "Runs",
    "Traces",
    "Usable",
    "Warnings",
    // The looks'.
    "Animated",
    "ArtWatch",
    "Batched",
    "Billboard",
    "Cuts",
    "Drawn",
    "Drawables",
    "DrawnBy",
    "DrawnFor",
    "Holes",
    "LookClock",
    "Originals",
    "StandIn",
    "Materials",
    "NamedArt",
    "ParticleFields",
    "Particles",
    "PieceMesh",
    "Rehearsed",
    "Round",
    "Recent",
    "Rehearsal",
    "Shadow",
    "ShadowSprite",
    "ShadowStyle",
    "TintedCopies",
    // What saves and loads know of this run.
    "Arrived",
    "Awaited",
    "KeptPiece",
    "Nodes",
    "SaveMemory",
    // The renderer's.
    "BatchPipeline",
    "Draws",
    "ParticleCopy",
    "Mirrors",
    // Only a picture, which the manual says is not saved.
    "Remains",
];

#[derive(Default)]
struct Listed(Vec<&'static str>, bevy::reflect::TypeRegistry);

impl StateVisitor for Listed {
    fn component<C: StateType>(&mut self, _: StateRole) {
        self.0.extend(C::type_ident());
        self.1.register::<C>();
    }

    fn resource<R: StateType + Resource>(&mut self, role: StateRole) {
        self.component::<R>(role);
    }
}

#[test]
fn every_component_and_resource_is_in_a_list_of_state_or_declared_a_cache() {
    let mut listed = Listed::default();
    both().visit_state(&mut listed);
    if !cfg!(feature = "pbr") {
        listed.0.extend(["Look3d", "ChunkLooks3d"]);
    }
    let mut found = BTreeSet::new();
    for code in CRATES.into_iter().flat_map(|name| modules(name).into_values()) {
        for after in code.split("#[derive(").skip(1) {
            let derives = after.split(')').next().unwrap().split(',').map(str::trim);
            let mut words =
                after.split_whitespace().skip_while(|it| !["struct", "enum"].contains(it));
            if derives.clone().any(|it| it == "Component" || it == "Resource") {
                found.insert(word(words.nth(1).unwrap()).to_owned());
            }
        }
    }
    for name in &found {
        assert!(listed.0.contains(&&**name) != CACHES.contains(&&**name), "{name}");
    }
    assert!(CACHES.iter().all(|&name| found.contains(name)));
}

#[test]
fn every_saved_struct_has_a_pinned_path_and_a_reflected_default() {
    let mut listed = Listed::default();
    both().visit_state(&mut listed);
    let ours = listed.1.iter().filter(|it| {
        ["rubble::", "bevy_rubble", "bevy_rockfield", "bevy_goblyn"]
            .iter()
            .any(|start| it.type_info().type_path().starts_with(start))
    });
    let ours: Vec<_> = ours.collect();
    assert!(ours.len() > 50);
    for registration in ours.into_iter().filter(|it| it.type_info().as_struct().is_ok()) {
        let table = registration.type_info().type_path_table();
        let is_pinned =
            !table.module_path().unwrap().contains("::") || table.ident() == Some("Look");
        let has_default = registration.data::<ReflectDefault>().is_some();
        assert!(is_pinned && has_default, "{}", table.path());
    }
}
