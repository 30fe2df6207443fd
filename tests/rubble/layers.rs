//! The rules of `docs/architecture.md`: imports go down the layers and never in a circle, a base names a capability
//! only at a listed seam, and all state is in a list.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
};

use super::*;

const CRATES: [&str; 3] = ["bevy_rubble_core", "bevy_rockfield", "bevy_goblyn_blast"];
/// From the bottom up. Any other folder is a capability.
const LAYERS: [&str; 7] = ["law", "model", "step", "looks", "presets", "saving", "debug"];
const ARCHITECTURE: &str = include_str!("../../docs/architecture.md");

type Module = Vec<String>;

/// Each module of a crate, and its code. Doc links may point anywhere, and unit tests may use anything.
fn modules(name: &str) -> BTreeMap<Module, String> {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("crates").join(name).join("src");
    let (mut folders, mut found) = (vec![source.clone()], BTreeMap::new());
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
            starts.for_each(|(at, _)| {
                _ = read_paths(&code[at + root.len()..], start.to_vec(), &mut paths)
            });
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

/// A module's capability, if it is in one, and its layer. A capability's own file is above its layers.
fn place(module: &[String]) -> (Option<&str>, usize) {
    let layer =
        |at: usize| LAYERS.iter().position(|layer| module.get(at).is_some_and(|it| it == layer));
    layer(0).map_or_else(
        || (Some(&*module[0]), layer(1).unwrap_or(LAYERS.len())),
        |layer| (None, layer),
    )
}

/// The nodes that are left once those which import none of the rest have been taken away.
fn circle<T: Ord + Clone>(mut left: BTreeMap<T, BTreeSet<T>>) -> Vec<T> {
    while let Some(free) =
        left.keys().find(|&it| left[it].iter().all(|to| to == it || !left.contains_key(to)))
    {
        left.remove(&free.clone());
    }
    left.into_keys().collect()
}

#[test]
fn imports_go_down_the_layers_and_a_base_names_a_capability_only_at_a_seam() {
    let (mut seams, mut checked) = (BTreeSet::new(), 0);
    for name in CRATES {
        let (mut files, mut capabilities) = (imports(name), BTreeMap::<_, BTreeSet<_>>::new());
        for (from, imports) in &mut files {
            imports.retain(|to| {
                assert!(!to.is_empty(), "{name}: {from:?} imports from the crate's root");
                let ((own, own_layer), (other, layer)) = (place(from), place(to));
                checked += 1;
                match (own, other) {
                    (None, Some(other)) if from[0] != "debug" => {
                        seams.insert(format!("| `{}.rs` | `{other}` |", from.join("/")));
                        return false;
                    }
                    (Some(own), Some(other)) if own != other => {
                        capabilities.entry(own.to_owned()).or_default().insert(other.to_owned());
                    }
                    _ => assert!(
                        layer <= own_layer || own != other && other.is_some(),
                        "{name}: {from:?} imports {to:?}"
                    ),
                }
                true
            });
        }
        // A folder's own file depends on what it holds.
        for file in files.keys().cloned().collect::<Vec<_>>() {
            files
                .entry(file[..file.len() - 1].to_vec())
                .and_modify(|parent| _ = parent.insert(file));
        }
        assert_eq!(circle(files), Vec::<Module>::new(), "a circle in {name}");
        assert_eq!(circle(capabilities), [""; 0], "a circle in {name}");
    }
    let table = ARCHITECTURE.split("## Seams").nth(1).unwrap().split("\n## ").next().unwrap();
    let rows = table.lines().filter(|line| line.starts_with("| `") && line.contains(".rs` | `"));
    let listed: BTreeSet<_> = rows.map(|row| row.split_inclusive('|').take(3).collect()).collect();
    assert_eq!(seams, listed);
    assert!(checked > 200);
}

/// Components and resources that are not state: no result depends on what they hold, or the plugins make them again.
const CACHES: &[&str] = &[
    // What the plugins were built with.
    "AppearanceReader",
    "ArtCutter",
    "Batching",
    "Colliders",
    "DirectMotion",
    "PageSource",
    "RockReader",
    "Source",
    "StateList",
    // The simulation's.
    "ChunkIndex",
    "Refused",
    "Reported",
    "Solids",
    "Starts",
    "Survey",
    "Shattering",
    "Usable",
    "Warnings",
    // The looks'.
    "Animated",
    "ArtWatch",
    "Batched",
    "Billboard",
    "Cuts",
    "Drawn",
    "DrawnBy",
    "DrawnFor",
    "Kept",
    "LookClock",
    "Materials",
    "NamedArt",
    "PieceMesh",
    "Recent",
    "Rehearsal",
    "Shadow",
    "ShadowSprite",
    "ShadowStyle",
    "ShardCache",
    "Stones",
    "TintedCopies",
    // The renderer's.
    "BatchPipeline",
    "Draws",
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
