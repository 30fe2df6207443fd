//! What follows from a persistent field's settings and its clock.

use bevy::{math::DVec3, prelude::*};
use bevy_rubble_core::{
    Span,
    internal::{Checked, check, scramble},
};

use crate::{
    law::{Bounds, Velocities},
    model::{Rockfield, RockfieldState},
    persistent::law::DriftLayers,
};

/// A hash of all that decides a persistent field's rocks. It is never 0 or 1.
pub(crate) fn fingerprint(field: &Rockfield, flat: bool) -> u64 {
    let velocities = match field.velocity.to_law(flat) {
        Velocities::Between { from, to, on_line } => [from, to, Vec3::splat(on_line.into())],
        Velocities::Round { speed, .. } => {
            [Vec3::splat(speed.min), Vec3::splat(speed.max), Vec3::NEG_ONE]
        }
    };
    let sizes = |weight, radius: Span| Vec3::new(weight, radius.min, radius.max);
    let kinds =
        field.kinds.iter().map(|kind| sizes(kind.weight, kind.radius.unwrap_or(field.radius)));
    let own = [
        sizes(field.density().unwrap_or(0.), field.radius),
        Vec3::new(flat.into(), field.no_overlap.into(), field.seed.is_some().into()),
    ];
    let numbers = own.into_iter().chain(velocities).chain(kinds).flat_map(<[f32; 3]>::from);
    numbers
        .fold(field.seed.unwrap_or(0), |hash, number| scramble(hash) ^ u64::from(number.to_bits()))
        .max(2)
}

/// Refuses a field whose cells would need too many slots.
pub(crate) fn check_spacing(field: &Rockfield, density: f64, flat: bool) -> Checked {
    check(
        !field.persistent
            || DriftLayers::slots_across(density, field.spacing(), flat)
                <= DriftLayers::MAX_SLOTS.into(),
        "no_overlap",
        true,
        format_args!(
            "false in a `persistent` field whose largest `radius` has room for over {} rocks",
            DriftLayers::MAX_SLOTS
        ),
    )
}

/// Notes how far the wind has carried a persistent field.
pub(crate) fn blow(field: &Rockfield, state: &mut RockfieldState) {
    if field.persistent {
        // By the clock, so that setting it gives the wind's share of that time too.
        let (distance, until) = &mut state.memory.get_or_insert_default().blown;
        *distance += field.wind.as_dvec3() * (state.clock - core::mem::replace(until, state.clock));
    }
}

/// Moves a persistent field to where its clock and its first view put it, and sets the step that
/// takes its rocks there. That step includes any time for which the field had no view.
pub(crate) fn slide_layers(
    field: &Rockfield,
    state: &mut RockfieldState,
    first: &Bounds,
    time: &Time,
) {
    let Some(memory) = &mut state.memory else { return };
    let from_origin = |bounds: &Bounds| bounds.center().as_dvec3() - state.origin;
    let (parallax, correction) = memory.parallax.get_or_insert((field.parallax, DVec3::ZERO));
    let change = core::mem::replace(parallax, field.parallax) - field.parallax;
    *correction -= f64::from(change)
        * from_origin(state.regions.first().map_or(first, |last| &last.view.bounds));
    let lag = f64::from(1. - field.parallax) * from_origin(first) + *correction;
    let offset = memory.blown.0 + lag + state.origin;
    let offset = if first.is_flat() { offset.with_z(0.) } else { offset };
    if state.clock != memory.moved_at + time.delta_secs_f64() * f64::from(field.time_scale) {
        state.dt = (state.clock - memory.moved_at) as f32;
    }
    state.carry = (offset - memory.offset).as_vec3();
    memory.offset = offset;
    memory.moved_at = state.clock;

    let travel = field.velocity.to_law(first.is_flat()).fastest() * state.dt.abs()
        + state.carry.abs().max_element();
    let arm = state.turn.map_or(0., |turn| 2. * turn.center.abs().max_element());
    let reach = (first.center().abs() + first.size()).max_element() + arm;
    memory.magnitude = (0.9 * memory.magnitude).max(reach + travel);
}
