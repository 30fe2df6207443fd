//! Finds what the level is made of in this step, and where it has changed.

use bevy::prelude::*;

use super::{
    changes::return_to_floor,
    level::{GameTerrain, Usable},
};
use crate::{
    model::{BlastState, Flight},
    terrain::{
        law::Solids,
        model::{HeightTerrain, TerrainBox, TerrainPath, TileTerrain},
    },
};

/// Present with a physics engine's terrain plugin. It is triggered in each step, to have the
/// colliders noted as solids.
#[derive(Resource, Event)]
pub(crate) struct Colliders;

/// Finds which built-in terrains can be used, and says once why one cannot.
pub(crate) fn check_terrains(
    state: Res<BlastState>,
    mut usable: ResMut<Usable>,
    tiles: Option<Res<TileTerrain>>,
    heights: Option<Res<HeightTerrain>>,
    mut reported: Local<[bool; 2]>,
) {
    let mut check = |index: usize, name, problem: Option<String>| {
        let was_reported = core::mem::replace(&mut reported[index], problem.is_some());
        if let Some(problem) = problem.as_ref().filter(|_| !was_reported) {
            error!("{name} ignored: {problem}");
        }
        problem.is_none()
    };
    let problem = tiles.as_ref().and_then(|tiles| Some(tiles.validate().err()?.to_string()));
    usable.tiles = check(0, "TileTerrain", problem) && tiles.is_some();

    let space = state.settings.space;
    let problem = heights.as_ref().and_then(|heights| match heights.validate() {
        Err(error) => Some(error.to_string()),
        Ok(()) => {
            space.is_flat().then(|| format!("it is 3D, but BlastSettings' `space` is {space:?}"))
        }
    });
    usable.heights = check(1, "HeightTerrain", problem) && heights.is_some();
}

pub(crate) fn begin(
    mut commands: Commands,
    time: Res<Time>,
    mut state: ResMut<BlastState>,
    mut solids: ResMut<Solids>,
    usable: Res<Usable>,
    own: Option<Res<GameTerrain>>,
    colliders: Option<Res<Colliders>>,
    boxes: Query<(), With<TerrainBox>>,
    pathless: Query<Entity, (With<Flight>, Without<TerrainPath>)>,
) {
    let had_terrain = state.has_terrain;
    let had_floor = state.has_floor();
    let replaces_floor = own.is_some() || colliders.is_some() || *usable != default();
    state.has_terrain = replaces_floor || !boxes.is_empty();
    state.keeps_floor = state.has_terrain && !replaces_floor && state.settings.space.has_floor();
    solids.begin(state.steps, state.settings.delta_secs_f32(&time), state.settings.space.is_flat());

    if replaces_floor && (had_floor || !had_terrain) {
        solids.edits.push(Solids::EVERYWHERE);
    }
    let has_floor_again = state.has_floor() && !had_floor;
    if had_terrain && (has_floor_again || !state.has_terrain) {
        commands.queue(move |world: &mut World| return_to_floor(world, had_floor));
    }
    if state.has_terrain && !pathless.is_empty() {
        let paths: Vec<_> = pathless.iter().map(|chunk| (chunk, TerrainPath::default())).collect();
        commands.try_insert_batch(paths);
    }
    if colliders.is_some() {
        commands.trigger(Colliders);
    }
}

/// Indexes the solids, and adds where the tiles or the hills have changed to their edits.
pub(crate) fn finish(
    mut state: ResMut<BlastState>,
    mut solids: ResMut<Solids>,
    usable: Res<Usable>,
    tiles: Option<Res<TileTerrain>>,
    heights: Option<Res<HeightTerrain>>,
) {
    state.solid_count = solids.finish(state.solid_count);

    let tiles = tiles.filter(|_| usable.tiles);
    let hills_hash = heights.filter(|_| usable.heights).map(|heights| heights.hash);
    let hashes = [tiles.as_ref().map(|tiles| tiles.hashes.now), hills_hash];
    let seen = core::mem::replace(&mut state.terrain_hashes, hashes);
    match tiles {
        _ if hashes == seen => {}
        Some(tiles) if [Some(tiles.hashes.at_last_step), hills_hash] == seen => {
            solids.edits.extend(tiles.edits())
        }
        _ => solids.edits.push(Solids::EVERYWHERE),
    }
}

/// Once chunks have flown, the tiles' edits have been seen.
pub(crate) fn forget_edits(tiles: Option<ResMut<TileTerrain>>) {
    if let Some(mut tiles) = tiles {
        tiles.bypass_change_detection().forget_edits();
    }
}
