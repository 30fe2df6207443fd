//! Finds the rocks that enter a persistent field.

use bevy::prelude::*;
use bevy_rubble_core::internal::determinism::seeded;

use super::{presence::Thinning, spawning::Newcomers};
use crate::{
    law::{Arrival, Seat, Sheets, SpacedCells, Window, rank_of},
    model::{Memory, RockId, RockTrack, Rockfield, RockfieldState},
};

/// The rocks in the regions that are neither entities, destroyed nor absent. It notes them as alive.
pub(super) fn seat_rocks(
    field: &Rockfield,
    state: &mut RockfieldState,
    spaced: &mut SpacedCells,
) -> Newcomers {
    let (mut new, flat, sizes) = (Newcomers::default(), state.is_flat(), field.sizes());
    let Some(mut memory) = state.memory.take() else { return new };
    let (tolerance, offset) = (memory.tolerance(Vec3::ZERO), memory.offset);
    // A zone or a range may let a rock in anywhere, so then every cell is visited.
    let was_complete =
        core::mem::replace(&mut memory.is_complete, !state.is_ranked) && !state.is_ranked;
    let shares = Thinning::new(field, state, 0.).shares;
    let Memory { sheets, alive, destroyed, .. } = &mut memory;
    let sheets = sheets.get_or_insert_with(|| {
        Sheets::new(state.seed, state.density, field.velocity.to_law(flat), field.spacing(), flat)
    });

    for (index, region) in state.regions.iter().enumerate() {
        let old = state
            .old_regions
            .get(index)
            .filter(|_| was_complete)
            .map(|old| old.bounds.grown(-tolerance));
        for (sheet, &velocity) in sheets.velocities.iter().enumerate() {
            let slide = velocity.as_dvec3() * state.clock + offset;
            let window = Window::new(&region.bounds, slide);
            let known =
                old.map(|old| Window::new(&old, slide - velocity.as_dvec3() * f64::from(state.dt)));
            let spaced = field.no_overlap.then_some((sizes, &mut *spaced));
            sheets.for_each_seat(sheet, window, known, spaced, |Seat { id, home }| {
                let (position, rank) = ((home + slide).as_vec3(), rank_of(id));
                if rank < shares.at(position) && !destroyed.contains_key(&id) && alive.insert(id) {
                    let mut rng = seeded(id);
                    let (kind, radius) = sizes.draw(&mut rng);
                    new.arrivals.push(Arrival { position, velocity, radius, kind, rank });
                    new.seats.push((
                        RockId::from_bits(id),
                        RockTrack { home, velocity, radius, is_touched: false },
                        rng,
                    ));
                }
            });
        }
    }
    state.memory = Some(memory);
    new
}
