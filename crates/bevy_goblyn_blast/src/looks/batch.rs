//! Hands chunks' pieces and shadows to the batches.

use bevy::prelude::*;
use bevy_rubble_core::{
    Piece,
    internal::{
        batches::{BatchOwner, Batches, Quad},
        determinism::sort_key,
        looks::Batched,
    },
};

use super::{settings::ChunkLooks, shadows};
use crate::model::{BlastState, Chunk, Flight};

pub(super) fn gather(
    mut batches: ResMut<Batches>,
    looks: Res<ChunkLooks>,
    state: Res<BlastState>,
    chunks: Query<
        (&Chunk, &Piece, &Transform, Option<&Flight>, Option<&Visibility>),
        (With<Batched<Chunk>>, Without<Sprite>),
    >,
) {
    let depth = state.settings.depth;
    let darkness = shadows::darkness(&looks, &state);
    chunks.iter().for_each(|(chunk, piece, transform, flight, visibility)| {
        if visibility == Some(&Visibility::Hidden) {
            return;
        }
        let (quad, z) = (Quad::new(piece, transform), transform.translation.z);
        let batch = batches.batch(BatchOwner::Chunks, &piece.detail.image);
        batch.push(if depth.is_some() { sort_key(z) } else { chunk.serial }, quad);
        batch.z = batch.z.max(z);
        if let (Some(flight), Some(darkness)) = (flight, darkness) {
            batch.shadows.push(quad.shadow(flight.position.z, darkness));
        }
    });
    for (_, batch) in batches.iter_mut().filter(|(owner, _)| *owner == BatchOwner::Chunks) {
        batch.z = depth.map_or(batch.z, |depth| depth.max);
        batch.layers = looks.render_layers.clone();
    }
}
