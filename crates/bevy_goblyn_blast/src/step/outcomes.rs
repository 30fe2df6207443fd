//! What becomes of a chunk that has landed, been lost or been given a bad flight.

use core::cmp::Reverse;

use bevy::prelude::*;
use bevy_rubble_core::internal::geometry::Frame;

use crate::{
    law::{Body, Forces, Impact, Sides, lying},
    model::{
        BlastSettings, BlastState, Chunk, ChunkLanded, ChunkShape, ChunkTraits, Flight, Resting,
    },
};

/// What happened to a chunk, beyond moving.
pub(crate) enum StepOutcome {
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
        Impact { position, normal, surface, speed, rests, .. }: Impact,
        floor: f32,
        z: f32,
    ) -> Self {
        let position = settings.translation(position, floor, z);
        let normal = normal.unwrap_or(settings.space.ground_normal());
        Self::Landed(ChunkLanded {
            entity,
            kind: chunk.kind,
            position,
            normal,
            surface,
            speed,
            rests,
        })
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
            let Forces { gravity, drag, .. } = forces;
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
pub(crate) type Ordered = ((Reverse<u32>, u32), StepOutcome);

/// A function that adds one chunk's outcomes to `outcomes`.
#[inline]
pub(crate) fn reporter(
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
                    commands.entity(landed.entity).queue_silenced(move |chunk: EntityWorldMut| {
                        come_to_rest(chunk, landed.normal)
                    });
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

/// [`apply_outcomes`], from a command.
pub(crate) fn apply_outcomes_now(world: &mut World, outcomes: Vec<Ordered>) {
    let apply =
        |In(mut outcomes), mut commands: Commands, mut landings: MessageWriter<ChunkLanded>| {
            apply_outcomes(&mut outcomes, &mut commands, &mut landings);
        };
    if !outcomes.is_empty() {
        world.run_system_cached_with(apply, outcomes).ok();
    }
}

fn come_to_rest(mut chunk: EntityWorldMut, normal: Vec3) {
    lie_down(&mut chunk, normal);
    if let Some(flight) = chunk.take::<Flight>()
        && !chunk.is_despawned()
    {
        let height =
            if chunk.resource::<BlastState>().keeps_floor { flight.position.z } else { 0. };
        chunk.insert(Resting { spin: flight.spin, height, seat: None });
    }
}

/// Turns a dart, a rectangle or a cut piece onto its side. From above, any way round is lying down.
fn lie_down(chunk: &mut EntityWorldMut, normal: Vec3) {
    let is_dart = chunk.get::<ChunkTraits>().is_some_and(|traits| traits.face_velocity);
    let state = chunk.resource::<BlastState>();
    // On the floor a rectangle is half sunk, and so never stands on a corner.
    let own = chunk.get::<Chunk>().filter(|_| state.has_terrain);
    let sides = if is_dart { Sides::Wide } else { own.map_or(Sides::Any, |it| it.sides) };
    let faces = chunk.get::<ChunkShape>().map(|shape| shape.faces);
    let normals = faces.as_ref().map_or(sides.normals(), |faces| faces);
    if !normals.is_empty() && state.settings.space.has_floor() {
        let up = Frame::of(chunk.world(), chunk.id()).vector_to_local(normal).normalize_or(normal);
        if let Some(mut transform) = chunk.get_mut::<Transform>() {
            transform.rotation = lying(transform.rotation, normals.iter().copied(), up);
        }
    }
}

/// Gives a resting chunk `flight`, with the spin that it had.
pub(crate) fn take_off(mut chunk: EntityWorldMut, flight: Flight) {
    if let Some(Resting { spin, .. }) = chunk.take()
        && !chunk.is_despawned()
    {
        chunk.insert(Flight { spin, ..flight });
    }
}
