//! Flies chunks, and lands them.

use core::array;

use bevy::prelude::*;
use bevy_rubble_core::internal::{apply_spins, run_shares, share_len};

use crate::{
    BlastSettings, BlastSpace, BlastState, Chunk, ChunkLanded, Flight, Resting, law::Body,
};

/// Far past any setting, yet its square still fits in an `f32`.
const FARTHEST: f32 = 1e18;

/// Fours of chunks that fly before they turn. The CPU overlaps the rounds of two short loops
/// better than those of one long one.
const BLOCK: usize = 8;

/// Rows of one table, for one thread.
type Share<'a> = ((&'a [Entity], &'a [Chunk]), (&'a mut [Flight], &'a mut [Transform]));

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
    let dt = time.delta_secs();
    if let Ok(tables) = flying.contiguous_iter_mut() {
        for (entities, chunks, mut flights, mut transforms) in tables {
            let len = share_len(entities.len());
            let shares = (entities.chunks(len).zip(chunks.chunks(len)))
                .zip(flights.chunks_mut(len).zip(transforms.chunks_mut(len)));
            run_shares(shares, &mut incidents, |share, incidents| {
                step_share(&state, share, dt, incidents)
            });
        }
    } else {
        // A host's sparse-set disabling component takes the slices away.
        for (entity, chunk, mut flight, mut transform) in &mut flying {
            let report = |incident| incidents.push((state.age(chunk), incident));
            step_one(&state.settings, entity, chunk, &mut flight, &mut transform, dt, report);
        }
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

fn step_share(
    state: &BlastState,
    ((entities, chunks), (flights, transforms)): Share,
    dt: f32,
    incidents: &mut Vec<(u32, Incident)>,
) {
    let mut row = 0;
    while row < chunks.len() {
        row += step_aloft(&state.settings, &mut flights[row..], &mut transforms[row..], dt);
        for row in row..chunks.len().min(row + 4) {
            let (chunk, flight, transform) =
                (&chunks[row], &mut flights[row], &mut transforms[row]);
            let report = |incident| incidents.push((state.age(chunk), incident));
            step_one(&state.settings, entities[row], chunk, flight, transform, dt, report);
        }
        row += 4;
    }
}

/// Flies chunks, four at a time, for as long as all four stay in the air.
#[inline(never)]
fn step_aloft(
    settings: &BlastSettings,
    flights: &mut [Flight],
    transforms: &mut [Transform],
    dt: f32,
) -> usize {
    let top_down = BlastSettings { space: BlastSpace::TopDown, ..*settings };
    let mut done = 0;
    let (flights, transforms) = (flights.as_chunks_mut().0, transforms.as_chunks_mut().0);
    for (flights, transforms) in flights.chunks_mut(BLOCK).zip(transforms.chunks_mut(BLOCK)) {
        let fours = flights.iter_mut().zip(transforms.iter_mut());
        let flown = match settings.space {
            // A copy of the loop for the default space, with no choice of space left in it.
            BlastSpace::TopDown => fours
                .map_while(|(flights, transforms)| fly_four(&top_down, flights, transforms, dt))
                .count(),
            _ => fours
                .map_while(|(flights, transforms)| fly_four(settings, flights, transforms, dt))
                .count(),
        };
        for (flights, transforms) in flights.iter().zip(transforms).take(flown) {
            turn(flights, transforms, dt);
        }
        done += 4 * flown;
        if flown < BLOCK {
            break;
        }
    }
    done
}

#[inline(always)]
fn fly_four(
    settings: &BlastSettings,
    flights: &mut [Flight; 4],
    transforms: &mut [Transform; 4],
    dt: f32,
) -> Option<()> {
    let (mut bodies, mut all_aloft) = ([flights[0].body(); 4], BVec4A::TRUE);
    for (body, flight) in bodies.iter_mut().zip(flights.iter()) {
        *body = flight.body().after(settings.pull(), dt);
        all_aloft &= aloft(body, settings);
    }
    if !all_aloft.all() {
        return None;
    }
    for (flight, body) in flights.iter_mut().zip(&bodies) {
        flight.set_body(*body);
    }
    place(settings, flights, transforms);
    Some(())
}

/// All true if a body is above any ground, and its numbers are usable.
#[inline(always)]
fn aloft(body: &Body, settings: &BlastSettings) -> BVec4A {
    let most = Vec4::splat(FARTHEST);
    let least = if settings.space.is_weightless() { -most } else { (-most).with_w(0.) };
    body.changing().cmpge(least) & body.changing().cmple(most)
}

/// Does for any chunk what `step_aloft` does for most.
fn step_one(
    settings: &BlastSettings,
    entity: Entity,
    chunk: &Chunk,
    flight: &mut Flight,
    transform: &mut Transform,
    dt: f32,
    mut report: impl FnMut(Incident),
) {
    let free = flight.body().after(settings.pull(), dt);
    if aloft(&free, settings).all() {
        flight.set_body(free);
        return show(settings, array::from_ref(flight), array::from_mut(transform), dt);
    }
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
    flight.velocity = body.velocity;
    show(settings, array::from_ref(flight), array::from_mut(transform), airborne);
}

#[inline(always)]
fn show<const N: usize>(
    settings: &BlastSettings,
    flights: &[Flight; N],
    transforms: &mut [Transform; N],
    dt: f32,
) {
    place(settings, flights, transforms);
    turn(flights, transforms, dt);
}

#[inline(always)]
fn place<const N: usize>(
    settings: &BlastSettings,
    flights: &[Flight; N],
    transforms: &mut [Transform; N],
) {
    for (flight, transform) in flights.iter().zip(transforms.iter_mut()) {
        transform.translation =
            settings.translation(flight.position, flight.floor, transform.translation.z);
    }
}

#[inline(always)]
fn turn<const N: usize>(flights: &[Flight; N], transforms: &mut [Transform; N], dt: f32) {
    apply_spins(transforms, array::from_fn(|i| &flights[i].spin), dt);
}
