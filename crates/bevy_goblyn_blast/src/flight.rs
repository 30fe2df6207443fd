//! Flies chunks, and lands them.

use bevy::prelude::*;
use bevy_rubble_core::internal::{run_shares, share_len, spun};

use crate::{BlastSettings, BlastState, Chunk, ChunkLanded, Flight, Resting};

/// Far past any setting, yet its square still fits in an `f32`.
const FARTHEST: f32 = 1e18;

/// What happened to a chunk, beyond moving.
pub(crate) enum Incident {
    Landed(ChunkLanded),
    BadFlight(Entity, Vec3, Vec3),
}

/// `incidents` is scratch space, and carries nothing from step to step.
pub(crate) fn fly(
    mut commands: Commands,
    time: Res<Time>,
    state: Res<BlastState>,
    mut flying: Query<(Entity, &Chunk, &mut Flight, &mut Transform)>,
    mut landings: MessageWriter<ChunkLanded>,
    mut incidents: Local<Vec<(u32, Incident)>>,
) {
    let (settings, dt) = (&state.settings, time.delta_secs());
    for (entities, chunks, mut flights, mut transforms) in
        flying.contiguous_iter_mut().into_iter().flatten()
    {
        let len = share_len(entities.len());
        let shares = (entities.chunks(len).zip(chunks.chunks(len)))
            .zip(flights.chunks_mut(len).zip(transforms.chunks_mut(len)));
        run_shares(
            shares,
            &mut incidents,
            |((entities, chunks), (flights, transforms)), incidents| {
                let mut row = 0;
                while row < flights.len() {
                    row += step_in_air(settings, &mut flights[row..], &mut transforms[row..], dt);
                    if let Some(chunk) = chunks.get(row) {
                        let report = |incident| incidents.push((state.age(chunk), incident));
                        step_one(
                            settings,
                            entities[row],
                            chunk,
                            &mut flights[row],
                            &mut transforms[row],
                            dt,
                            report,
                        );
                        row += 1;
                    }
                }
            },
        );
    }

    // Readers must not see query order. A chunk's bounces get slower, which keeps them in order.
    incidents.sort_unstable_by_key(|(age, incident)| match incident {
        Incident::Landed(landed) => {
            core::cmp::Reverse((*age, !landed.rests, landed.speed.to_bits()))
        }
        Incident::BadFlight(..) => core::cmp::Reverse((*age, false, 0)),
    });
    for (_, incident) in incidents.drain(..) {
        match incident {
            Incident::Landed(landed) => {
                if landed.rests {
                    commands.entity(landed.entity).queue_silenced(come_to_rest);
                }
                landings.write(landed);
            }
            Incident::BadFlight(entity, position, velocity) => {
                error!(
                    "Flight removed from {entity}: `position` is {position} and `velocity` is {velocity}, \
                     but both must be within {FARTHEST:?} on each axis"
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

/// Flies chunks up to the first that would reach the ground, and counts them.
fn step_in_air(
    settings: &BlastSettings,
    flights: &mut [Flight],
    transforms: &mut [Transform],
    dt: f32,
) -> usize {
    let gravity = settings.pull();
    let most = Vec4::splat(FARTHEST);
    let least = if settings.space.is_weightless() { -most } else { (-most).with_z(0.) };
    for (row, (flight, transform)) in flights.iter_mut().zip(transforms).enumerate() {
        let body = flight.body().after(gravity, dt);
        let numbers = body.position.extend(body.velocity.z);
        if !(numbers.cmpge(least) & numbers.cmple(most)).all() {
            return row;
        }
        flight.set_body(body);
        show(settings, flight, transform, dt);
    }
    flights.len()
}

/// Flies a chunk that lands in this step, or whose flight the game has spoilt.
fn step_one(
    settings: &BlastSettings,
    entity: Entity,
    chunk: &Chunk,
    flight: &mut Flight,
    transform: &mut Transform,
    dt: f32,
    mut report: impl FnMut(Incident),
) {
    let within = |vector: Vec3| vector.abs().cmple(Vec3::splat(FARTHEST)).all();
    if settings.space.is_weightless() || !within(flight.position) || !within(flight.velocity) {
        return report(Incident::BadFlight(entity, flight.position, flight.velocity));
    }
    let mut body = flight.body();
    let airborne = body.fly(settings.gravity, chunk.bounce, dt, |impact| {
        report(Incident::Landed(ChunkLanded {
            entity,
            kind: chunk.kind,
            position: settings.translation(impact.position, flight.floor, transform.translation.z),
            speed: impact.speed,
            rests: impact.rests,
        }));
    });
    flight.set_body(body);
    show(settings, flight, transform, airborne);
}

#[inline(always)]
fn show(settings: &BlastSettings, flight: &Flight, transform: &mut Transform, dt: f32) {
    transform.translation =
        settings.translation(flight.position, flight.floor, transform.translation.z);
    transform.rotation = spun(transform.rotation, flight.spin, dt);
}
