//! Clears, restarts and shifts fields. These observers work even while the simulation is gated.

use bevy::{ecs::entity_disabling::Disabled, prelude::*};
use bevy_rubble_core::ShiftOrigin;

use crate::model::{ClearRocks, RestartRockfield, RockfieldState, despawn_rocks};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(clear).add_observer(restart).add_observer(shift);
}

type States<'w, 's> = Query<'w, 's, &'static mut RockfieldState, Allow<Disabled>>;

fn clear(event: On<ClearRocks>, mut commands: Commands, mut states: States) {
    if let Ok(mut state) = states.get_mut(event.entity) {
        (state.expected, state.owed) = (None, 0.);
        commands.queue(despawn_rocks(event.entity));
    }
}

fn restart(event: On<RestartRockfield>, mut commands: Commands, mut states: States) {
    if let Ok(mut state) = states.get_mut(event.entity) {
        *state = default();
        commands.queue(despawn_rocks(event.entity));
    }
}

fn shift(event: On<ShiftOrigin>, mut states: States) {
    if event.validate().is_ok() {
        for mut state in &mut states {
            state.regions.iter_mut().for_each(|region| region.shift(event.offset));
        }
    }
}
