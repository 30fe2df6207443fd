//! Finds the chunks that end or go next, without reading all of them in every step.
//!
//! This is only a cache. It is not saved or rolled back, and no result depends on what it holds.

use bevy::{
    ecs::{entity::EntityIndexSet, lifecycle::HookContext, world::DeferredWorld},
    prelude::*,
};

use crate::law::Shortlist;

#[derive(Resource, Default)]
pub(crate) struct ChunkIndex {
    /// The clock at the last step. If `BlastState` disagrees, it was loaded or rolled back.
    pub clock: f64,
    /// The chunks that have started to shrink.
    pub ending: EntityIndexSet,
    /// The other chunks with a lifetime, by when their ending starts.
    pub by_ending: Shortlist<Entity>,
    /// Chunks in the order that the budget removes them.
    pub by_age: Shortlist<Entity>,
    /// The serial number that `by_age`'s keys count from.
    pub base_serial: u32,
}

/// A hook, so that chunks which the game clones, loads or restores are found too.
pub(super) fn note_chunk(mut world: DeferredWorld, context: HookContext) {
    if let Some(mut index) = world.get_resource_mut::<ChunkIndex>() {
        index.by_ending.note(context.entity);
        index.by_age.note(context.entity);
    }
}

/// A hook: a chunk that comes to rest or changes its priority may move up the budget's order.
pub(super) fn note_place_in_budget(mut world: DeferredWorld, context: HookContext) {
    if let Some(mut index) = world.get_resource_mut::<ChunkIndex>() {
        index.by_age.note(context.entity);
    }
}
