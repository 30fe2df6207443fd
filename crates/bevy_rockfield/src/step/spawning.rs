//! Makes entities of the rocks that enter.

use bevy::{ecs::bundle::NoBundleEffect, prelude::*};
use bevy_rand::prelude::WyRand;
use bevy_rubble_core::{
    Span,
    internal::geometry::{compose, facing, random_tumble},
};
use rand::{Rng, RngExt};

use crate::{
    law::Arrival,
    model::{Drift, Rock, RockId, RockPresence, RockTrack, Rockfield, RockfieldState},
};

/// The rocks that enter one field in one step. A list that is not empty has an entry for each of them.
#[derive(Default)]
pub(super) struct Newcomers {
    pub arrivals: Vec<Arrival>,
    /// In a thinned field.
    pub presences: Vec<RockPresence>,
    /// In a persistent field, with the generator that each takes the rest of its numbers from.
    pub seats: Vec<(RockId, RockTrack, WyRand)>,
}

/// What makes a rock's components from an [`Arrival`].
pub(super) struct Maker {
    field: Entity,
    depth: Span,
    spin: Span,
    face_velocity: bool,
    flat: bool,
    clock: f64,
    /// The serial number of the last rock.
    serial: u64,
}

impl Maker {
    pub fn new(entity: Entity, field: &Rockfield, state: &RockfieldState) -> Self {
        let Rockfield { depth, spin, face_velocity, .. } = *field;
        Self {
            field: entity,
            depth,
            spin,
            face_velocity,
            flat: state.is_flat(),
            clock: state.clock,
            serial: state.serial,
        }
    }

    #[inline(always)]
    fn rock(&mut self, arrival: Arrival, rng: &mut WyRand) -> (Transform, Rock, Drift) {
        let Arrival { mut position, velocity, radius, kind, rank } = arrival;
        self.serial += 1;
        let variant = rng.next_u32();
        if self.flat {
            position.z = self.depth.at(rng.random());
        }
        let (mut rotation, spin) = random_tumble(self.flat, self.spin, rng);
        let mut drift = Drift { velocity, spin, face_velocity: self.face_velocity };
        if self.face_velocity {
            (rotation, drift.spin) = (facing(velocity).unwrap_or_default(), Vec3::ZERO);
        }
        let rock = Rock { radius, field: self.field, variant, serial: self.serial, kind, rank };
        (Transform::from_translation(position).with_rotation(rotation), rock, drift)
    }

    /// A command that spawns `newcomers`. It makes each rock's components as it is spawned, which spares a
    /// large list of them.
    pub fn spawn(mut self, newcomers: Newcomers, mut rng: WyRand) -> impl FnOnce(&mut World) {
        move |world| {
            let Newcomers { arrivals, presences, seats } = newcomers;
            if seats.is_empty() {
                return spawn(
                    world,
                    arrivals.into_iter().map(|arrival| self.rock(arrival, &mut rng)),
                    presences,
                );
            }
            let rocks = arrivals.into_iter().zip(seats).map(|(arrival, (id, track, mut rng))| {
                let (mut transform, rock, drift) = self.rock(arrival, &mut rng);
                // It has been turning since the clock began.
                let angle = f64::from(drift.spin.length()) * self.clock % core::f64::consts::TAU;
                let turn = Quat::from_scaled_axis(drift.spin.normalize_or_zero() * angle as f32);
                transform.rotation = compose(turn, transform.rotation);
                (transform, rock, drift, id, track)
            });
            spawn(world, rocks, presences);
        }
    }
}

fn spawn(
    world: &mut World,
    rocks: impl Iterator<Item: Bundle<Effect: NoBundleEffect>>,
    presences: Vec<RockPresence>,
) {
    if presences.is_empty() {
        world.spawn_batch(rocks);
    } else {
        world.spawn_batch(rocks.zip(presences));
    }
}
