//! Tiles and hills, as one terrain.

use bevy::{ecs::system::SystemParam, prelude::*};

use crate::{
    model::BlastState,
    terrain::{
        law::{Both, Terrain, TerrainChange, TerrainHit},
        model::{HeightTerrain, TileTerrain},
    },
};

/// Whether each built-in terrain is there and can be used.
#[derive(Resource, Clone, Copy, Default, PartialEq)]
pub(crate) struct Usable {
    tiles: bool,
    heights: bool,
}

#[derive(SystemParam)]
pub(super) struct BuiltIn<'w> {
    tiles: Option<Res<'w, TileTerrain>>,
    heights: Option<Res<'w, HeightTerrain>>,
    usable: Res<'w, Usable>,
    state: Res<'w, BlastState>,
}

impl BuiltIn<'_> {
    /// The hashes of the tiles and the hills in use.
    fn hashes(&self) -> [Option<u64>; 2] {
        let Both(tiles, heights) = self.both();
        [tiles.map(|tiles| tiles.hashes.0), heights.map(|heights| heights.hash)]
    }

    /// The tiles, if their edits are all that has changed since the last step.
    fn edited_tiles(&self) -> Option<&TileTerrain> {
        let ([tiles, heights], seen) = (self.hashes(), self.state.terrain_hashes);
        self.both()
            .0
            .filter(|own| tiles != seen[0] && heights == seen[1] && Some(own.hashes.1) == seen[0])
    }

    #[inline]
    fn both(&self) -> Both<'_, TileTerrain, HeightTerrain> {
        Both(
            self.tiles.as_deref().filter(|_| self.usable.tiles),
            self.heights.as_deref().filter(|_| self.usable.heights),
        )
    }
}

impl Terrain for BuiltIn<'_> {
    #[inline]
    fn sweep(&self, from: Vec3, to: Vec3, radius: f32) -> Option<TerrainHit> {
        self.both().sweep(from, to, radius)
    }

    fn push_out(&self, center: Vec3, radius: f32) -> Option<Vec3> {
        self.both().push_out(center, radius)
    }

    #[inline]
    fn is_empty_within(&self, min: Vec3, max: Vec3) -> bool {
        self.both().is_empty_within(min, max)
    }

    fn bottom(&self) -> f32 {
        self.both().bottom()
    }

    fn sweep_from_overlap(&self, from: Vec3, to: Vec3, radius: f32) -> Option<TerrainHit> {
        self.both().sweep_from_overlap(from, to, radius)
    }

    fn change(&self) -> TerrainChange {
        match self.edited_tiles() {
            Some(tiles) => tiles.edits(),
            None if self.hashes() == self.state.terrain_hashes => TerrainChange::Nowhere,
            None => TerrainChange::Everywhere,
        }
    }

    #[inline]
    fn may_have_changed_within(&self, min: Vec3, max: Vec3) -> bool {
        self.both().0.is_none_or(|tiles| tiles.has_edits_within(min, max))
    }
}

/// Finds which of them can be used, and says once why one cannot.
pub(crate) fn check_terrains(
    state: Res<BlastState>,
    mut usable: ResMut<Usable>,
    (tiles, heights): (Option<Res<TileTerrain>>, Option<Res<HeightTerrain>>),
    mut reported: Local<[bool; 2]>,
) {
    let space = state.settings.space;
    let problems = [
        tiles.map(|tiles| {
            tiles.validate().err().map(|error| format!("TileTerrain ignored: {error}"))
        }),
        heights.map(|heights| match heights.validate() {
            Err(error) => Some(format!("HeightTerrain ignored: {error}")),
            Ok(()) => space.is_flat().then(|| {
                format!("HeightTerrain ignored: it is 3D, but BlastSettings' `space` is {space:?}")
            }),
        }),
    ];
    for (problem, reported) in problems.iter().zip(&mut *reported) {
        let problem = problem.as_ref().and_then(Option::as_ref);
        if let (Some(problem), false) = (problem, core::mem::replace(reported, problem.is_some())) {
            error!("{problem}");
        }
    }
    let [tiles, heights] = problems.map(|problem| problem == Some(None));
    usable.set_if_neq(Usable { tiles, heights });
}

/// The end of a step: the terrains' changes have been seen.
pub(super) fn note_as_seen(world: &mut World) {
    let hashes = world.run_system_cached(|terrain: BuiltIn| terrain.hashes());
    world.resource_mut::<BlastState>().terrain_hashes = hashes.unwrap_or_default();
    if let Some(mut tiles) = world.get_resource_mut::<TileTerrain>() {
        tiles.bypass_change_detection().forget_edits();
    }
}
