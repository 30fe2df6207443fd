//! Makes entities of the rocks that enter.

use bevy::{ecs::bundle::NoBundleEffect, prelude::*};
use bevy_rand::prelude::WyRand;
use bevy_rubble_core::internal::{Birth, random_tumble, seeded};
use rand::{Rng, RngExt};

use crate::{
    law::Arrival,
    model::{Drift, Rock, RockPresence, Rockfield, RockfieldState},
};

/// Has a field expect its `arrivals`, and gives a generator for them. `None` if there are none.
pub(crate) fn count_in(state: &mut RockfieldState, arrivals: &[Arrival]) -> Option<WyRand> {
    arrivals.first()?;
    state.expected = state.expected.map(|expected| expected + arrivals.len() as u32);
    Some(seeded(state.rng.as_mut()?.next_u64()))
}

/// The next rock of the `field` on `entity`.
pub(crate) fn new_rock(
    entity: Entity,
    field: &Rockfield,
    state: &mut RockfieldState,
    Arrival { mut position, velocity, radius, kind, rank }: Arrival,
    rng: &mut WyRand,
) -> (Transform, Rock, Drift) {
    state.serial += 1;
    let rock =
        Rock { radius, field: entity, variant: rng.next_u32(), serial: state.serial, kind, rank };
    if state.is_flat() {
        position.z = field.depth.at(rng.random());
    }
    let (mut rotation, mut spin) = random_tumble(state.is_flat(), field.spin, rng);
    if field.face_velocity {
        rotation = Quat::IDENTITY;
        spin = Vec3::ZERO;
    }
    let drift = Drift { velocity, spin, face_velocity: field.face_velocity };
    let mut transform =
        Transform::from_translation(state.to_world(position)).with_rotation(rotation);
    drift.face(state.world_velocity(transform.translation, velocity + state.wind), &mut transform);
    (transform, rock, drift)
}

/// There are no `presences` unless the field is thinned.
pub(crate) fn spawn(
    rocks: Vec<impl Bundle<Effect: NoBundleEffect>>,
    presences: Vec<RockPresence>,
) -> Birth {
    Box::new(move |world| match presences.is_empty() {
        true => _ = world.spawn_batch(rocks),
        false => _ = world.spawn_batch(rocks.into_iter().zip(presences)),
    })
}
