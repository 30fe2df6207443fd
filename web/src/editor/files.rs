//! Reads the page's presets, with the loaders that a game uses.

use std::path::Path;

use bevy::{asset::RecursiveDependencyLoadState, prelude::*};
use bevy_goblyn_blast::prelude::*;
use bevy_rockfield::prelude::*;
use bevy_rubble_core::internal::Warnings;
use serde::Deserialize;
use wasm_bindgen::prelude::*;

use super::{Folder, page, stage};

/// The file that a scene is about.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Subject {
    Blastable,
    Emitter,
    Rockfield,
}

/// All that the preview shows. `site/editor/scene.ts` has the same.
#[derive(Resource, Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Scene {
    pub plays: Subject,
    /// The name of a prop, or of the visitor's file. An effect with no victim has an empty one.
    pub victim: String,
    blastable: String,
    blast: String,
    emitter: String,
    rockfield: String,
    /// The name of a `BlastSpace`.
    space: String,
    pub gravity: f32,
    pub time_scale: f32,
    /// The units that the camera shows at first.
    pub scale: f32,
}

impl Scene {
    pub fn space(&self) -> BlastSpace {
        use BlastSpace::*;
        let all = [SideView, YUp, Weightless2d, Weightless3d];
        all.into_iter().find(|space| format!("{space:?}") == self.space).unwrap_or(TopDown)
    }

    pub fn is_3d(&self) -> bool {
        matches!(self.space(), BlastSpace::YUp | BlastSpace::Weightless3d)
    }

    pub fn has_floor(&self) -> bool {
        matches!(self.space(), BlastSpace::YUp | BlastSpace::SideView)
    }
}

/// The scene's files, as they were last read.
#[derive(Resource)]
pub struct Settings {
    pub victim: Blastable,
    pub blast: Blast,
    pub emitter: ChunkEmitter,
    pub field: Rockfield,
}

#[derive(Resource)]
struct Loading {
    scene: Scene,
    victim: Handle<Blastable>,
    blast: Handle<Blast>,
    emitter: Handle<ChunkEmitter>,
    field: Handle<Rockfield>,
}

pub fn plugin(app: &mut App) {
    app.add_systems(Update, finish.run_if(resource_exists::<Loading>));
}

pub fn load(
    In(scene): In<Scene>,
    mut commands: Commands,
    folder: Res<Folder>,
    server: Res<AssetServer>,
    mut edits: Local<u32>,
) {
    folder.remove_dir(Path::new(&format!("edit{}", edits.wrapping_sub(8))));
    *edits += 1;
    let write = |kind: &str, text: &str| {
        let path = format!("edit{}/your.{kind}.ron", *edits);
        folder.insert_asset_text(Path::new(&path), text);
        path
    };
    commands.insert_resource(Loading {
        victim: server.load(write("blastable", &scene.blastable)),
        blast: server.load(write("blast", &scene.blast)),
        emitter: server.load(write("emitter", &scene.emitter)),
        field: server.load(write("rockfield", &scene.rockfield)),
        scene,
    });
}

/// A file that names art which is not there plays without it, as it would in a game.
fn finish(
    mut commands: Commands,
    loading: Res<Loading>,
    server: Res<AssetServer>,
    victims: Res<Assets<Blastable>>,
    blasts: Res<Assets<Blast>>,
    emitters: Res<Assets<ChunkEmitter>>,
    fields: Res<Assets<Rockfield>>,
) {
    let Loading { scene, victim, blast, emitter, field } = &*loading;
    let mut failures = Vec::new();
    for id in [victim.id().untyped(), emitter.id().untyped(), field.id().untyped()] {
        match server.recursive_dependency_load_state(id) {
            RecursiveDependencyLoadState::Loaded => {}
            RecursiveDependencyLoadState::Failed(error) => failures.push(error),
            _ => return,
        }
    }
    let Some(victim) = victims.get(victim).cloned() else { return };
    let Some(blast) = blasts.get(blast).cloned() else { return };
    let Some(emitter) = emitters.get(emitter).cloned() else { return };
    let Some(field) = fields.get(field).cloned() else { return };

    page::scene_has_started();
    for error in failures {
        page::warn(&format!("{error}. Drop that file here, and a look can use it."));
    }
    // The plugins give each warning once in a game, and each scene is a new game.
    commands.insert_resource(Warnings::default());
    commands.insert_resource(Settings { victim, blast, emitter, field });
    commands.insert_resource(scene.clone());
    commands.remove_resource::<Loading>();
    commands.run_system_cached(stage::replay);
}

/// What the loader makes of a preset.
#[wasm_bindgen(getter_with_clone)]
#[derive(Default)]
pub struct Reading {
    /// Every setting, one on each line. Empty if there is a problem.
    pub settings: String,
    /// The loader's message.
    pub problem: Option<String>,
    /// Its line, from 1, if it is on one.
    pub line: Option<usize>,
}

/// Reads `text` as a file whose name ends in `kind` and `.ron`.
#[wasm_bindgen(js_name = readPreset)]
pub fn read_preset(kind: &str, text: &str) -> Reading {
    let read = match kind {
        "rockfield" => Rockfield::from_ron(text).map(|field| field.to_ron()),
        "blast" => Blast::from_ron(text).map(|blast| blast.to_ron()),
        "emitter" => ChunkEmitter::from_ron(text).map(|emitter| emitter.to_ron()),
        _ => Blastable::from_ron(text).map(|victim| victim.to_ron()),
    };
    match read {
        Ok(settings) => Reading { settings, ..default() },
        Err(error) => Reading { problem: Some(error.to_string()), line: error.line(), ..default() },
    }
}
