//! What becomes of a chunk that has landed or been lost.

use core::cmp::Reverse;

use bevy::prelude::*;
use bevy_rubble_core::internal::{Frame, flush_step, pose_in};

use crate::{
    law::{Body, Sides, lying},
    model::{BlastState, Chunk, ChunkLanded, ChunkShape, ChunkTraits, Flight, Resting, Trace},
    terrain::law::Ending,
};

/// Tells the game of landings, from the oldest chunk on, and ends the flights that are over.
pub(super) fn apply_traces(world: &mut World, mut traces: Vec<(Entity, Trace)>) {
    traces.retain(|(_, trace)| trace.is_eventful());
    let state = world.resource::<BlastState>();
    let settings = state.settings.clone();
    traces.sort_by_cached_key(|(entity, trace)| {
        let age = world.get::<Chunk>(*entity).map(|chunk| state.age(chunk.serial));
        // Clones have the same age.
        (Reverse(age), trace.impacts.first().map(|impact| impact.rebound.speed.to_bits()))
    });

    for (entity, trace) in traces {
        if flush_step(world).is_none() {
            return;
        }
        let Some(pose) = pose_in(world, entity) else { continue };
        let mut chunk = world.entity_mut(entity);
        let Some(&Chunk { kind, .. }) = chunk.get() else { continue };
        let Some(&Flight { floor, .. }) = chunk.get() else { continue };
        let mut landings = chunk.resource_mut::<Messages<ChunkLanded>>();
        for impact in trace.impacts.iter().filter(|impact| !impact.rebound.slides) {
            landings.write(ChunkLanded {
                entity,
                kind,
                position: settings.translation(impact.position, floor, pose.translation().z),
                normal: impact.normal,
                surface: impact.surface,
                speed: impact.rebound.speed,
                rests: impact.rebound.rests,
            });
        }
        match (trace.ending, trace.impacts.last()) {
            (Ending::Resting, Some(last)) => come_to_rest(chunk, last.normal),
            (Ending::Lost, _) => chunk.despawn(),
            (Ending::Bad, _) => ground(chunk, trace.start),
            _ => {}
        }
    }
}

/// Ends a flight that the game has given a bad value.
fn ground(mut chunk: EntityWorldMut, start: Body) {
    let entity = chunk.id();
    let Body { position, velocity, .. } = start;
    if start.is_usable() {
        let ChunkTraits { drag, gravity_scale, .. } = chunk.get().cloned().unwrap_or_default();
        error!(
            "Flight removed from {entity}: its ChunkTraits have a `drag` of {drag} and a `gravity_scale` of \
             {gravity_scale}"
        );
    } else {
        error!(
            "Flight removed from {entity}: `position` is {position} and `velocity` is {velocity}, but both must \
             be within {:?} on each axis",
            Body::MAX_MAGNITUDE
        );
    }
    chunk.remove::<Flight>();
}

fn come_to_rest(mut chunk: EntityWorldMut, normal: Vec3) {
    lie_down(&mut chunk, normal);
    if let Some(flight) = chunk.take::<Flight>()
        && !chunk.is_despawned()
    {
        chunk.insert(flight.at_rest());
    }
}

/// Turns a dart, a rectangle or a cut piece onto its side. From above, any way round is lying down.
fn lie_down(chunk: &mut EntityWorldMut, normal: Vec3) {
    if !chunk.resource::<BlastState>().settings.space.has_floor() {
        return;
    }
    let is_dart = chunk.get::<ChunkTraits>().is_some_and(|traits| traits.face_velocity);
    let sides = chunk.get::<Chunk>().filter(|_| !is_dart).map_or(Sides::Wide, |chunk| chunk.sides);
    let faces = chunk.get::<ChunkShape>().map(|shape| shape.faces);
    let normals = faces.as_ref().map_or(sides.normals(), |faces| faces);
    let up = Frame::of(chunk.world(), chunk.id()).vector_to_local(normal).normalize_or(normal);
    if !normals.is_empty()
        && let Some(mut transform) = chunk.get_mut::<Transform>()
    {
        transform.rotation = lying(transform.rotation, normals.iter().copied(), up);
    }
}

/// Gives `flight` to a chunk, if it is resting.
pub(crate) fn take_off(mut chunk: EntityWorldMut, flight: Flight) {
    if chunk.take::<Resting>().is_some() && !chunk.is_despawned() {
        chunk.insert(flight);
    }
}
