//! Starts fields, and spawns the rocks that the law lets in.

use bevy::prelude::*;
use bevy_rand::prelude::WyRand;
use bevy_rubble_core::{
    RubbleRng,
    internal::{
        determinism::{by_value, seed_or_next, seeded},
        geometry::random_tumble,
    },
};
use rand::{Rng, RngExt};

use crate::{
    law::{Arrival, Flow, Gates},
    model::{Drift, Rock, Rockfield, RockfieldState},
};

/// Refill adds at most this many times the usual inflow, so that a cleared view gets no wall of rocks.
const MAX_REFILL: f64 = 4.;

/// For refill: finds how many rocks the game has destroyed or taken since the last step.
pub(super) fn count_losses(
    mut fields: Query<(Entity, &Rockfield, &mut RockfieldState)>,
    rocks: Query<&Rock>,
) {
    for (entity, field, mut state) in &mut fields {
        if !field.refill {
            (state.expected, state.owed) = (None, 0.);
        } else if state.running {
            let present =
                rocks.iter().filter(|rock| rock.field == entity && rock.serial > 0).count() as u32;
            let lost = state.expected.map_or(0, |expected| expected.saturating_sub(present));
            // Once the field is full again, what is still owed would overfill it.
            let room = (state.capacity() - f64::from(present)).max(0.);
            state.owed = (state.owed + f64::from(lost)).min(room);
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
    starting.sort_by(|a, b| by_value(&(a.0, &a.1.regions), &(b.0, &b.1.regions)));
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
) {
    let mut batches = Vec::new();
    for (entity, field, state) in &mut fields {
        let state = state.into_inner();
        let arrivals = arrivals(field, state, time.delta_secs());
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
        flow.enter(index, boost, gates, rng, &mut arrivals);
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
            (rotation, drift.spin) = (drift.facing().unwrap_or_default(), Vec3::ZERO);
        }
        let transform = Transform::from_translation(position).with_rotation(rotation);
        (transform, Rock { radius, field: entity, variant, serial }, drift)
    })
}
