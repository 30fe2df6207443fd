//! Makes entities of the rocks that enter.

use bevy::{ecs::bundle::NoBundleEffect, prelude::*};
use bevy_rand::prelude::WyRand;
use bevy_rubble_core::{
    Span,
    internal::{random_tumble, seeded},
};
use rand::{Rng, RngExt};

use crate::{
    law::Arrival,
    model::{Drift, Rock, RockPresence, Rockfield, RockfieldState},
    orbit::law::Turn,
    zones::step::fields::first_presences,
};

/// A command that spawns one field's new rocks.
pub(crate) type Spawn = Box<dyn FnOnce(&mut World) + Send>;

/// What makes a rock's components from an [`Arrival`].
pub(crate) struct Maker {
    field: Entity,
    depth: Span,
    spin: Span,
    face_velocity: bool,
    flat: bool,
    wind: Vec3,
    turn: Option<Turn>,
    /// The serial number of the last rock.
    serial: u64,
    pub rng: WyRand,
}

impl Maker {
    /// Counts `arrivals` in, and gives their presences if the field is thinned. `None` if there are none.
    pub fn new(
        entity: Entity,
        field: &Rockfield,
        state: &mut RockfieldState,
        arrivals: &[Arrival],
        dt: f32,
    ) -> Option<(Self, Vec<RockPresence>)> {
        let count = Some(arrivals.len() as u32).filter(|&count| count > 0)?;
        let Rockfield { depth, spin, face_velocity, .. } = *field;
        let flat = state.is_flat();
        let serial = state.serial;
        state.serial += u64::from(count);
        state.expected = state.expected.map(|expected| expected + count);
        let rng = seeded(state.rng.as_mut()?.next_u64());
        let maker = Self {
            field: entity,
            depth,
            spin,
            face_velocity,
            flat,
            wind: state.wind,
            turn: state.turn,
            serial,
            rng,
        };
        Some((maker, first_presences(field, state, arrivals, dt)))
    }

    pub fn rock(&mut self, arrival: Arrival) -> (Transform, Rock, Drift) {
        let Arrival { mut position, velocity, radius, kind, rank } = arrival;
        let rng = &mut self.rng;
        self.serial += 1;
        let variant = rng.next_u32();
        if self.flat {
            position.z = self.depth.at(rng.random());
        }
        let (mut rotation, spin) = random_tumble(self.flat, self.spin, rng);
        let mut drift = Drift { velocity, spin, face_velocity: self.face_velocity };
        if self.face_velocity {
            rotation = Quat::IDENTITY;
            drift.spin = Vec3::ZERO;
        }
        let rock = Rock { radius, field: self.field, variant, serial: self.serial, kind, rank };
        let mut transform = Transform::from_translation(position).with_rotation(rotation);
        let mut heading = velocity + self.wind;
        if let Some(turn) = &self.turn {
            transform.translation = turn.to_world(position.into()).into();
            heading = turn.velocity(transform.translation, heading);
        }
        drift.face(heading, &mut transform);
        (transform, rock, drift)
    }

    /// `rocks` makes each rock's components as it is spawned, which spares a large list of them.
    pub fn spawn(
        rocks: impl Iterator<Item: Bundle<Effect: NoBundleEffect>> + Send + 'static,
        presences: Vec<RockPresence>,
    ) -> Spawn {
        Box::new(move |world| match presences.is_empty() {
            true => _ = world.spawn_batch(rocks),
            false => _ = world.spawn_batch(rocks.zip(presences)),
        })
    }
}
