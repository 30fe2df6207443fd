//! Follows a shift of the origin.

use bevy::{ecs::world::DeferredWorld, prelude::*};
use bevy_rubble_core::{ShiftOrigin, internal::edit_all};

use crate::{
    model::BlastState,
    terrain::model::{HeightTerrain, TerrainPath, TileTerrain},
};

pub(crate) fn shift(shift: On<ShiftOrigin>, mut world: DeferredWorld) {
    if shift.validate().is_err() {
        return;
    }
    let along = world.resource::<BlastState>().settings.space.along_ground(shift.offset);
    edit_all(&mut world, |path: &mut TerrainPath| path.0.shift(along));
    if let Some(mut tiles) = world.get_resource_mut::<TileTerrain>() {
        tiles.shift(shift.offset);
    }
    if let Some(mut heights) = world.get_resource_mut::<HeightTerrain>() {
        heights.bypass_change_detection().shift(shift.offset);
    }
}
