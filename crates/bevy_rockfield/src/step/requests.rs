//! Clears, restarts and shifts fields, and destroys rocks by id. These observers work even while the simulation is gated.

use bevy::{ecs::world::DeferredWorld, prelude::*};
use bevy_rubble_core::{
    ShiftOrigin,
    internal::entities::{entities_with, query_all},
};

use super::tracking::record_destroyed;
use crate::model::{
    ClearRocks, DestroyRock, RestartRockfield, Rock, RockId, Rockfield, RockfieldState,
    despawn_rocks,
};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(clear).add_observer(restart).add_observer(destroy).add_observer(shift);
}

fn clear(event: On<ClearRocks>, mut world: DeferredWorld) {
    if let Some(mut state) = world.get_mut::<RockfieldState>(event.entity) {
        (state.expected, state.owed) = (None, 0.);
        state.absent.clear();
        world.commands().queue(despawn_rocks(event.entity));
    }
}

fn restart(event: On<RestartRockfield>, mut world: DeferredWorld) {
    if let Some(mut state) = world.get_mut::<RockfieldState>(event.entity) {
        *state = state.restarted();
        world.commands().queue(despawn_rocks(event.entity));
    }
}

fn destroy(event: On<DestroyRock>, mut commands: Commands) {
    let DestroyRock { entity: field, id } = *event;
    commands.queue(move |world: &mut World| {
        if world.get::<Rockfield>(field).is_none_or(|field| !field.persistent) {
            return error!("DestroyRock ignored: {field} is not a `persistent` Rockfield, or its preset has not loaded");
        }
        let memory = world.get::<RockfieldState>(field).and_then(|state| state.memory.as_ref());
        let is_alive = memory.is_some_and(|memory| memory.alive.contains(&id.to_bits()));
        record_destroyed(world, field, id);
        if is_alive {
            let mut rocks = query_all::<(Entity, &RockId, &Rock)>(world);
            let found = rocks.iter(world).find(|&(_, own, rock)| *own == id && rock.field == field);
            if let Some((rock, ..)) = found {
                world.despawn(rock);
            }
        }
    });
}

fn shift(event: On<ShiftOrigin>, mut world: DeferredWorld) {
    if event.validate().is_err() {
        return;
    }
    for field in entities_with::<RockfieldState>(&world) {
        if let Some(mut state) = world.get_mut::<RockfieldState>(field) {
            state.shift(event.offset);
        }
    }
}
