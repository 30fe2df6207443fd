//! Keeps the number of remembered rocks within its limit.

use bevy::{ecs::entity::EntityHashMap, prelude::*};
use bevy_rubble_core::internal::{Poses, Warnings, despawn_all, sort_key, vector_key};

use crate::model::{RememberedRock, Rock, Rockfield, RockfieldState};

const LIMIT: usize = Rockfield::MAX_REMEMBERED as usize;

pub(super) fn forget_furthest(
    mut commands: Commands,
    warnings: Res<Warnings>,
    fields: Query<&RockfieldState>,
    rocks: Query<(Entity, &Rock, &Transform, Option<&ChildOf>), With<RememberedRock>>,
    poses: Poses,
) {
    if rocks.count() <= LIMIT {
        return;
    }
    let mut unseen = EntityHashMap::<Vec<_>>::new();
    for (entity, rock, transform, child_of) in &rocks {
        let Some(state) = fields.get(rock.field).ok().filter(|state| state.running) else {
            continue;
        };
        let at = state.to_field(poses.position(transform, child_of));
        let distances = state
            .regions
            .iter()
            .map(|region| at.distance(at.clamp(region.bounds.min, region.bounds.max)));
        if let Some(distance) = distances.reduce(f32::min).filter(|&distance| distance > 0.) {
            unseen
                .entry(rock.field)
                .or_default()
                .push(((sort_key(distance), rock.serial, vector_key(at)), entity));
        }
    }
    let mut crowded: Vec<_> = unseen.into_iter().filter(|(_, rocks)| rocks.len() > LIMIT).collect();
    crowded.sort_by_key(|&(field, _)| fields.get(field).map(|state| state.seed).ok());
    for (_, mut rocks) in crowded {
        rocks.sort_unstable();
        let furthest: Vec<_> =
            rocks[LIMIT - LIMIT / 10..].iter().map(|&(_, entity)| entity).collect();
        commands.queue(move |world: &mut World| despawn_all::<Rock>(world, &furthest));
        warnings.once("A Rockfield has more than `Rockfield::MAX_REMEMBERED` rocks to remember, so the furthest are destroyed.");
    }
}
