//! Clearing, restarting, removing and shifting fields. These work while the simulation is gated.

use bevy::{
    ecs::{entity_disabling::Disabled, lifecycle::HookContext, world::DeferredWorld},
    prelude::*,
};

use crate::{Rock, RockfieldState, ShiftOrigin};

/// Despawns a field's rocks at once. New ones keep entering at the edges.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct ClearRocks {
    /// The field.
    pub entity: Entity,
}

impl ClearRocks {
    /// Clears `field`.
    pub fn new(field: Entity) -> Self {
        Self { entity: field }
    }
}

/// Despawns a field's rocks and starts it anew, with its seed, prewarming and clear zone.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct RestartRockfield {
    /// The field.
    pub entity: Entity,
}

impl RestartRockfield {
    /// Restarts `field`.
    pub fn new(field: Entity) -> Self {
        Self { entity: field }
    }
}

pub(crate) fn plugin(app: &mut App) {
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

pub(crate) fn despawn_rocks_with_field(mut world: DeferredWorld, context: HookContext) {
    let mut commands = world.commands();
    commands.entity(context.entity).try_remove::<RockfieldState>();
    commands.queue(despawn_rocks(context.entity));
}

fn despawn_rocks(field: Entity) -> impl FnOnce(&mut World) {
    move |world| {
        let mut rocks = world.query_filtered::<(Entity, &Rock), Allow<Disabled>>();
        let own = rocks.iter(world).filter(|(_, rock)| rock.field == field);
        let own: Vec<_> = own.map(|(entity, _)| entity).collect();
        // From the back, no row has to move into a gap.
        for entity in own.into_iter().rev() {
            world.try_despawn(entity).ok();
        }
    }
}
