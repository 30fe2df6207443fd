//! Lets blasts read rocks.

use bevy::prelude::*;
use bevy_rubble_core::internal::{
    entities::is_disabled,
    geometry::{Poses, for_each_placed, pose_in},
    rocks::{MovingField, MovingRock, RockBody, RockReader},
};

use super::outcomes::remove;
use crate::model::{Drift, Rock, RockPresence, Rockfield, RockfieldState};

pub(super) const READER: RockReader =
    RockReader { is_field, one, all, moving, leave: |world, rock| remove(world, rock, None) };

fn is_field(entity: EntityRef) -> bool {
    #[cfg(feature = "presets")]
    if entity.contains::<bevy_rubble_core::Preset<Rockfield>>() {
        return true;
    }
    entity.contains::<Rockfield>()
}

fn one(world: &World, entity: EntityRef) -> Option<RockBody> {
    let &Rock { field, radius, .. } = entity.get()?;
    let velocity = entity.get::<Drift>().map_or(Vec3::ZERO, |drift| drift.velocity);
    let presence = entity.get::<RockPresence>().map_or(1., |presence| presence.0);
    // A field that holds still passes on no speed.
    let moving = world.get_entity(field).ok().filter(|&field| !is_disabled(world, field));
    let moving =
        moving.and_then(|field| field.get::<Rockfield>().zip(field.get::<RockfieldState>()));
    let velocity =
        moving.filter(|(_, state)| state.running).map_or(Vec3::ZERO, |(field, state)| {
            let at = state.turn.and_then(|_| pose_in(world, entity.id())).unwrap_or_default();
            state.world_velocity(at.translation(), velocity + field.wind) * field.time_scale
        });
    Some(RockBody { field, presence, radius: radius * presence, velocity })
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

fn moving(world: &mut World, field: Entity) -> Option<MovingField> {
    world.run_system_cached_with(read_moving, field).ok()?
}

fn read_moving(
    In(field): In<Entity>,
    fields: Query<&RockfieldState>,
    rocks: Query<(Entity, &Rock, &Transform, Option<&Drift>, Option<&RockPresence>, Has<ChildOf>)>,
    poses: Poses,
) -> Option<MovingField> {
    let state = fields.get(field).ok().filter(|state| state.running)?;
    let own = rocks.iter().filter(|(_, rock, ..)| rock.field == field);
    let rocks = own.map(|(entity, rock, transform, drift, presence, is_child)| {
        let position = poses.position(entity, transform, is_child);
        let velocity =
            state.world_velocity(position, drift.map_or(Vec3::ZERO, |it| it.velocity) + state.wind);
        MovingRock {
            entity,
            serial: rock.serial,
            position,
            velocity,
            radius: rock.radius * presence.map_or(1., |it| it.0),
        }
    });
    let view_size =
        state.regions.iter().map(|region| region.view.bounds.size().length()).fold(0., f32::max);
    Some(MovingField {
        seed: state.seed,
        clock: state.clock,
        serial: state.serial,
        view_size,
        rocks: rocks.collect(),
    })
}
