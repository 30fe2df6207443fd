//! A field's rocks go when it does. A relationship would do this, but makes each removal linear.

use bevy::{
    ecs::{entity_disabling::Disabled, lifecycle::HookContext, world::DeferredWorld},
    prelude::*,
};

use super::{components::Rock, state::RockfieldState};

pub(crate) fn despawn_rocks_with_field(mut world: DeferredWorld, context: HookContext) {
    let mut commands = world.commands();
    commands.entity(context.entity).try_remove::<RockfieldState>();
    commands.queue(despawn_rocks(context.entity));
}

pub(crate) fn despawn_rocks(field: Entity) -> impl FnOnce(&mut World) {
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
