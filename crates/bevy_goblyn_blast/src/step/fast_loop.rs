//! The `motion` stage for ordinary chunks, in blocks. It gives the same bits as `Flyer::fly`.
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
        place(settings, flight, transform);
    }
}

#[inline(always)]
fn place(settings: &BlastSettings, flight: &Flight, transform: &mut Transform) {
    transform.translation =
        settings.translation(flight.position, flight.floor, transform.translation.z);
}

/// The [`Drag`]s that were last worked out, by the bits of `drag` and `gravity_scale`. Each takes an `exp`, and a game has few.
#[derive(Default)]
pub(super) struct Drags([(u64, Drag); 32]);

impl Drags {
    /// `None` if the traits are bad. Their `drag` is not 0, and the rest is the same each time.
    #[inline(always)]
    fn get(&mut self, traits: &ChunkTraits, settings: &BlastSettings, dt: f32) -> Option<&Drag> {
        let key =
            u64::from(traits.drag.to_bits()) | u64::from(traits.gravity_scale.to_bits()) << 32;
        // Two places for each, so that two effects seldom keep pushing each other out.
        let place = (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 59) as usize;
        let found = place ^ usize::from(self.0[place].0 != key);
        if self.0[found].0 == key {
            return Some(&self.0[found].1);
        }
        core::hint::cold_path();
        let forces =
            Some(ChunkTraits::forces(Some(traits), settings)).filter(|it| it.are_usable())?;
        self.0[place ^ 1] = core::mem::replace(&mut self.0[place], (key, Drag::new(forces, dt)));
        Some(&self.0[place].1)
    }
}

/// [`fly_ordinary_chunks`], for chunks with `traits`. It stops at the first that is not ordinary.
#[inline(never)]
pub(super) fn fly_chunks_with_traits(
    settings: &BlastSettings,
    (chunks, traits, drags): (&[Chunk], &[ChunkTraits], &mut Drags),
    flights: &mut [Flight],
    transforms: &mut [Transform],
    dt: f32,
) -> usize {
    let top_down = BlastSettings { space: BlastSpace::TopDown, ..*settings };
    let mut done = 0;
    for (flights, transforms) in flights.chunks_mut(4 * BLOCK).zip(transforms.chunks_mut(4 * BLOCK))
    {
        let (chunks, traits) = (&chunks[done..], &traits[done..]);
        let moved = match settings.space {
            BlastSpace::TopDown => {
                move_with_traits(&top_down, (traits, drags), flights, transforms, dt)
            }
            _ => move_with_traits(settings, (traits, drags), flights, transforms, dt),
        };
        let (rows, rest) = ((chunks, traits, &*flights), moved / 4 * 4);
        turn_with_traits::<4>(settings.space, rows, &mut transforms[..moved], dt);
        let rows = (&chunks[rest..], &traits[rest..], &flights[rest..]);
        turn_with_traits::<1>(settings.space, rows, &mut transforms[rest..moved], dt);
        done += moved;
        if moved < 4 * BLOCK {
            break;
        }
    }
    done
}

/// Moves chunks until one is not ordinary, and returns how many it moved.
#[inline(always)]
fn move_with_traits(
    settings: &BlastSettings,
    (traits, drags): (&[ChunkTraits], &mut Drags),
    flights: &mut [Flight],
    transforms: &mut [Transform],
    dt: f32,
) -> usize {
    let mut moved = 0;
    for ((traits, flight), transform) in traits.iter().zip(flights).zip(transforms) {
        let start = flight.body();
        let body = if traits.drag == 0. {
            let forces = ChunkTraits::forces(Some(traits), settings);
            forces.are_usable().then(|| start.after(forces.gravity, dt))
        } else {
            drags.get(traits, settings, dt).map(|drag| start.dragged(drag))
        };
        let Some(body) = body else { break };
        // One that turns upward may have dipped under the ground within the step.
        if (-start.velocity.z).min(body.velocity.z) > 0. || !body.is_aloft(settings.space).all() {
            break;
        }
        flight.set_body(body);
        place(settings, flight, transform);
        moved += 1;
    }
    moved
}

/// Spins chunks or points them along their velocities, for each whole `N` of `transforms`.
#[inline(always)]
fn turn_with_traits<const N: usize>(
    space: BlastSpace,
    (chunks, traits, flights): (&[Chunk], &[ChunkTraits], &[Flight]),
    transforms: &mut [Transform],
    dt: f32,
) {
    let own = chunks.as_chunks::<N>().0.iter().zip(traits.as_chunks::<N>().0);
    let moved = flights.as_chunks::<N>().0.iter().zip(transforms.as_chunks_mut::<N>().0);
    for ((chunks, traits), (flights, transforms)) in own.zip(moved) {
        let before = transforms.each_ref().map(|transform| transform.rotation);
        apply_spins(transforms, array::from_fn(|i| &flights[i].spin), dt);
        if traits.iter().fold(false, |any, it| any | it.face_velocity) {
            let velocities: [Vec3A; N] =
                array::from_fn(|i| space.to_world(flights[i].velocity).into());
            // Sparks and smoke are mixed in a table, so a branch here would be a guess.
            for (i, (heading, exists)) in facings(velocities).into_iter().enumerate() {
                let turns = exists & has_heading(velocities[i].into(), chunks[i].radius);
                let faced = select_unpredictable(turns, heading, before[i]);
                transforms[i].rotation =
                    select_unpredictable(traits[i].face_velocity, faced, transforms[i].rotation);
            }
        }
    }
}
