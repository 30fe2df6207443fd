//! Refuses what a field of particles cannot do, since it has no rocks to read.

use bevy::{
    ecs::{entity::EntityHashSet, resource::IsResource},
    prelude::*,
};
use bevy_rubble_core::internal::RockReader;

use crate::rocks::model::{BlastableRocks, RocksHitTerrain};

type NeedsRocks = Or<(With<BlastableRocks>, With<RocksHitTerrain>)>;

/// Logs one error for each such field.
pub(crate) fn refuse_particles(
    reader: If<Res<RockReader>>,
    fields: Query<EntityRef, (NeedsRocks, Without<IsResource>)>,
    mut reported: Local<EntityHashSet>,
) {
    let has_particles = |field| fields.get(field).is_ok_and(|field| reader.has_particles(field));
    reported.retain(|&field| has_particles(field));
    for field in fields.iter().map(|field| field.id()) {
        if has_particles(field) && reported.insert(field) {
            error!(
                "`BlastableRocks` and `RocksHitTerrain` do nothing for Rockfield {field}: its `particles` must be false."
            );
        }
    }
}
