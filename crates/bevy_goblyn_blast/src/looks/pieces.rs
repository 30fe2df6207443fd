//! Gives chunks their pieces: parts of their victims' pictures, or their kinds' looks.

use bevy::{camera::visibility::RenderLayers, prelude::*};
use bevy_rubble_core::{
    Piece,
    internal::{
        determinism::scramble,
        looks::{Batched, LookWriter, WithoutLook, cut_piece, is_off},
    },
};

use super::settings::ChunkLooks;
use crate::model::{BlastState, Chunk, ChunkIndex, Launched};

/// Marks a chunk whose piece came from its victim's picture.
#[derive(Component)]
pub(super) struct Cut;

/// Gives new chunks their parts of their victims' pictures.
pub(super) fn cut_pictures(
    launched: On<Launched>,
    mut commands: Commands,
    chunks: Query<&Chunk, Without<Sprite>>,
) {
    let (mut rest, mut pieces) = (&launched.chunks[..], Vec::new());
    for (burst, &count) in launched.bursts.iter().zip(&launched.counts) {
        let own = rest.split_off(..count as usize).unwrap_or_default();
        let (Some(grid), Some(picture)) = (&burst.blastable.grid, &burst.picture) else { continue };
        pieces.extend(own.iter().filter_map(|&entity| {
            let (index, scale) = (chunks.get(entity).ok()?.index, burst.sprite.scale.xy());
            Some((entity, (Cut, cut_piece(picture, grid.part(index), grid.pivot(index), scale))))
        }));
    }
    commands.try_insert_batch(pieces);
}

pub(super) fn remove_outdated_pieces(
    mut commands: Commands,
    chunks: Query<(Entity, Has<Cut>), (With<Chunk>, With<Piece>)>,
) {
    for (entity, is_cut) in &chunks {
        let mut chunk = commands.entity(entity);
        chunk.try_remove::<(Sprite, Batched<Chunk>, RenderLayers)>();
        if !is_cut {
            chunk.try_remove::<Piece>();
        }
    }
}

pub(super) fn add_pieces(
    mut writer: LookWriter,
    looks: Res<ChunkLooks>,
    state: Res<BlastState>,
    chunks: Query<(Entity, &Chunk, Option<&Piece>), WithoutLook<Chunk>>,
) {
    if !state.settings.space.is_flat() || looks.draws_nothing() {
        return;
    }
    let layers = Some(&looks.render_layers).filter(|&layers| *layers != default());
    for (entity, chunk, cut) in &chunks {
        let (look, variant) = (looks.look(chunk.kind), scramble(chunk.serial.into()) as u32);
        if !is_off(look)
            && let Some(mut piece) =
                cut.cloned().or_else(|| writer.piece(look, variant, chunk.radius))
        {
            piece.detail.opacity = chunk.opacity(&state);
            writer.attach::<Chunk>(entity, piece, look, layers);
        }
    }
}

pub(super) fn fade(
    state: Res<BlastState>,
    index: Res<ChunkIndex>,
    mut chunks: Query<(&Chunk, &mut Piece)>,
) {
    for &entity in &index.ending {
        if let Ok((chunk, piece)) = chunks.get_mut(entity) {
            piece
                .map_unchanged(|piece| &mut piece.detail.opacity)
                .set_if_neq(chunk.opacity(&state));
        }
    }
}
