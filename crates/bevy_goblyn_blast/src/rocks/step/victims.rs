//! Finds the rocks that blasts may break.

use bevy::prelude::*;
use bevy_rubble_core::internal::{RockBody, RockReader, Warnings};

use crate::{
    model::Blastable,
    rocks::model::{BlastableRocks, ShatteredRock},
};

/// Whether `entity`, which has a `Blastable` but no [`BlastableRocks`], is a field. It warns if so.
pub(crate) fn is_field(world: &World, entity: EntityRef) -> bool {
    let is_field = world.get_resource::<RockReader>().is_some_and(|reader| reader.is_field(entity));
    if is_field {
        world.resource::<Warnings>().once("A Rockfield's `Blastable` does nothing, since a field is never a victim. Add `BlastableRocks` to make its rocks victims.");
    }
    is_field
}

/// The rock that `entity` is, if its field has [`BlastableRocks`]; and the field's settings, unless
/// the rock has been shattered.
pub(crate) fn breakable_rock<'a>(
    world: &'a World,
    entity: EntityRef,
) -> Option<(RockBody, Option<&'a Blastable>)> {
    let rock = world.get_resource::<RockReader>()?.rock(world, entity)?;
    let field = world.get_entity(rock.field).ok().filter(EntityRef::contains::<BlastableRocks>)?;
    Some((rock, field.get().filter(|_| !entity.contains::<ShatteredRock>())))
}

/// Every such rock, with its position in the world.
pub(crate) fn breakable_rocks(world: &mut World) -> Vec<(Entity, Vec3)> {
    let Some(&reader) = world.get_resource::<RockReader>() else { return Vec::new() };
    let fields: Vec<_> =
        world.query_filtered::<Entity, With<BlastableRocks>>().iter(world).collect();
    let rocks = fields
        .into_iter()
        .filter_map(|field| reader.field(world, field))
        .flat_map(|field| field.rocks);
    rocks.map(|rock| (rock.entity, rock.position)).collect()
}
