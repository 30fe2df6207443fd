//! Keeps the number of chunks within the budget.

use core::cmp::Reverse;

use bevy::{ecs::query::QueryData, prelude::*};
use bevy_rubble_core::internal::query_all;

use crate::{
    law::{Shares, Want, share_budget},
    model::{BlastState, Chunk, ChunkEmitter, ChunkTraits, Emitting, Resting},
};

#[derive(QueryData)]
struct Present {
    entity: Entity,
    chunk: &'static Chunk,
    traits: Option<&'static ChunkTraits>,
    rests: Has<Resting>,
    inherits_emitters: Has<Emitting>,
    has_emitter: Has<ChunkEmitter>,
}

/// A chunk's place in the order of removal.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    priority: i32,
    flies: bool,
    age: Reverse<u32>,
    entity: Entity,
}

/// How many of each want there is room for, and the old chunks that must go for that. With
/// `spares_emitters`, chunks that emit stay.
pub(super) fn make_room(
    world: &mut World,
    wants: &[Want],
    spares_emitters: bool,
) -> (Vec<u32>, Vec<Entity>) {
    let mut query = query_all::<Present>(world);
    let chunks = query.query(world);
    let state = world.resource::<BlastState>();
    let wanted: u64 = wants.iter().map(|want| u64::from(want.count)).sum();
    let excess = (chunks.count() as u64 + wanted).saturating_sub(state.settings.max_chunks.into());

    let mut old = Vec::new();
    if excess > 0 {
        let may_go =
            |row: &PresentItem| !(spares_emitters && (row.inherits_emitters || row.has_emitter));
        old.extend(chunks.iter().filter(may_go).map(|row| Rank {
            priority: row.traits.map_or(0, ChunkTraits::priority),
            flies: !row.rests,
            age: Reverse(state.age(row.chunk.serial)),
            entity: row.entity,
        }));
    }
    if excess < old.len() as u64 {
        old.select_nth_unstable(excess as usize);
        old.truncate(excess as usize);
    }
    old.sort_unstable();

    let priorities: Vec<_> = old.iter().map(|rank| rank.priority).collect();
    let Shares { counts, old_going } = share_budget(wants, &priorities, excess);
    (counts, old.iter().take(old_going).map(|rank| rank.entity).collect())
}
