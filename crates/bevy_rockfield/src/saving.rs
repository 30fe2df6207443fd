//! What the plugin checks in a saved game.

use bevy::prelude::*;
use bevy_rubble_core::internal::{
    ANY_SIGN, Checked, NON_NEGATIVE, check, check_number, check_vector, register_check,
};

use crate::model::{Rock, Rockfield, RockfieldState, capacity};

pub(crate) fn plugin(app: &mut App) {
    register_check(app, Rockfield::validate);
    register_check(app, check_state);
    register_check(app, |rock: &Rock| check_number("radius", rock.radius, NON_NEGATIVE));
}

fn check_state(state: &RockfieldState) -> Checked {
    check_number("clock", state.clock as f32, ANY_SIGN)?;
    check_number("dt", state.dt, ANY_SIGN)?;
    check_vector("carry", state.carry)?;
    check_vector("origin", state.origin.as_vec3())?;
    let most = Rockfield::MAX_ROCKS as f32;
    check_number("owed", state.owed as f32, 0.0..=most)?;
    check_number("old_density", state.old_density as f32, 0.0..=f32::MAX)?;
    check_number("density", state.density as f32, 0.0..=f32::MAX)?;
    let rocks = capacity(state.density, &state.regions);
    check(rocks <= 2. * f64::from(most), "density", state.density, "low enough for its `regions`")?;
    check(state.serial < 1 << 62, "serial", state.serial, "a count of rocks")?;
    for gates in &state.gates {
        gates
            .gathered
            .iter()
            .try_for_each(|&part| check_number("gathered", part as f32, 0.0..=1.))?;
    }
    let Some(memory) = &state.memory else { return Ok(()) };
    check_number("moved_at", memory.moved_at as f32, ANY_SIGN)?;
    check_vector("offset", memory.offset.as_vec3())?;
    memory.sheets.as_ref().map_or(Ok(()), |layers| layers.check(state.density))
}
