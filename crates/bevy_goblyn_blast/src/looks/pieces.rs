//! Gives chunks their pieces: parts of their victims' pictures, their victims' looks, or their kinds'.

use std::sync::Arc;

use bevy::{
    camera::visibility::RenderLayers,
    ecs::{entity_disabling::Disabled, query::QueryData},
    prelude::*,
};
use bevy_rubble_core::{
    Look, Piece,
    internal::{
        determinism::scramble,
        looks::{
            Animated, Cutter, LookWriter, Moment, WithLook, WithLookItem, WithoutLook, is_off,
        },
    },
};

use super::settings::ChunkLooks;
use crate::model::{BlastState, Chunk, ChunkIndex, Launched};

/// Marks a chunk whose piece came from its victim's picture.
#[derive(Component, Clone)]
pub(super) struct Cut;

/// The render layers that a chunk's victim had.
#[derive(Component, Clone)]
pub(super) struct VictimLayers(pub RenderLayers);

/// The look that a chunk's `Blastable` had.
#[derive(Component, Clone)]
pub(super) struct OwnLook(Arc<Look>);

/// Gives new chunks their victims' layers and looks, and their parts of their victims' pictures.
pub(super) fn inherit_from_victims(
    launched: On<Launched>,
    mut commands: Commands,
    mut cutter: Cutter,
    looks: Res<ChunkLooks>,
    chunks: Query<&Chunk, (Without<Sprite>, Allow<Disabled>)>,
) {
    let (mut pieces, mut layers, mut own_looks) = (Vec::new(), Vec::new(), Vec::new());
    for (burst, sort, own) in launched.sorts() {
        let victim = burst.appearance.as_ref();
        if victim.is_none() && sort.look().is_none() {
            continue;
        }
        if victim.is_some_and(|victim| victim.is_mesh) {
            cutter.warnings.once("A victim's `grid` can cut a sprite but not a mesh, so its chunks get their kind's look.");
        }
        let look = sort.look().unwrap_or_else(|| looks.look(sort.kind));
        for &entity in own {
            let Ok(&Chunk { index, .. }) = chunks.get(entity) else { continue };
            own_looks.extend(sort.look.0.clone().map(|look| (entity, OwnLook(look))));
            let Some(victim) = victim else { continue };
            layers.extend(victim.layers.clone().map(|layers| (entity, VictimLayers(layers))));
            if let (Some(grid), Some(picture)) = (&sort.grid, &victim.picture) {
                let cell = (UVec2::new(grid.columns, grid.rows), grid.cell(index));
                let piece =
                    cutter.piece(picture, look, cell, grid.pivot(index), burst.sprite.scale.xy());
                pieces.push((entity, (Cut, piece)));
            }
        }
    }
    commands.try_insert_batch(pieces);
    commands.try_insert_batch(layers);
    commands.try_insert_batch(own_looks);
}

/// A chunk, and what it has from its victim.
#[derive(QueryData)]
pub(super) struct Heir {
    chunk: &'static Chunk,
    is_cut: Has<Cut>,
    layers: Option<&'static VictimLayers>,
    look: Option<&'static OwnLook>,
}

impl HeirItem<'_, '_> {
    #[inline]
    fn look<'a>(&'a self, looks: &'a ChunkLooks, state: &BlastState) -> (&'a Look, Moment) {
        let (variant, age) = (scramble(self.chunk.serial.into()) as u32, self.chunk.age(state));
        let life = self.chunk.lifetime().map_or(0., |lifetime| (age / lifetime).min(1.));
        let look = self.look.map_or_else(|| looks.look(self.chunk.kind), |own| &own.0);
        (look, Moment { variant, seconds: age.into(), life, presence: 1. })
    }

    fn layers<'a>(&'a self, looks: &'a ChunkLooks) -> Option<&'a RenderLayers> {
        looks.named_layers().or(self.layers.map(|victim| &victim.0))
    }

    /// The radius to draw its look's art at, unless it keeps its victim's.
    fn radius(&self) -> Option<f32> {
        (!self.is_cut).then_some(self.chunk.radius)
    }
}

/// Follows changes to the looks, the art and the chunks, and plays flipbooks and curves.
pub(super) fn update_pieces(
    mut writer: LookWriter,
    looks: Res<ChunkLooks>,
    state: Res<BlastState>,
    mut chunks: ParamSet<(
        Query<(Heir, WithLook<Chunk>), Allow<Disabled>>,
        Query<(Heir, WithLook<Chunk>), (Changed<Chunk>, Allow<Disabled>)>,
        Query<(Heir, WithLook<Chunk>), With<Animated>>,
    )>,
) {
    let all_are_stale = looks.is_changed() || writer.art_has_changed();
    let update = |(heir, shown): (HeirItem, WithLookItem<Chunk>)| match heir.look(&looks, &state) {
        (look, _) if is_off(look) => writer.detach(shown, heir.is_cut),
        look => writer.update(shown, heir.radius(), look, heir.layers(&looks)),
    };
    if all_are_stale {
        chunks.p0().iter_mut().for_each(update);
    } else {
        chunks.p1().iter_mut().for_each(update);
    }
    for (heir, shown) in &mut chunks.p2() {
        writer.animate(shown, heir.radius(), heir.look(&looks, &state));
    }
}

pub(super) fn add_pieces(
    mut writer: LookWriter,
    looks: Res<ChunkLooks>,
    state: Res<BlastState>,
    chunks: Query<(Entity, Heir, Option<&Piece>), WithoutLook<Chunk>>,
    with_own_looks: Query<(), (With<OwnLook>, WithoutLook<Chunk>)>,
) {
    if !state.settings.space.is_flat() || looks.draws_nothing() && with_own_looks.is_empty() {
        return;
    }
    for (entity, heir, cut) in &chunks {
        let ((look, moment), chunk) = (heir.look(&looks, &state), heir.chunk);
        if !is_off(look)
            && let Some(mut piece) =
                cut.cloned().or_else(|| writer.piece(look, moment, chunk.radius))
        {
            (piece.detail.opacity, piece.detail.order) = (chunk.opacity(&state), chunk.serial);
            writer.attach::<Chunk>(entity, piece, (look, moment), heir.layers(&looks));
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
