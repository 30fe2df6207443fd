//! The `motion` stage for ordinary chunks, four at a time. It gives the same bits as `step_chunk`.
//!
//! A new setting goes into `step_chunk`. Its chunks carry `ChunkTraits`, and never come here.

use core::array;

use bevy::prelude::*;
use bevy_rubble_core::internal::geometry::apply_spins;

use crate::{
    law::{BlastSpace, Body},
    model::{BlastSettings, BlastState, Flight},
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
pub(super) fn step_ordinary_chunks(
    &BlastState { ref settings, has_terrain, .. }: &BlastState,
    flights: &mut [Flight],
    transforms: &mut [Transform],
    dt: f32,
) -> usize {
    let top_down = BlastSettings { space: BlastSpace::TopDown, ..*settings };
    let mut done = 0;
    let (flights, transforms) = (flights.as_chunks_mut().0, transforms.as_chunks_mut().0);
    for (flights, transforms) in flights.chunks_mut(BLOCK).zip(transforms.chunks_mut(BLOCK)) {
        let fours = flights.iter_mut().zip(transforms.iter_mut());
        let moved = match settings.space {
            _ if has_terrain => fours.map(|rows| place_four(settings, rows)).count(),
            // A copy of the loop for the default space, with no choice of space left in it.
            BlastSpace::TopDown => fours.map_while(|rows| move_four(&top_down, rows, dt)).count(),
            _ => fours.map_while(|rows| move_four(settings, rows, dt)).count(),
        };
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
