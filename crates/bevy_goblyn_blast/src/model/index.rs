//! Finds the chunks that end or go next, without reading all of them in every step.
//!
//! This is only a cache. It is not saved or rolled back, and no result depends on what it holds.

use core::cmp::Reverse;
use std::collections::BinaryHeap;

use bevy::{
    ecs::{entity::EntityIndexSet, lifecycle::HookContext, world::DeferredWorld},
    prelude::*,
};

#[derive(Resource, Default)]
pub(crate) struct ChunkIndex {
    /// The clock at the last step. If `BlastState` disagrees, it was loaded or rolled back.
    pub clock: f64,
    /// The chunks that have started to shrink or fade.
    pub ending: EntityIndexSet,
    /// The other chunks with a lifetime, by when their ending starts.
    pub by_ending: Shortlist,
    /// Chunks in the order that the budget removes them.
    pub by_age: Shortlist,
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

/// The sixteenth or so of all chunks that have the lowest keys.
///
/// When it runs out it is rebuilt from all of them, so each chunk that it yields costs about 16 reads.
#[derive(Default)]
pub(crate) struct Shortlist {
    /// Every chunk with a key below this is in `heap` or `noted`. 0 asks for a rebuild.
    bound: u64,
    /// It may also hold chunks that have gone, or whose keys have changed.
    heap: BinaryHeap<Reverse<(u64, Entity)>>,
    /// Chunks that are new, or whose keys may have fallen.
    noted: Vec<Entity>,
    /// With more entries than this, a rebuild is cheaper than keeping up.
    limit: usize,
}

impl Shortlist {
    /// Puts a chunk on the list, or back on it.
    pub fn note(&mut self, entity: Entity) {
        if self.heap.len() + self.noted.len() < self.limit {
            self.noted.push(entity);
        } else if self.limit > 0 {
            *self = default();
        }
    }

    /// Whether it knows of every chunk with a key up to `key`.
    pub fn covers(&self, key: u64) -> bool {
        key < self.bound
    }

    /// Starts again from every chunk's key. The world has `chunks` chunks, with keys or not.
    pub fn rebuild(&mut self, mut all: Vec<(u64, Entity)>, chunks: usize) {
        let (kept, mut bound) = (chunks / 16 + 256, u64::MAX);
        if all.len() > kept {
            bound = all.select_nth_unstable(kept).1.0;
        }
        let heap = all.iter().take(kept).copied().map(Reverse).collect();
        *self = Self { bound, heap, noted: Vec::new(), limit: 2 * kept };
    }

    /// Removes the chunk with the lowest key, if that is at most `most`. It may come twice in a row.
    pub fn pop(
        &mut self,
        most: u64,
        key_of: impl Fn(Entity) -> Option<u64>,
    ) -> Option<(u64, Entity)> {
        let listed =
            |entity| Some(Reverse((key_of(entity).filter(|&key| key < self.bound)?, entity)));
        self.heap.extend(self.noted.drain(..).filter_map(listed));
        while let Some(&Reverse((key, entity))) = self.heap.peek().filter(|top| top.0.0 <= most) {
            self.heap.pop();
            match key_of(entity) {
                Some(now) if now == key => return Some((key, entity)),
                Some(now) if now > key => self.heap.extend(listed(entity)),
                _ => {}
            }
        }
        None
    }
}
