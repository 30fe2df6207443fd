//! Reads the page's presets, with the loaders that a game uses.

use std::path::Path;

use bevy::{asset::RecursiveDependencyLoadState, prelude::*};
use bevy_goblyn_blast::{PresetError, prelude::*};
use bevy_rockfield::prelude::*;
use serde::Deserialize;
use wasm_bindgen::prelude::*;

use super::{Folder, page, stage};

/// All that the preview shows. `site/editor/scene.ts` has the same.
#[derive(Resource, Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Scene {
    /// Which of the four files is open.
    pub file: String,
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
struct Loading(Scene, Handle<Blastable>, Handle<Blast>, Handle<ChunkEmitter>, Handle<Rockfield>);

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
    let (victim, blast) = (
        server.load(write("blastable", &scene.blastable)),
        server.load(write("blast", &scene.blast)),
    );
    let (emitter, field) = (
        server.load(write("emitter", &scene.emitter)),
        server.load(write("rockfield", &scene.rockfield)),
    );
    commands.insert_resource(Loading(scene, victim, blast, emitter, field));
}

/// If a file names art that is not there, the last scene goes on.
fn finish(
    mut commands: Commands,
    (loading, server): (Res<Loading>, Res<AssetServer>),
    (victims, blasts): (Res<Assets<Blastable>>, Res<Assets<Blast>>),
    (emitters, fields): (Res<Assets<ChunkEmitter>>, Res<Assets<Rockfield>>),
) {
    let Loading(scene, victim, blast, emitter, field) = &*loading;
    for id in
        [victim.id().untyped(), blast.id().untyped(), emitter.id().untyped(), field.id().untyped()]
    {
        match server.recursive_dependency_load_state(id) {
            RecursiveDependencyLoadState::Loaded => {}
            RecursiveDependencyLoadState::Failed(error) => {
                page::warn(&format!("{error}. Drop that file here, and a look can use it."));
                return commands.remove_resource::<Loading>();
            }
            _ => return,
        }
    }
    if let (Some(victim), Some(blast), Some(emitter), Some(field)) =
        (victims.get(victim), blasts.get(blast), emitters.get(emitter), fields.get(field))
    {
        commands.insert_resource(Settings {
            victim: victim.clone(),
            blast: blast.clone(),
            emitter: emitter.clone(),
            field: field.clone(),
        });
        commands.insert_resource(scene.clone());
        commands.remove_resource::<Loading>();
        commands.run_system_cached(stage::restart);
    }
}

/// What the loader makes of a preset.
#[wasm_bindgen(getter_with_clone)]
#[derive(Default)]
pub struct Reading {
    /// Every setting, one on each line. Empty if there is a problem.
    pub settings: String,
    /// The loader's message.
    pub problem: Option<String>,
    /// Its line, from 1.
    pub line: usize,
}

/// Reads `text` as a file whose name ends in `kind` and `.ron`.
#[wasm_bindgen(js_name = readPreset)]
pub fn read_preset(kind: &str, text: &str) -> Reading {
    let read = match kind {
        "rockfield" => Rockfield::from_ron(text).map(|it| it.to_ron()),
        "blast" => Blast::from_ron(text).map(|it| it.to_ron()),
        "emitter" => ChunkEmitter::from_ron(text).map(|it| it.to_ron()),
        _ => Blastable::from_ron(text).map(|it| it.to_ron()),
    };
    let (line, problem) = match read {
        Ok(settings) => return Reading { settings, ..default() },
        Err(PresetError::Syntax { line, message, .. }) => (line, message),
        Err(PresetError::Invalid(bad)) => (line_of(text, bad.setting, &bad.value), bad.to_string()),
        Err(other) => (1, other.to_string()),
    };
    Reading { problem: Some(problem), line, ..default() }
}

/// The line that sets `setting`; of several, as in extras, the one with this `value`.
fn line_of(text: &str, setting: &str, value: &str) -> usize {
    let code = || (1..).zip(text.lines().map(|line| line.split("//").next().unwrap_or(line)));
    let find = |name: &str, wanted: Option<f32>| {
        let sets = |line: &str| {
            line.split(&format!("{name}:")).skip(1).any(|rest| {
                let written = rest.split([',', ')']).next().and_then(|it| it.trim().parse().ok());
                wanted.is_none() || written == wanted
            })
        };
        code().find(|(_, line)| sets(line)).map(|(number, _)| number)
    };
    setting
        .rsplit('.')
        .find_map(|name| find(name, value.parse().ok()).or_else(|| find(name, None)))
        .unwrap_or(1)
}
