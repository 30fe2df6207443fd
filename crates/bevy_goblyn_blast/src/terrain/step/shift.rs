//! Follows a shift of the origin.

use bevy::{ecs::world::DeferredWorld, prelude::*};
use bevy_rubble_core::{ShiftOrigin, internal::entities::entities_with};

use crate::{
    model::{BlastState, Flight},
    terrain::model::{HeightTerrain, SolidPlace, TerrainPath, TileTerrain},
};

pub(crate) fn shift(shift: On<ShiftOrigin>, mut world: DeferredWorld) {
    let Some(state) = world.get_resource::<BlastState>().filter(|_| shift.validate().is_ok())
    else {
        return;
    };
    let space = state.settings.space;
    let (along, _) = space.split_shift(shift.offset);
    for chunk in entities_with::<Flight>(&world) {
        if let Some(mut path) = world.get_mut::<TerrainPath>(chunk) {
            path.0.shift(along);
        }
    }
    for solid in entities_with::<SolidPlace>(&world) {
        if let Some(place) = world.get_mut::<SolidPlace>(solid).map(Mut::into_inner) {
            place
                .last
                .iter_mut()
                .for_each(|last| last.center += space.flatten(shift.offset).as_dvec3());
            place.is_shifted = true;
        }
    }
    if let Some(mut tiles) = world.get_resource_mut::<TileTerrain>() {
        tiles.shift(shift.offset);
    }
    if let Some(mut heights) = world.get_resource_mut::<HeightTerrain>() {
        heights.bypass_change_detection().shift(shift.offset);
    }
}
