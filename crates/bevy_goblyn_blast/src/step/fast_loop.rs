//! The `motion` stage for ordinary chunks, four at a time. It gives the same bits as `Flyer::fly`.
//!
//! A new setting goes into `Flyer::fly` and `ChunkTraits`, and [`fly_chunks_with_traits`] turns its chunks away.

use core::{array, hint::select_unpredictable};

use bevy::prelude::*;
use bevy_rubble_core::internal::geometry::{apply_spins, facings};

use crate::{
    law::{BlastSpace, Body, Drag, has_heading},
    model::{BlastSettings, Chunk, ChunkTraits, Flight},
};

/// How many fours are moved before they are turned. The CPU overlaps the rounds of two short
/// loops better than those of one long one.
const BLOCK: usize = 8;

/// Where a chunk ends the step, and whether this loop may take it: all true if it stays in the air.
#[inline(always)]
fn ordinary_body(settings: &BlastSettings, flight: &Flight, dt: f32) -> (Body, BVec4A) {
    let body = flight.body().after(settings.effective_gravity(), dt);
    (body, body.is_aloft(settings.space))
}

/// Steps chunks for as long as all of the next four are ordinary, and returns how many it stepped.
#[inline(never)]
pub(super) fn fly_ordinary_chunks(
    settings: &BlastSettings,
    flights: &mut [Flight],
    transforms: &mut [Transform],
    dt: f32,
) -> usize {
    let top_down = BlastSettings { space: BlastSpace::TopDown, ..*settings };
    match settings.space {
        // A copy of the loop for the default space, with no choice of space left in it.
        BlastSpace::TopDown => {
            step_fours(flights, transforms, dt, |rows| move_four(&top_down, rows, dt))
        }
        _ => step_fours(flights, transforms, dt, |rows| move_four(settings, rows, dt)),
    }
}

/// The same, for chunks that something else has flown.
#[inline(never)]
pub(super) fn place_ordinary_chunks(
    settings: &BlastSettings,
    flights: &mut [Flight],
    transforms: &mut [Transform],
    dt: f32,
) -> usize {
    step_fours(flights, transforms, dt, |rows| {
        rows.0.iter().all(|flight| flight.body().is_usable()).then(|| place_four(settings, rows))
    })
}

/// Moves chunks by `step` until it refuses a four, and turns them.
#[inline(always)]
fn step_fours(
    flights: &mut [Flight],
    transforms: &mut [Transform],
    dt: f32,
    step: impl Fn((&mut [Flight; 4], &mut [Transform; 4])) -> Option<()>,
) -> usize {
    let mut done = 0;
    let (flights, transforms) = (flights.as_chunks_mut().0, transforms.as_chunks_mut().0);
    for (flights, transforms) in flights.chunks_mut(BLOCK).zip(transforms.chunks_mut(BLOCK)) {
        let moved = flights.iter_mut().zip(transforms.iter_mut()).map_while(&step).count();
        for (flights, transforms) in flights.iter().zip(transforms).take(moved) {
            apply_spins(transforms, array::from_fn(|i| &flights[i].spin), dt);
        }
        done += 4 * moved;
        if moved < BLOCK {
            break;
        }
    }
    done
}

#[inline(always)]
fn move_four(
    settings: &BlastSettings,
    (flights, transforms): (&mut [Flight; 4], &mut [Transform; 4]),
    dt: f32,
) -> Option<()> {
    let (mut bodies, mut all_ordinary) = ([flights[0].body(); 4], BVec4A::TRUE);
    for (body, flight) in bodies.iter_mut().zip(flights.iter()) {
        let ordinary;
        (*body, ordinary) = ordinary_body(settings, flight, dt);
        all_ordinary &= ordinary;
    }
    if !all_ordinary.all() {
        return None;
    }
    for (flight, body) in flights.iter_mut().zip(&bodies) {
        flight.set_body(*body);
    }
    place_four(settings, (flights, transforms));
    Some(())
}

#[inline(always)]
fn place_four(
    settings: &BlastSettings,
    (flights, transforms): (&mut [Flight; 4], &mut [Transform; 4]),
) {
    for (flight, transform) in flights.iter().zip(transforms) {
        transform.translation =
            settings.translation(flight.position, flight.floor, transform.translation.z);
    }
}

/// The [`Drag`]s that were last worked out. Each takes an `exp`, and a game has few values of drag.
#[derive(Default)]
pub(super) struct Drags([(f32, Drag); 16]);

impl Drags {
    /// `drag` is not 0, and `dt` is the same each time.
    #[inline(always)]
    fn get(&mut self, drag: f32, dt: f32) -> Drag {
        let known = &mut self.0[(drag.to_bits().wrapping_mul(0x9e37_79b9) >> 28) as usize];
        if known.0 != drag {
            *known = (drag, Drag::new(drag, dt));
        }
        known.1
    }
}

/// [`fly_ordinary_chunks`], for chunks with `traits`.
#[inline(never)]
pub(super) fn fly_chunks_with_traits(
    settings: &BlastSettings,
    (chunks, traits, drags): (&[Chunk], &[ChunkTraits], &mut Drags),
    flights: &mut [Flight],
    transforms: &mut [Transform],
    dt: f32,
) -> usize {
    let own = chunks.as_chunks::<4>().0.iter().zip(traits.as_chunks::<4>().0);
    let mut done = 0;
    for ((chunks, traits), (flights, transforms)) in
        own.zip(flights.as_chunks_mut::<4>().0.iter_mut().zip(transforms.as_chunks_mut().0))
    {
        let (mut bodies, mut all_aloft, mut any_odd, mut any_facing) =
            ([flights[0].body(); 4], BVec4A::TRUE, false, false);
        for (i, body) in bodies.iter_mut().enumerate() {
            let (start, forces) =
                (flights[i].body(), ChunkTraits::forces(Some(&traits[i]), settings));
            *body = match forces.drag {
                0. => start.after(forces.gravity, dt),
                drag => start.dragged(forces.gravity, forces.wind, drags.get(drag, dt)),
            };
            all_aloft &= body.is_aloft(settings.space);
            // One that turns upward may have dipped under the ground within the step.
            any_odd |= !forces.are_usable() | (start.velocity.z < 0.) & (body.velocity.z > 0.);
            any_facing |= traits[i].face_velocity;
        }
        if any_odd || !all_aloft.all() {
            break;
        }
        flights.iter_mut().zip(bodies).for_each(|(flight, body)| flight.set_body(body));
        place_four(settings, (flights, transforms));
        let before = transforms.each_ref().map(|transform| transform.rotation);
        apply_spins(transforms, array::from_fn(|i| &flights[i].spin), dt);
        if any_facing {
            let velocities: [Vec3A; 4] =
                array::from_fn(|i| settings.space.to_world(bodies[i].velocity).into());
            // Sparks and smoke are mixed in a table, so a branch here would be a guess.
            for (i, (heading, exists)) in facings(velocities).into_iter().enumerate() {
                let turns = exists & has_heading(velocities[i].into(), chunks[i].radius);
                let faced = select_unpredictable(turns, heading, before[i]);
                transforms[i].rotation =
                    select_unpredictable(traits[i].face_velocity, faced, transforms[i].rotation);
            }
        }
        done += 4;
    }
    done
}
