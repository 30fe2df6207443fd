//! Flies chunks, and lands them.

use core::{array, cmp::Reverse};

use bevy::prelude::*;
use bevy_rubble_core::internal::{
    fast_loops::{DirectMotion, step_table, write_global_transforms},
    geometry::{Frame, Frames, Poses, apply_spins},
};

use super::fast_loop::step_ordinary_chunks;
use crate::{
    law::{Body, Impact},
    model::{BlastSettings, BlastState, Chunk, ChunkLanded, Flight, Resting},
};

/// What happened to a chunk, beyond moving.
pub(super) enum StepOutcome {
    Landed(ChunkLanded),
    BadFlight { entity: Entity, position: Vec3, velocity: Vec3 },
}

/// One step of one chunk. This is the whole stage: `fast_loop` only does the same more quickly.
fn step_chunk(
    settings: &BlastSettings,
    entity: Entity,
    chunk: &Chunk,
    flight: &mut Flight,
    transform: &mut Transform,
    frame: &Frame,
    dt: f32,
    mut report: impl FnMut(StepOutcome),
) {
    let (mut body, mut airborne) = (flight.body(), dt);
    let z = frame.point_to_world(transform.translation).z;
    let free = body.after(settings.effective_gravity(), dt);
    if free.is_aloft(settings.space).all() {
        body = free;
    } else if settings.space.is_weightless() || !body.is_usable() {
        let Body { position, velocity, .. } = body;
        return report(StepOutcome::BadFlight { entity, position, velocity });
    } else {
        airborne =
            body.fly(settings.gravity, chunk.bounce, dt, |Impact { position, speed, rests }| {
                let position = settings.translation(position, flight.floor, z);
                report(StepOutcome::Landed(ChunkLanded {
                    entity,
                    kind: chunk.kind,
                    position,
                    speed,
                    rests,
                }));
            });
    }
    flight.set_body(body);
    transform.translation =
        frame.point_to_local(settings.translation(body.position, flight.floor, z));
    apply_spins(array::from_mut(transform), [&frame.spin_to_local(flight.spin)], airborne);
}

/// The `Local`s are scratch space, and carry nothing from step to step. Each outcome has its chunk's age.
pub(super) fn fly(
    mut commands: Commands,
    time: Res<Time>,
    state: Res<BlastState>,
    direct: Option<Res<DirectMotion>>,
    children: Query<&ChildOf, With<Flight>>,
    mut chunks: ParamSet<(
        Query<(Entity, &Chunk, &mut Flight, &mut Transform, Has<Children>), Without<ChildOf>>,
        Query<(Entity, &Chunk, &mut Flight, &mut Transform, &ChildOf)>,
        Poses,
    )>,
    mut landings: MessageWriter<ChunkLanded>,
    mut outcomes: Local<Vec<(u32, StepOutcome)>>,
    mut frames: Local<Frames>,
) {
    let (settings, dt, direct) = (&state.settings, time.delta_secs(), direct.is_some());
    let step = |entity,
                chunk: &Chunk,
                flight: &mut _,
                transform: &mut _,
                frame: &_,
                outcomes: &mut Vec<_>| {
        let report = |outcome| outcomes.push((state.age(chunk.serial), outcome));
        step_chunk(settings, entity, chunk, flight, transform, frame, dt, report);
    };
    let mut flying = chunks.p0();
    if let Ok(tables) = flying.contiguous_iter_mut() {
        for (entities, chunks, mut flights, mut transforms, is_parent) in tables {
            step_table(
                ((entities, chunks), &mut *flights),
                if direct && !is_parent {
                    transforms.bypass_change_detection()
                } else {
                    &mut transforms
                },
                &mut outcomes,
                |(_, flights), row, transforms| {
                    step_ordinary_chunks(settings, &mut flights[row..], transforms, dt)
                },
                |((entities, chunks), flights), row, transform, outcomes| {
                    step(
                        entities[row],
                        &chunks[row],
                        &mut flights[row],
                        transform,
                        &Frame::WORLD,
                        outcomes,
                    )
                },
            );
        }
    } else {
        // Bevy gives no slices if the game has a sparse-set disabling component.
        for (entity, chunk, flight, mut transform, is_parent) in &mut flying {
            let transform = if direct && !is_parent {
                transform.bypass_change_detection()
            } else {
                &mut transform
            };
            step(entity, chunk, flight.into_inner(), transform, &Frame::WORLD, &mut outcomes);
        }
    }
    frames.update(children, &chunks.p2());
    for (entity, chunk, flight, transform, child_of) in &mut chunks.p1() {
        let frame = frames.get(Some(child_of));
        step(entity, chunk, flight.into_inner(), transform.into_inner(), frame, &mut outcomes);
    }
    if direct {
        // Before the outcomes, while the chunks that have come to rest still have their `Flight`.
        commands.run_system_cached(write_global_transforms::<Flight>);
    }
    apply_outcomes(&mut outcomes, &mut commands, &mut landings);
}

fn apply_outcomes(
    outcomes: &mut Vec<(u32, StepOutcome)>,
    commands: &mut Commands,
    landings: &mut MessageWriter<ChunkLanded>,
) {
    // Sorted, so that readers never see query order. Each of a chunk's bounces is slower than the
    // one before, so sorting by speed keeps them in order.
    outcomes.sort_unstable_by_key(|(age, outcome)| match outcome {
        StepOutcome::Landed(landed) => Reverse((*age, !landed.rests, landed.speed.to_bits())),
        StepOutcome::BadFlight { .. } => Reverse((*age, false, 0)),
    });
    for (_, outcome) in outcomes.drain(..) {
        match outcome {
            StepOutcome::Landed(landed) => {
                if landed.rests {
                    commands.entity(landed.entity).queue_silenced(come_to_rest);
                }
                landings.write(landed);
            }
            StepOutcome::BadFlight { entity, position, velocity } => {
                error!(
                    "Flight removed from {entity}: `position` is {position} and `velocity` is {velocity}, \
                     but both must be within {:?} on each axis",
                    Body::MAX_MAGNITUDE
                );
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
