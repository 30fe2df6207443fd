//! Gives chunks their pieces: parts of their victims' pictures, or their kinds' looks.

use bevy::{camera::visibility::RenderLayers, ecs::entity_disabling::Disabled, prelude::*};
use bevy_rubble_core::{
    Piece,
    internal::{
        checks::Warnings,
        determinism::scramble,
        looks::{LookWriter, WithLook, WithLookItem, WithoutLook, cut_piece, is_off},
    },
};

use super::settings::ChunkLooks;
use crate::model::{BlastState, Chunk, ChunkIndex, Launched};

/// Marks a chunk whose piece came from its victim's picture.
#[derive(Component, Clone)]
pub(super) struct Cut;

/// The render layers that a chunk's victim had.
#[derive(Component, Clone)]
pub(super) struct VictimLayers(RenderLayers);

/// Gives new chunks their victims' layers, and their parts of their victims' pictures.
pub(super) fn inherit_from_victims(
    launched: On<Launched>,
    mut commands: Commands,
    mut warnings: ResMut<Warnings>,
    chunks: Query<&Chunk, (Without<Sprite>, Allow<Disabled>)>,
) {
    let (mut rest, mut pieces, mut layers) = (&launched.chunks[..], Vec::new(), Vec::new());
    for (burst, &count) in launched.bursts.iter().zip(&launched.counts) {
        let own = rest.split_off(..count as usize).unwrap_or_default();
        let Some(victim) = &burst.appearance else { continue };
        if victim.is_mesh {
            warnings.once("A victim's `grid` can cut a sprite but not a mesh, so its chunks get their kind's look.");
        }
        for &entity in own {
            let Ok(&Chunk { index, .. }) = chunks.get(entity) else { continue };
            layers.extend(victim.layers.clone().map(|layers| (entity, VictimLayers(layers))));
            if let (Some(grid), Some(picture)) = (&burst.blastable.grid, &victim.picture) {
                let piece = cut_piece(
                    picture,
                    grid.part(index),
                    grid.pivot(index),
                    burst.sprite.scale.xy(),
                );
                pieces.push((entity, (Cut, piece)));
            }
        }
    }
    commands.try_insert_batch(pieces);
    commands.try_insert_batch(layers);
}

fn variant(chunk: &Chunk) -> u32 {
    scramble(chunk.serial.into()) as u32
}

fn layers<'a>(looks: &'a ChunkLooks, victim: Option<&'a VictimLayers>) -> Option<&'a RenderLayers> {
    looks.named_layers().or(victim.map(|victim| &victim.0))
}

type Shown = (&'static Chunk, Has<Cut>, Option<&'static VictimLayers>, WithLook<Chunk>);

/// Follows changes to the looks, the art and the chunks.
pub(super) fn update_pieces(
    mut writer: LookWriter,
    looks: Res<ChunkLooks>,
    mut chunks: ParamSet<(
        Query<Shown, Allow<Disabled>>,
        Query<Shown, (Changed<Chunk>, Allow<Disabled>)>,
    )>,
) {
    let all_are_stale = looks.is_changed() || writer.art_has_changed();
    let update = |(chunk, is_cut, victim, shown): (
        &Chunk,
        bool,
        Option<&VictimLayers>,
        WithLookItem<Chunk>,
    )| {
        let look = looks.look(chunk.kind);
        if is_off(look) {
            return writer.detach(shown, is_cut);
        }
        let piece = if is_cut { None } else { writer.piece(look, variant(chunk), chunk.radius) };
        writer.update(shown, piece, look, layers(&looks, victim));
    };
    if all_are_stale {
        chunks.p0().iter_mut().for_each(update);
    } else {
        chunks.p1().iter_mut().for_each(update);
    }
}

pub(super) fn add_pieces(
    mut writer: LookWriter,
    looks: Res<ChunkLooks>,
    state: Res<BlastState>,
    chunks: Query<(Entity, &Chunk, Option<&Piece>, Option<&VictimLayers>), WithoutLook<Chunk>>,
) {
    if !state.settings.space.is_flat() || looks.draws_nothing() {
        return;
    }
    for (entity, chunk, cut, victim) in &chunks {
        let look = looks.look(chunk.kind);
        if !is_off(look)
            && let Some(mut piece) =
                cut.cloned().or_else(|| writer.piece(look, variant(chunk), chunk.radius))
        {
            (piece.detail.opacity, piece.detail.order) = (chunk.opacity(&state), chunk.serial);
            writer.attach::<Chunk>(entity, piece, look, layers(&looks, victim));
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
