//! Keeps the number of chunks within the budget.

use bevy::{ecs::entity::EntityHashSet, prelude::*};
use bevy_rubble_core::internal::entities::query_all;

use super::expiry::retire;
use crate::{
    law::{Want, share_budget},
    model::{BlastState, Blastable, Chunk, ChunkIndex, ChunkTraits, Resting},
};

type Row<'a> = (Entity, &'a Chunk, Option<&'a ChunkTraits>, bool);
type Chunks = QueryState<(Entity, &'static Chunk, Option<&'static ChunkTraits>, Has<Resting>)>;

/// The bits of a removal key below its priority.
const AGE_BITS: u32 = 34;

/// A chunk's place in the order of removal: the lowest priority first, then resting before flying,
/// then the oldest. It stays the same while newer chunks are launched.
fn removal_key(state: &BlastState, base_serial: u32, (_, chunk, traits, rests): Row) -> u64 {
    let most = Blastable::MAX_PRIORITY;
    let priority = traits.map_or(0, |traits| traits.priority.clamp(-most, most)) + most;
    let launched = u64::from(state.age(base_serial)) + u64::from(!state.age(chunk.serial));
    (priority as u64) << AGE_BITS | u64::from(!rests) << (AGE_BITS - 1) | launched
}

/// Despawns old chunks that are not `spared` to make room for new ones, and returns how many of each want there is room for.
pub(crate) fn make_room(world: &mut World, wants: &[Want], spared: &EntityHashSet) -> Vec<u32> {
    let chunks = &mut query_all(world);
    let present = chunks.query(world).count() as u64;
    let wanted = wants.iter().map(|want| u64::from(want.count)).sum::<u64>();
    let excess = (present + wanted)
        .saturating_sub(world.resource::<BlastState>().settings.max_chunks.into());

    let needed = if excess > 0 { (excess + spared.len() as u64).min(present) } else { 0 };
    let mut old = first_to_go(world, chunks, needed as usize);
    let passed: Vec<_> = old.extract_if(.., |(_, chunk)| spared.contains(chunk)).collect();
    let priority = |(key, _): &(u64, _)| (key >> AGE_BITS) as i32 - Blastable::MAX_PRIORITY;
    let (counts, going) =
        share_budget(wants, &old.iter().map(priority).collect::<Vec<_>>(), excess);
    let mut index = world.resource_mut::<ChunkIndex>();
    old.drain(going.min(old.len())..)
        .chain(passed)
        .for_each(|(_, staying)| index.by_age.note(staying));
    if going > 0 {
        retire(world, old.into_iter().map(|(_, entity)| entity).collect());
    }
    counts
}

/// Takes the `count` chunks with the lowest keys out of the index, in order.
fn first_to_go(world: &mut World, chunks: &mut Chunks, count: usize) -> Vec<(u64, Entity)> {
    if count == 0 {
        return Vec::new();
    }
    world.resource_scope(|world, mut index: Mut<ChunkIndex>| {
        let (state, chunks) = (world.resource::<BlastState>(), chunks.query(world));
        let (mut going, base) = (Vec::new(), index.base_serial);
        let key_of = |entity| Some(removal_key(state, base, chunks.get(entity).ok()?));
        while let Some(next) = index.by_age.pop(u64::MAX, key_of) {
            if going.last() != Some(&next) {
                going.push(next);
            }
            if going.len() == count {
                return going;
            }
        }

        index.base_serial = state.serial;
        let keyed = |row| (removal_key(state, state.serial, row), row.0);
        let mut all: Vec<_> = chunks.iter().map(keyed).collect();
        all.select_nth_unstable(count - 1);
        index.by_age.rebuild(all.split_off(count), chunks.count());
        all.sort_unstable();
        all
    })
}
