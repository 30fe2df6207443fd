//! Turns a field's frame, and its views into that.

use bevy::prelude::*;
use bevy_rubble_core::{
    InvalidSetting,
    internal::{Ron, check, check_number, check_vector, compose},
};

use super::{law::Turn, model::Orbit};
use crate::{
    law::{Bounds, Region, View},
    model::{Rockfield, RockfieldState},
};

/// A field's frame after this step, if it has ever had an orbit. It puts the views of `regions`
/// into that frame.
pub(crate) fn next_turn(
    field: &Rockfield,
    state: &RockfieldState,
    orbit: Option<&Orbit>,
    regions: &mut [Region],
) -> Result<Option<Turn>, InvalidSetting> {
    let stopped = state.turn.map(|turn| Orbit::new(turn.center.into(), 0.));
    let Some(Orbit { center, radians_per_second }) = orbit.copied().or(stopped) else {
        return Ok(None);
    };
    check_vector("Orbit's center", center)?;
    check_number("Orbit's radians_per_second", radians_per_second, -1e3..=1e3)?;
    check(
        orbit.is_none() || field.parallax == 1.,
        "parallax",
        Ron(field.parallax),
        "1.0 in a field with an `Orbit`",
    )?;

    let flat = regions.first().is_some_and(|first| first.view.bounds.is_flat());
    let (center, axis) = if flat { (center.with_z(0.), Vec3::Z) } else { (center, Vec3::Y) };
    // A persistent field turns by its clock, so that every player has the same angle.
    let start = if state.rng.is_none() { 0. } else { state.clock - f64::from(state.dt) };
    let last = state.turn.unwrap_or(Turn::new(center, start));
    let seconds = if field.persistent { state.clock - last.clock } else { state.dt.into() };
    let turn = last.advanced(center, (axis, radians_per_second), seconds, state.clock);
    for region in regions.iter_mut() {
        region.view = turned(region.view, &turn);
    }
    Ok(Some(turn))
}

fn turned(view: View, turn: &Turn) -> View {
    let center = Vec3::from(turn.to_field(view.bounds.center().into()));
    let half = view.bounds.size() / 2.;
    if let Some(mut sight) = view.sight {
        sight.rotation = compose(turn.rotation_back(), sight.rotation);
        return View::from_eye(center, sight);
    }
    let flat = view.bounds.is_flat();
    let sides = match view.half_sides {
        Some(sides) => sides.map(|side| side.extend(0.)),
        None => [Vec3::X * half, if flat { Vec3::Y } else { Vec3::Z } * half],
    };
    let [a, b] = sides.map(|side| turn.vector_to_field(side));
    let reach = a.abs() + b.abs();
    let bounds = match flat {
        true => Bounds::flat((center - reach).xy(), (center + reach).xy()),
        false => Bounds { min: center - reach.with_y(half.y), max: center + reach.with_y(half.y) },
    };
    View { bounds, half_sides: Some([a, b].map(|side| bounds.across(side))), sight: None }
}
