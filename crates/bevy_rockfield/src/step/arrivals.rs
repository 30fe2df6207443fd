//! Finds the rocks that enter an ordinary field.

use bevy::prelude::*;

use crate::{
    law::{Arrival, Crowd, Flow, Gates},
    model::{Rockfield, RockfieldState},
    zones::step::fields::with_absent,
};

/// Refill adds at most this many times the usual inflow, so that a cleared view gets no wall of
/// rocks.
const MAX_REFILL: f64 = 4.;

/// The rocks that become entities of an ordinary field in this step. `others` are the positions and
/// radii of those that it has, and `dt` is the app's step.
pub(super) fn arrivals(
    field: &Rockfield,
    state: &mut RockfieldState,
    others: impl Iterator<Item = (Vec3, f32)>,
    dt: f32,
) -> Vec<Arrival> {
    if !state.is_ranked && state.absent.is_empty() {
        return draw_arrivals(field, state, others);
    }
    with_absent(field, state, dt, |state, absent| {
        draw_arrivals(
            field,
            state,
            others.chain(absent.iter().map(|rock| (rock.position, rock.radius))),
        )
    })
}

/// The rocks that the law lets in: through the edges, and anywhere if the density has risen.
fn draw_arrivals(
    field: &Rockfield,
    state: &mut RockfieldState,
    others: impl Iterator<Item = (Vec3, f32)>,
) -> Vec<Arrival> {
    let flat = state.is_flat();
    let mut arrivals = Vec::new();
    let Some(rng) = state.rng.as_mut() else { return arrivals };
    let rises = field.density_transition.is_some() && state.old_density < state.density;
    let (density, top_rank) = if rises {
        (state.old_density, (state.old_density / state.density) as f32)
    } else {
        (state.density, 1.)
    };
    let flow = Flow {
        density,
        velocities: field.velocity.to_law(flat),
        sizes: field.sizes(),
        ranks: state.is_ranked.then_some(0.0..top_rank),
        dt: state.dt,
        old: &state.old_regions,
        new: &state.regions,
    };
    let stands_still = || {
        flow.old.iter().map(|region| region.bounds).eq(flow.new.iter().map(|region| region.bounds))
            && flow.velocities.fastest() == 0.
    };
    let mut crowd = (field.no_overlap && (rises || !stands_still())).then(|| {
        let largest = flow.sizes.largest();
        let reach = largest + flow.velocities.fastest() * flow.dt;
        let is_out_of_reach = |&(at, radius): &(Vec3, f32)| {
            flow.old.iter().any(|old| old.bounds.grown(-radius - reach).contains(at))
        };
        Crowd::new(others.filter(|rock| rises || !is_out_of_reach(rock)).collect(), largest, flat)
    });

    let mut boost = 1.;
    if state.owed > 0. {
        let usual = flow.edge_total();
        let repaid = state.owed.min(MAX_REFILL * usual);
        state.owed -= repaid;
        boost += repaid / usual.max(f64::MIN_POSITIVE);
    }
    state.gates.resize_with(flow.new.len(), || Gates::new(rng));
    for (index, gates) in state.gates.iter_mut().enumerate() {
        let not_new = flow.enter(index, boost, gates, crowd.as_mut(), rng, &mut arrivals);
        // An edge that lies inside another region lets nothing in, so its share is still owed.
        state.owed += f64::from(not_new) * (1. - 1. / boost);
    }
    if flow.old.is_empty() {
        arrivals.retain(|arrival| field.is_clear(arrival.position, arrival.radius, flat));
    }
    if rises {
        let band =
            Flow { density: state.density - density, ranks: Some(top_rank..1.), old: &[], ..flow };
        for index in 0..band.new.len() {
            band.fill(index, crowd.as_mut(), rng, &mut arrivals);
        }
    }
    arrivals
}
