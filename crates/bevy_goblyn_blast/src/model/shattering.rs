//! What is under way while the game's observers run. It is empty between commands, so it is not state.

use std::collections::VecDeque;

use bevy::{
    ecs::{entity::EntityHashSet, lifecycle::HookContext, world::DeferredWorld},
    prelude::*,
};

use super::events::Shattered;

#[derive(Resource, Default)]
pub(crate) struct Shattering {
    /// The victims that have been shattered and still have their `Blastable`.
    pub victims: EntityHashSet,
    /// Whether the step's blasts are firing.
    pub firing: bool,
    /// How many `Shatter`s are under way, each asked for by an observer of the last.
    pub depth: u32,
    /// The event of each `Shatter` that waits for the stack to unwind.
    pub postponed: VecDeque<Shattered>,
}

/// A hook: a victim that is given `Blastable` again is a new victim, and is left alone.
pub(super) fn renew_victim(mut world: DeferredWorld, context: HookContext) {
    if let Some(mut shattering) = world.get_resource_mut::<Shattering>() {
        shattering.victims.remove(&context.entity);
    }
}
