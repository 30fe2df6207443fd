//! What becomes of a chunk that has landed, been lost or been given a bad flight.

use core::cmp::Reverse;

use bevy::prelude::*;

use crate::{
    law::{Body, Forces, Impact},
    model::{BlastSettings, BlastState, Chunk, ChunkLanded, Flight, Resting},
};

/// What happened to a chunk, beyond moving.
pub(super) enum StepOutcome {
    Landed(ChunkLanded),
    /// It has fallen out of the terrain.
    Lost(Entity),
    BadFlight(Entity, String),
}

impl StepOutcome {
    /// `impact` is in the ground frame of a chunk with this `floor`, at world `z`.
    pub fn landed(
        settings: &BlastSettings,
        (entity, chunk): (Entity, &Chunk),
        Impact { position, normal, speed, rests }: Impact,
        floor: f32,
        z: f32,
    ) -> Self {
        let position = settings.translation(position, floor, z);
        let normal = normal.unwrap_or(settings.space.ground_normal());
        Self::Landed(ChunkLanded { entity, kind: chunk.kind, position, normal, speed, rests })
    }

    /// The outcome for a chunk that cannot be flown, if it is one.
    #[inline]
    pub fn if_bad(entity: Entity, body: &Body, forces: Forces) -> Option<Self> {
        let cause = if !body.is_usable() {
            let (Body { position, velocity, .. }, most) = (body, Body::MAX_MAGNITUDE);
            format!(
                "`position` is {position} and `velocity` is {velocity}, but both must be within {most:?} on each axis"
            )
        } else if !forces.are_usable() {
            let Forces { gravity, drag } = forces;
            format!(
                "its ChunkTraits give a `drag` of {drag} and, by `gravity_scale`, a gravity of {gravity}"
            )
        } else {
            return None;
        };
        Some(Self::BadFlight(entity, cause))
    }
}

/// An outcome, with what orders it: its chunk's age, and how many that chunk had before it.
pub(super) type Ordered = ((Reverse<u32>, u32), StepOutcome);

/// A function that adds one chunk's outcomes to `outcomes`.
#[inline]
pub(super) fn reporter(
    state: &BlastState,
    chunk: &Chunk,
    outcomes: &mut Vec<Ordered>,
) -> impl FnMut(StepOutcome) {
    let first = outcomes.len();
    move |outcome| {
        outcomes
            .push(((Reverse(state.age(chunk.serial)), (outcomes.len() - first) as u32), outcome))
    }
}

pub(super) fn apply_outcomes(
    outcomes: &mut Vec<Ordered>,
    commands: &mut Commands,
    landings: &mut MessageWriter<ChunkLanded>,
) {
    // Sorted, so that readers never see query order. Clones have the same age.
    outcomes.sort_unstable_by_key(|(order, outcome)| match outcome {
        StepOutcome::Landed(landed) => (*order, landed.speed.to_bits()),
        _ => (*order, 0),
    });
    for (_, outcome) in outcomes.drain(..) {
        match outcome {
            StepOutcome::Landed(landed) => {
                if landed.rests {
                    commands.entity(landed.entity).queue_silenced(come_to_rest);
                }
                landings.write(landed);
            }
            StepOutcome::Lost(entity) => commands.entity(entity).try_despawn(),
            StepOutcome::BadFlight(entity, cause) => {
                error!("Flight removed from {entity}: {cause}");
                commands.entity(entity).try_remove::<Flight>();
            }
        }
    }
}

fn come_to_rest(mut chunk: EntityWorldMut) {
    if let Some(flight) = chunk.take::<Flight>()
        && !chunk.is_despawned()
    {
        chunk.insert(Resting { spin: flight.spin });
    }
}

/// Gives a resting chunk `flight`, with the spin that it had.
pub(super) fn take_off(mut chunk: EntityWorldMut, flight: Flight) {
    if let Some(Resting { spin }) = chunk.take()
        && !chunk.is_despawned()
    {
        chunk.insert(Flight { spin, ..flight });
    }
}
