//! Keeps the number of chunks within the budget.

use bevy::prelude::*;
use bevy_rubble_core::internal::entities::query_all;

use super::expiry::retire;
use crate::model::{BlastState, Chunk, ChunkIndex, Resting};

/// A chunk's place in the order of removal: resting before flying, then the oldest first. It stays
/// the same while newer chunks are launched.
fn removal_key(state: &BlastState, base_serial: u32, chunk: &Chunk, rests: bool) -> u64 {
    let launched = u64::from(state.age(base_serial)) + u64::from(!state.age(chunk.serial));
    u64::from(!rests) << 33 | launched
}

/// Despawns chunks until `newcomers` more fit the budget.
pub(super) fn make_room(world: &mut World, newcomers: usize) {
    let mut chunks = query_all::<(Entity, &Chunk, Has<Resting>)>(world);
    let present = chunks.query(world).count();
    let budget = world.resource::<BlastState>().settings.max_chunks as usize;
    let excess = (present + newcomers).saturating_sub(budget).min(present);
    if excess == 0 {
        return;
    }
    let going = world.resource_scope(|world, mut index: Mut<ChunkIndex>| {
        let (state, chunks) = (world.resource::<BlastState>(), chunks.query(world));
        let keyed = |base, (entity, chunk, rests)| (removal_key(state, base, chunk, rests), entity);
        let (mut going, base) = (Vec::new(), index.base_serial);
        let key_of = |entity| Some(keyed(base, chunks.get(entity).ok()?).0);
        while let Some(next) = index.by_age.pop(u64::MAX, key_of) {
            if going.last() != Some(&next) {
                going.push(next);
            }
            if going.len() == excess {
                return going;
            }
        }

        index.base_serial = state.serial;
        let mut all: Vec<_> = chunks.iter().map(|row| keyed(state.serial, row)).collect();
        all.select_nth_unstable(excess - 1);
        index.by_age.rebuild(all.split_off(excess), present);
        all
    });
    retire(world, going);
}
