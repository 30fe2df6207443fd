//! Starts fields, and spawns the rocks that the law lets in.

use bevy::{
    ecs::{entity::EntityHashMap, entity_disabling::Disabled},
    prelude::*,
};
use bevy_rand::prelude::WyRand;
use bevy_rubble_core::{
    RubbleRng,
    internal::{
        determinism::{seed_or_next, seeded},
        geometry::{facing, random_tumble},
    },
};
use rand::{Rng, RngExt};

use crate::{
    law::{Arrival, Flow, Gates},
    model::{Drift, Rock, Rockfield, RockfieldState},
};

/// Refill adds at most this many times the usual inflow, so that a cleared view gets no wall of rocks.
const MAX_REFILL: f64 = 4.;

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
                state.owed = state.owed.min(state.when_full() - f64::from(present)).max(0.);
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
    alive: Query<&Rock, Allow<Disabled>>,
) {
    let (mut batches, mut counts, total) = (Vec::new(), EntityHashMap::new(), alive.count());
    for (entity, field, state) in &mut fields {
        let state = state.into_inner();
        let mut arrivals = arrivals(field, state, time.delta_secs());
        // Counting by field reads every rock, so it waits until some field could be at the limit.
        if !arrivals.is_empty() && total + arrivals.len() > Rockfield::MAX_ROCKS as usize {
            if counts.is_empty() {
                count_by_field(alive.iter(), &mut counts);
            }
            keep_within_limit(
                entity,
                state,
                counts.get(&entity).copied().unwrap_or(0),
                &mut arrivals,
            );
        }
        let flat = state.is_flat();
        if let Some(rng) = state.rng.as_mut().filter(|_| !arrivals.is_empty()) {
            let count = arrivals.len() as u32;
            let rocks =
                rocks(arrivals, entity, field.clone(), state.serial, flat, seeded(rng.next_u64()));
            batches.push((state.seed, rocks));
            state.serial += u64::from(count);
            state.expected = state.expected.map(|expected| expected + count);
        }
    }
    batches.sort_by_key(|&(seed, _)| seed);
    for (_, rocks) in batches {
        commands.spawn_batch(rocks);
    }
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

fn arrivals(field: &Rockfield, state: &mut RockfieldState, dt: f32) -> Vec<Arrival> {
    let flat = state.is_flat();
    let mut arrivals = Vec::new();
    let Some(rng) = state.rng.as_mut().filter(|_| state.running) else {
        return arrivals;
    };
    let flow = Flow {
        density: state.density,
        velocities: field.velocities(flat),
        radii: field.radius,
        dt,
        old: &state.old_regions,
        new: &state.regions,
    };
    let mut boost = 1.;
    if state.owed > 0. {
        let usual = flow.edge_total();
        let repaid = state.owed.min(MAX_REFILL * usual);
        state.owed -= repaid;
        boost += repaid / usual.max(f64::MIN_POSITIVE);
    }
    state.gates.resize_with(flow.new.len(), || Gates::new(rng));
    for (index, gates) in state.gates.iter_mut().enumerate() {
        let not_new = flow.enter(index, boost, gates, rng, &mut arrivals);
        // An edge that lies inside another region lets nothing in, so its share is still owed.
        state.owed += f64::from(not_new) * (1. - 1. / boost);
    }
    if flow.old.is_empty() {
        arrivals.retain(|arrival| field.is_clear(arrival.position, arrival.radius, flat));
    }
    arrivals
}

/// Makes each rock's components as it is spawned, which spares a large list of them.
fn rocks(
    arrivals: Vec<Arrival>,
    entity: Entity,
    field: Rockfield,
    mut serial: u64,
    flat: bool,
    mut rng: WyRand,
) -> impl Iterator<Item = (Transform, Rock, Drift)> + use<> {
    arrivals.into_iter().map(move |Arrival { mut position, velocity, radius }| {
        serial += 1;
        let variant = rng.next_u32();
        if flat {
            position.z = field.depth.at(rng.random());
        }
        let (mut rotation, spin) = random_tumble(flat, field.spin, &mut rng);
        let mut drift = Drift { velocity, spin, face_velocity: field.face_velocity };
        if field.face_velocity {
            (rotation, drift.spin) = (facing(velocity).unwrap_or_default(), Vec3::ZERO);
        }
        let transform = Transform::from_translation(position).with_rotation(rotation);
        (transform, Rock { radius, field: entity, variant, serial }, drift)
    })
}
