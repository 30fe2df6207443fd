//! Cuts a victim's picture by a grid.

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_rubble_core::{
    Look, Piece,
    internal::{
        checks::Warnings,
        looks::{cut_style, new_piece},
    },
};

use super::{
    appearance::{SMALLEST, Whole, unanchored},
    settings::ChunkLooks,
    shards::ShardCache,
};
use crate::model::{Blastable, ChunkGrid};

#[derive(SystemParam)]
pub struct Cutter<'w> {
    shards: Res<'w, ShardCache>,
    pub(super) warnings: Res<'w, Warnings>,
}

impl Cutter<'_> {
    /// The piece of `whole` for one chunk of a `grid`. Its entity stands at the cell's pivot, and leaves the
    /// victim's `scale` behind. `settled`, from 0 to 1, brings the picture to the entity if the grid does not fit
    /// the sprite. `None` while the image is loading.
    pub(super) fn piece(
        &self,
        whole: &Whole,
        scale: Vec2,
        (grid, index): (&ChunkGrid, u32),
        settled: f32,
        look: &Look,
        images: &mut ResMut<Assets<Image>>,
    ) -> Option<Piece> {
        let (mut part, mut picture) = (grid.part(index), whole.picture.clone());
        picture.crop(part);
        if cut_style(look).0 {
            match &**self.shards.job(
                &whole.picture,
                UVec2::new(grid.columns, grid.rows),
                images,
                false,
            )? {
                Ok(shards) => (part, picture) = shards.shard(index as usize, images)?,
                Err(cause) => self.warnings.once(cause),
            }
        }
        let middle =
            (whole.picture.offset + (part.center() - 0.5) * Vec2::new(1., -1.)) * whole.size;
        let center = (whole.picture.offset
            + (grid.part(index).center() - 0.5) * Vec2::new(1., -1.))
            * whole.size;
        let size = whole.size * part.size() * scale;
        picture.offset =
            (middle - grid.pivot(index).lerp(center, settled)) * scale / size.abs().max(SMALLEST);
        picture.flip(size.x < 0., size.y < 0.);
        Some(new_piece(picture, size.abs(), whole.tint_with(look)))
    }
}

/// Has the shards of new victims painted before they are needed. `waiting` has those whose art is still loading.
pub(super) fn paint_ahead(
    (looks, cache): (Res<ChunkLooks>, Res<ShardCache>),
    (images, layouts): (Res<Assets<Image>>, Option<Res<Assets<TextureAtlasLayout>>>),
    new: Query<(Entity, &Blastable), (Added<Blastable>, With<Sprite>)>,
    sprites: Query<&Sprite>,
    mut waiting: Local<Vec<(Entity, UVec2)>>,
) {
    for (entity, victim) in &new {
        let shattering = victim.emissions().filter(|own| {
            own.grid.is_some() && cut_style(own.look().unwrap_or(looks.look(own.kind))).0
        });
        waiting.extend(
            shattering
                .flat_map(|own| &own.grid)
                .map(|grid| (entity, UVec2::new(grid.columns, grid.rows).max(UVec2::ONE))),
        );
    }
    waiting.retain(|&(entity, grid)| {
        let whole = |sprite| unanchored(sprite, &images, layouts.as_deref());
        sprites.get(entity).is_ok_and(|sprite| {
            whole(sprite).and_then(|(it, _)| cache.job(&it.picture, grid, &images, true)).is_none()
        })
    });
}
