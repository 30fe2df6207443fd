//! Clears, restarts, shifts and removes fields. These observers work even while the simulation is
//! gated.

use bevy::{ecs::world::DeferredWorld, prelude::*};
use bevy_rubble_core::{
    ShiftOrigin,
    internal::{despawn_all, entities_with, query_all},
};

use crate::model::{ClearRocks, RestartRockfield, Rock, Rockfield, RockfieldState};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(clear).add_observer(restart).add_observer(remove).add_observer(shift);
}

fn clear(event: On<ClearRocks>, mut world: DeferredWorld) {
    if let Some(mut state) = world.get_mut::<RockfieldState>(event.entity) {
        state.expected = None;
        state.owed = 0.;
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

/// A field's rocks go when it does. A relationship would do this, but makes each removal linear.
fn remove(event: On<Remove, Rockfield>, mut commands: Commands) {
    commands.entity(event.entity).try_remove::<RockfieldState>();
    commands.queue(despawn_rocks(event.entity));
}

pub(super) fn despawn_rocks(field: Entity) -> impl FnOnce(&mut World) {
    move |world| {
        let mut rocks = query_all::<(Entity, &Rock)>(world);
        let own = rocks.iter(world).filter(|(_, rock)| rock.field == field);
        let own: Vec<_> = own.map(|(entity, _)| entity).collect();
        despawn_all::<Rock>(world, &own);
    }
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
