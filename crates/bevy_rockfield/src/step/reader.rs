//! Lets blasts read rocks.

use bevy::prelude::*;
use bevy_rubble_core::internal::{
    geometry::for_each_placed,
    rocks::{RockBody, RockReader},
};

use crate::model::{Drift, Rock, Rockfield};

pub(super) const READER: RockReader = RockReader { one, all };

fn one(world: &World, entity: EntityRef) -> Option<RockBody> {
    let &Rock { field, radius, .. } = entity.get()?;
    let velocity = entity.get::<Drift>().map_or(Vec3::ZERO, |drift| drift.velocity);
    let wind = world.get::<Rockfield>(field).map_or(Vec3::ZERO, |field| field.wind);
    Some(RockBody { field, radius, velocity: velocity + wind })
}

fn all(world: &mut World, is_wanted: &dyn Fn(Entity) -> bool) -> Vec<(Entity, Vec3)> {
    let mut rocks = Vec::new();
    for_each_placed::<Rock, ()>(world, |entity, rock, position| {
        if is_wanted(rock.field) {
            rocks.push((entity, position));
        }
    });
    rocks
}
