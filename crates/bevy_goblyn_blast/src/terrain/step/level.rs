//! Puts the level together, for whatever asks about it.

use bevy::prelude::*;

use crate::{
    model::BlastState,
    terrain::{
        law::{Level, Solids, Terrain},
        model::{HeightTerrain, TileTerrain},
    },
};

/// How to use the game's own terrain, whose type only its plugin knows.
pub(crate) trait UseTerrain: Sync {
    /// Flies every chunk through it.
    fn fly(&self, world: &mut World);

    /// Calls `borrow` with it, if it can be had.
    fn lend(&self, world: &mut World, borrow: &mut dyn FnMut(&World, &dyn Terrain));
}

/// A `TerrainPlugin` inserts this.
#[derive(Resource, Clone, Copy, Deref)]
pub(crate) struct GameTerrain(pub &'static dyn UseTerrain);

/// Whether each built-in terrain is there and can be used.
#[derive(Resource, Default, PartialEq)]
pub(crate) struct Usable {
    pub tiles: bool,
    pub heights: bool,
}

impl Usable {
    pub fn terrains<'a>(
        &self,
        tiles: Option<&'a TileTerrain>,
        heights: Option<&'a HeightTerrain>,
    ) -> [Option<&'a dyn Terrain>; 2] {
        [
            tiles.filter(|_| self.tiles).map(|tiles| tiles as _),
            heights.filter(|_| self.heights).map(|heights| heights as _),
        ]
    }
}

pub(crate) fn level_of<'a>(
    state: &BlastState,
    solids: &'a Solids,
    terrains: [Option<&'a dyn Terrain>; 2],
) -> Level<'a> {
    Level {
        terrains,
        solids,
        frozen: None,
        has_floor: state.has_floor(),
        is_bare: !state.has_terrain,
    }
}

/// Calls `work` once, with this step's level.
pub(crate) fn with_level(world: &mut World, mut work: impl FnMut(&World, &Level)) {
    let mut is_done = false;
    if let Some(&own) = world.get_resource::<GameTerrain>() {
        own.lend(world, &mut |world, terrain| {
            work(world, &level_of(world.resource(), world.resource(), [Some(terrain), None]));
            is_done = true;
        });
    }
    if !is_done {
        let terrains =
            world.resource::<Usable>().terrains(world.get_resource(), world.get_resource());
        work(world, &level_of(world.resource(), world.resource(), terrains));
    }
}
