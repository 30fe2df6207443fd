//! Starts fields, and spawns the rocks that the law lets in.

use bevy::{
    ecs::{entity::EntityHashMap, entity_disabling::Disabled},
    prelude::*,
};
use bevy_rubble_core::{
    RubbleRng,
    internal::{
        determinism::{seed_or_next, seeded},
        geometry::Poses,
    },
};
use rand::Rng;

use super::{
    arrivals::arrivals,
    presence::Thinning,
    seats::seat_rocks,
    spawning::{Maker, Newcomers},
};
use crate::{
    law::{Arrival, SpacedCells},
    model::{Rock, RockPresence, Rockfield, RockfieldState, capacity},
};

/// Counts `rocks` by field, in one pass.
fn count_by_field<'a>(rocks: impl Iterator<Item = &'a Rock>, counts: &mut EntityHashMap<u32>) {
    counts.clear();
    let mut add = |(field, count)| *counts.entry(field).or_default() += count;
    // Neighbours often share a field, and then need no lookup.
    let last_run = rocks.fold((Entity::PLACEHOLDER, 0), |run, rock| {
        if rock.field == run.0 {
            return (run.0, run.1 + 1);
        }
        add(run);
        (rock.field, 1)
    });
    add(last_run);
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
            (state.expected, state.owed) = (None, 0.);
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

/// `spaced` is a cache, for each persistent field with `no_overlap`, of the settings and seed that it names.
pub(super) fn admit_rocks(
    mut commands: Commands,
    time: Res<Time>,
    mut fields: Query<(Entity, &Rockfield, &mut RockfieldState)>,
    alive: Query<(Entity, &Rock, &Transform, Has<ChildOf>), Allow<Disabled>>,
    poses: Poses,
    mut spaced: Local<EntityHashMap<((u64, u64), SpacedCells)>>,
) {
    let (mut batches, mut counts, total) = (Vec::new(), EntityHashMap::new(), alive.count());
    spaced.retain(|&field, (made_for, cells)| {
        fields.get(field).is_ok_and(|(.., state)| {
            let needed = capacity(state.density, &state.regions) as usize;
            *made_for == (state.fingerprint, state.seed) && cells.len() < 4096 + 2 * needed
        })
    });
    for (entity, field, state) in fields.iter_mut().filter(|(.., state)| state.running) {
        let (state, mut new) = (state.into_inner(), Newcomers::default());
        if field.persistent {
            let unused = &mut default();
            let cache = || ((state.fingerprint, state.seed), default());
            let cells = if field.no_overlap {
                &mut spaced.entry(entity).or_insert_with(cache).1
            } else {
                unused
            };
            new = seat_rocks(field, state, cells);
        } else {
            let others = alive.iter().filter(|(_, rock, ..)| rock.field == entity).map(
                |(entity, rock, own, is_child)| {
                    (poses.position(entity, own, is_child), rock.radius)
                },
            );
            new.arrivals = arrivals(field, state, others, time.delta_secs());
            // Counting by field reads every rock, so it waits until some field could be at the limit.
            if !new.arrivals.is_empty()
                && total + new.arrivals.len() > Rockfield::MAX_ROCKS as usize
            {
                if counts.is_empty() {
                    count_by_field(alive.iter().map(|(_, rock, ..)| rock), &mut counts);
                }
                keep_within_limit(
                    entity,
                    state,
                    counts.get(&entity).copied().unwrap_or(0),
                    &mut new.arrivals,
                );
            }
        }
        if new.arrivals.is_empty() {
            continue;
        }
        // Rocks come back from being absent for a step after the last zone has gone.
        if state.is_ranked || !field.persistent && new.arrivals.iter().any(|it| it.rank > 0.) {
            new.presences = first_presences(field, state, &new.arrivals, time.delta_secs());
        }
        let (maker, count) = (Maker::new(entity, field, state), new.arrivals.len() as u32);
        batches.extend(
            state.rng.as_mut().map(|rng| (state.seed, maker.spawn(new, seeded(rng.next_u64())))),
        );
        state.serial += u64::from(count);
        state.expected = state.expected.map(|expected| expected + count);
    }
    batches.sort_by_key(|&(seed, _)| seed);
    batches.into_iter().for_each(|(_, spawn)| commands.queue(spawn));
}

/// A rock that appears in sight grows from nothing. Any other is as whole as it may be.
fn first_presences(
    field: &Rockfield,
    state: &RockfieldState,
    arrivals: &[Arrival],
    dt: f32,
) -> Vec<RockPresence> {
    let thinning = Thinning::new(field, state, dt);
    let presence = |&Arrival { position, velocity, radius, rank, .. }: &Arrival| {
        let was_in_sight = state
            .old_regions
            .iter()
            .any(|old| old.may_show(position - velocity * state.dt, radius));
        RockPresence(if was_in_sight && thinning.shares.fade > 0. {
            0.
        } else {
            thinning.most_presence(position, velocity, rank).min(thinning.shares.in_range(position))
        })
    };
    arrivals.iter().map(presence).collect()
}

/// Thins `arrivals` evenly to the room that is left beside `alive` rocks.
fn keep_within_limit(
    field: Entity,
    state: &mut RockfieldState,
    alive: u32,
    arrivals: &mut Vec<Arrival>,
) {
    let (room, wanted) = (Rockfield::MAX_ROCKS.saturating_sub(alive) as usize, arrivals.len());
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
