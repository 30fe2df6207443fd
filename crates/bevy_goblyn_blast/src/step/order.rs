//! The order that bursts are launched in, which follows from their values alone.

use bevy::prelude::*;
use bevy_rubble_core::internal::determinism::{option_key, sort_key, vector_key};

use crate::model::{Burst, PackedBurst};

/// Packs `bursts`, and sorts them.
pub(super) fn pack_sorted(bursts: Vec<Burst>) -> Vec<PackedBurst> {
    let mut packed = Vec::with_capacity(bursts.len());
    for burst in bursts {
        packed.push(PackedBurst::pack(burst, packed.last()));
    }
    sort_bursts(&mut packed);
    packed
}

/// Sorts by position, and then by the other values.
pub(super) fn sort_bursts(packed: &mut [PackedBurst]) {
    // By x alone first, since so short a key sorts twice as fast.
    let x = |burst: &PackedBurst| sort_key(burst.position.x);
    packed.sort_by_cached_key(x);
    for column in packed.chunk_by_mut(|a, b| x(a) == x(b)) {
        column.sort_by_cached_key(|burst| vector_key(burst.position));
    }
    for stack in packed.chunk_by_mut(|a, b| a.position == b.position) {
        stack.sort_by_cached_key(|burst| {
            let Transform { translation, rotation, scale } = burst.sprite;
            (
                burst.blast.sort_key(),
                burst.blastable.sort_key(),
                [burst.velocity, translation, scale].map(vector_key),
                rotation.to_array().map(sort_key),
                option_key(burst.floor),
                burst.pieces.iter().map(|piece| vector_key(piece.offset)).collect::<Vec<_>>(),
            )
        });
    }
}
