//! A field's rocks go when it does. A relationship would do this, but makes each removal linear.

use bevy::{
    ecs::{lifecycle::HookContext, world::DeferredWorld},
    prelude::*,
};
use bevy_rubble_core::internal::entities::{despawn_all, query_all};

use super::{components::Rock, state::RockfieldState};

pub(crate) fn despawn_rocks_with_field(mut world: DeferredWorld, context: HookContext) {
    let mut commands = world.commands();
    commands.entity(context.entity).try_remove::<RockfieldState>();
    commands.queue(despawn_rocks(context.entity));
}

pub(crate) fn despawn_rocks(field: Entity) -> impl FnOnce(&mut World) {
    move |world| {
        let mut rocks = query_all::<(Entity, &Rock)>(world);
        let own = rocks.iter(world).filter(|(_, rock)| rock.field == field);
        let own: Vec<_> = own.map(|(entity, _)| entity).collect();
        despawn_all::<Rock>(world, &own);
    }
}
