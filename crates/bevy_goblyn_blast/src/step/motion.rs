//! Flies chunks over a flat ground, and writes their `Transform`s.

use core::array;

use bevy::prelude::*;
use bevy_rubble_core::internal::{
    fast_loops::{DirectMotion, step_table, transform_to_move, write_global_transforms},
    geometry::{Frame, Frames, Poses, apply_spins, facing},
};

use super::{
    fast_loop::step_ordinary_chunks,
    outcomes::{Ordered, StepOutcome, apply_outcomes, reporter},
};
use crate::model::{BlastState, Chunk, ChunkLanded, ChunkTraits, Flight};

/// One step of one chunk. This is the whole stage: `fast_loop` only does the same more quickly.
/// With a terrain, the `terrain` stage has flown the chunk already.
fn step_chunk(
    state: &BlastState,
    (entity, chunk, traits): (Entity, &Chunk, Option<&ChunkTraits>),
    flight: &mut Flight,
    transform: &mut Transform,
    frame: &Frame,
    dt: f32,
    outcomes: &mut Vec<Ordered>,
) {
    let (settings, mut report) = (&state.settings, reporter(state, chunk, outcomes));
    let (mut body, mut airborne) = (flight.body(), dt);
    let (forces, z) =
        (ChunkTraits::forces(traits, settings), frame.point_to_world(transform.translation).z);
    if let Some(bad) = StepOutcome::if_bad(entity, &body, forces) {
        return report(bad);
    }
    if !state.has_terrain {
        if settings.space.is_weightless() {
            body = body.under(forces, dt);
        } else {
            airborne = body.fly(forces, chunk.bounce, dt, |impact| {
                report(StepOutcome::landed(settings, (entity, chunk), impact, flight.floor, z));
            });
        }
        flight.set_body(body);
    }
    transform.translation =
        frame.point_to_local(settings.translation(body.position, flight.floor, z));
    if traits.is_some_and(|traits| traits.face_velocity) {
        let velocity = frame.vector_to_local(settings.space.to_world(body.velocity));
        transform.rotation = facing(velocity).unwrap_or(transform.rotation);
    } else {
        apply_spins(array::from_mut(transform), [&frame.spin_to_local(flight.spin)], airborne);
    }
}

type Described = (Entity, &'static Chunk, Option<&'static ChunkTraits>);

/// The `Local`s are scratch space, and carry nothing from step to step.
pub(super) fn fly(
    mut commands: Commands,
    time: Res<Time>,
    state: Res<BlastState>,
    direct: Option<Res<DirectMotion>>,
    children: Query<&ChildOf, With<Flight>>,
    mut chunks: ParamSet<(
        Query<(Described, &mut Flight, &mut Transform, Has<Children>), Without<ChildOf>>,
        Query<(Described, &mut Flight, &mut Transform, &ChildOf)>,
        Poses,
    )>,
    mut landings: MessageWriter<ChunkLanded>,
    mut outcomes: Local<Vec<Ordered>>,
    mut frames: Local<Frames>,
) {
    let (state, dt, direct) = (&*state, state.settings.delta_secs_f32(&time), direct.is_some());
    let mut flying = chunks.p0();
    if let Ok(tables) = flying.contiguous_iter_mut() {
        for ((entities, chunks, traits), mut flights, mut transforms, is_parent) in tables {
            step_table(
                (((entities, chunks), traits), &mut *flights),
                if direct && !is_parent {
                    transforms.bypass_change_detection()
                } else {
                    &mut transforms
                },
                &mut outcomes,
                |((_, traits), flights), row, transforms| match traits {
                    None => step_ordinary_chunks(state, &mut flights[row..], transforms, dt),
                    Some(_) => 0,
                },
                |(((entities, chunks), traits), flights), row, transform, outcomes| {
                    let chunk = (entities[row], &chunks[row], traits.map(|traits| &traits[row]));
                    step_chunk(
                        state,
                        chunk,
                        &mut flights[row],
                        transform,
                        &Frame::WORLD,
                        dt,
                        outcomes,
                    );
                },
            );
        }
    } else {
        // Bevy gives no slices if the game has a sparse-set disabling component.
        for (chunk, mut flight, mut transform, is_parent) in &mut flying {
            let transform = transform_to_move(&mut transform, direct && !is_parent);
            step_chunk(state, chunk, &mut flight, transform, &Frame::WORLD, dt, &mut outcomes);
        }
    }
    frames.update(children, &chunks.p2());
    for (chunk, mut flight, mut transform, child_of) in &mut chunks.p1() {
        let frame = frames.get(Some(child_of));
        step_chunk(state, chunk, &mut flight, &mut transform, frame, dt, &mut outcomes);
    }
    if direct {
        // Before the outcomes, while the chunks that have come to rest still have their `Flight`.
        commands.run_system_cached(write_global_transforms::<Flight>);
    }
    apply_outcomes(&mut outcomes, &mut commands, &mut landings);
}
