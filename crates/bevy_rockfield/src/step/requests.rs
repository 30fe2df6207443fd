//! Clears, restarts and shifts fields. These observers work even while the simulation is gated.

use bevy::{ecs::world::DeferredWorld, prelude::*};
use bevy_rubble_core::{ShiftOrigin, internal::entities::entities_with};

use crate::model::{ClearRocks, RestartRockfield, RockfieldState, despawn_rocks};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(clear).add_observer(restart).add_observer(shift);
}

fn clear(event: On<ClearRocks>, mut world: DeferredWorld) {
    if let Some(mut state) = world.get_mut::<RockfieldState>(event.entity) {
        (state.expected, state.owed) = (None, 0.);
        world.commands().queue(despawn_rocks(event.entity));
    }
}

fn restart(event: On<RestartRockfield>, mut world: DeferredWorld) {
    if let Some(mut state) = world.get_mut::<RockfieldState>(event.entity) {
        *state = default();
        world.commands().queue(despawn_rocks(event.entity));
    }
}

fn shift(event: On<ShiftOrigin>, mut world: DeferredWorld) {
    if event.validate().is_err() {
        return;
    }
    for field in entities_with::<RockfieldState>(&world) {
        if let Some(mut state) = world.get_mut::<RockfieldState>(field) {
            state.regions.iter_mut().for_each(|region| region.shift(event.offset));
        }
    }
}
