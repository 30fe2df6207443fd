//! Starts fields, and spawns the rocks that the law lets in.

use bevy::{
    ecs::{entity::EntityHashMap, entity_disabling::Disabled},
    prelude::*,
};
use bevy_rubble_core::{
    RubbleRng,
    internal::{Poses, give_birth, seed_or_next, seeded},
};

use super::{
    arrivals::arrivals,
    spawning::{count_in, new_rock, spawn},
};
use crate::{
    law::Arrival,
    model::{Rock, Rockfield, RockfieldState},
    persistent::step::slots::{SlotCache, admit},
    zones::step::fields::first_presences,
};

/// Counts `rocks` by field.
fn count_by_field<'a>(rocks: impl Iterator<Item = &'a Rock>, counts: &mut EntityHashMap<u32>) {
    counts.clear();
    for rock in rocks {
        *counts.entry(rock.field).or_default() += 1;
    }
}

/// For refill: finds how many rocks the game has destroyed or taken since the last step.
pub(super) fn count_losses(
    mut fields: Query<(Entity, &Rockfield, &mut RockfieldState)>,
    rocks: Query<&Rock>,
    mut counts: Local<EntityHashMap<u32>>,
) {
    if fields.iter().any(|(_, field, state)| field.refill && state.running) {
        count_by_field(rocks.iter().filter(|rock| rock.serial > 0), &mut counts);
    }
    for (entity, field, mut state) in &mut fields {
        if !field.refill {
            state.expected = None;
            state.owed = 0.;
        } else if state.running {
            let present = counts.get(&entity).copied().unwrap_or(0);
            let lost = state.expected.map_or(0, |expected| expected.saturating_sub(present));
            state.owed += f64::from(lost);
            if state.owed > 0. {
                // Once the field is full again, what is still owed would overfill it.
                state.owed = state
                    .owed
                    .min(state.when_full() - f64::from(present) - state.absent.len() as f64)
                    .max(0.);
            }
            state.expected = Some(present);
        }
    }
}

/// Seeds the fields that have just found their first view.
pub(super) fn start_fields(
    mut source: ResMut<RubbleRng>,
    mut fields: Query<(&Rockfield, &mut RockfieldState)>,
) {
    let mut starting: Vec<_> =
        fields.iter_mut().filter(|(_, state)| state.running && state.rng.is_none()).collect();
    // By value, so that the order of spawning cannot decide which field gets which seed.
    starting.sort_by_cached_key(|(field, state)| format!("{:?}", (field, &state.regions)));
    for (field, mut state) in starting {
        state.seed = seed_or_next(field.seed, &mut source);
        state.rng = Some(seeded(state.seed));
        state.old_regions = if field.prewarm { Vec::new() } else { state.regions.clone() };
    }
}

pub(super) fn admit_rocks(
    mut commands: Commands,
    time: Res<Time>,
    mut fields: Query<(Entity, &Rockfield, &mut RockfieldState)>,
    alive: Query<(&Rock, &Transform, Option<&ChildOf>), Allow<Disabled>>,
    poses: Poses,
    mut cache: Local<SlotCache>,
) {
    let mut spawns = Vec::new();
    let mut counts = EntityHashMap::new();
    let total = alive.count();
    let dt = time.delta_secs();
    cache.trim(|field| fields.get(field).ok().map(|(.., state)| state));
    for (entity, field, state) in
        fields.iter_mut().filter(|(_, field, state)| state.running && !field.particles)
    {
        let state = state.into_inner();
        if field.persistent {
            spawns.extend(
                admit(entity, field, state, dt, &mut cache).map(|spawn| (state.seed, spawn)),
            );
            continue;
        }
        let turn = state.turn;
        let others =
            alive.iter().filter(|(rock, ..)| rock.field == entity).map(|(rock, own, child_of)| {
                let at = poses.position(own, child_of);
                (turn.map_or(at, |turn| turn.to_field(at.into()).into()), rock.radius)
            });
        let mut new = arrivals(field, state, others, dt);
        // Counting by field reads every rock, so it waits until some field could be at the limit.
        if !new.is_empty() && total + new.len() > Rockfield::MAX_ROCKS as usize {
            if counts.is_empty() {
                count_by_field(alive.iter().map(|(rock, ..)| rock), &mut counts);
            }
            keep_within_limit(entity, state, counts.get(&entity).copied().unwrap_or(0), &mut new);
        }
        if let Some(mut rng) = count_in(state, &new) {
            let presences = first_presences(field, state, &new, dt);
            let rocks = new
                .into_iter()
                .map(|arrival| new_rock(entity, field, state, arrival, &mut rng))
                .collect();
            spawns.push((state.seed, spawn(rocks, presences)));
        }
    }
    spawns.sort_by_key(|&(seed, _)| seed);
    if !spawns.is_empty() {
        commands.queue(|world: &mut World| {
            give_birth(world, spawns.into_iter().map(|(_, spawn)| spawn))
        });
    }
}

/// Thins `arrivals` evenly to the room that is left beside `alive` rocks.
fn keep_within_limit(
    field: Entity,
    state: &mut RockfieldState,
    alive: u32,
    arrivals: &mut Vec<Arrival>,
) {
    let room = Rockfield::MAX_ROCKS.saturating_sub(alive) as usize;
    let wanted = arrivals.len();
    if wanted <= room {
        return;
    }
    if !core::mem::replace(&mut state.reported_full, true) {
        error!(
            "Rockfield {field} has reached the limit of {} rocks, and lets more in only as others \
             leave. Lower its `amount`, or zoom out less.",
            Rockfield::MAX_ROCKS
        );
    }
    let mut carried = 0;
    arrivals.retain(|_| {
        carried = carried % wanted + room;
        carried >= wanted
    });
}
