//! Cuts a victim's picture by a grid: into its cells, or into a shard for each.

use bevy::{ecs::change_detection::Tick, prelude::*};
use bevy_rubble_core::{
    Look, Piece,
    internal::{Picture, Warnings, cut_style, new_piece},
};

use super::{
    atlas::{Atlas, Seams},
    cache::{Job, Need},
    cuts::{Cut, Cuts, PieceArt},
    pixels::{Pixels, origin},
};
use crate::{
    cutting::law::shards::share_by_grid,
    looks::appearance::{SMALLEST, Whole},
    model::ChunkGrid,
};

const UNFIT: &str = "A victim is cut into rectangles, not `shards`, since its picture is too large (about \
    1,000 pixels across), or has under 2 pixels across for each cell of its `grid`.";

/// One chunk's cell of a picture. Its entity stands at the cell's pivot.
pub(crate) struct Cell<'a> {
    pub whole: &'a Whole,
    pub grid: &'a ChunkGrid,
    pub index: u32,
    /// The victim's scale, which the entity leaves behind.
    pub scale: Vec2,
    /// From 0 to 1, it brings the picture to the entity if the grid does not fit the sprite.
    pub settled: f32,
}

impl Cell<'_> {
    /// `None` while the image is loading.
    pub fn piece(
        &self,
        look: &Look,
        cuts: &Cuts,
        images: &mut ResMut<Assets<Image>>,
        warnings: &Warnings,
    ) -> Option<Piece> {
        let Self { whole, grid, index, scale, settled } = *self;
        let mut part = grid.part(index);
        let mut picture = whole.picture.clone();
        picture.crop(part);
        if cut_style(look).0 {
            let cut = shards(cuts, &whole.picture, grid, images, images.last_changed(), Need::Now)?;
            if let PieceArt::Shards(atlas) = &cut.art {
                (part, picture) = atlas.shard(index as usize, images)?;
            } else {
                warnings.once(cut.problem.unwrap_or(UNFIT));
            }
        }

        let middle_of = |part: Rect| {
            (whole.picture.offset + (part.center() - 0.5) * Vec2::new(1., -1.)) * whole.size
        };
        let entity = grid.pivot(index).lerp(middle_of(grid.part(index)), settled);
        let size = whole.size * part.size() * scale;
        picture.offset = (middle_of(part) - entity) * scale / size.abs().max(SMALLEST);
        picture.flip(size.x < 0., size.y < 0.);
        Some(new_piece(picture, size.abs(), whole.tint_with(look)))
    }
}

/// The painting of a picture's shards. `None` while the image is loading. `changed` is when any
/// image last changed.
pub(super) fn shards(
    cuts: &Cuts,
    whole: &Picture,
    grid: &ChunkGrid,
    images: &Assets<Image>,
    changed: Tick,
    need: Need,
) -> Option<Job<Cut>> {
    let cells = UVec2::new(grid.columns, grid.rows).max(UVec2::ONE);
    let image = images.get(&whole.image)?;
    let bytes = 8 * Pixels::size_of(whole, image).element_product() as usize;
    cuts.parts.job(origin(whole, image, changed), (whole.cell, cells), need, bytes, || {
        let pixels = Pixels::read(whole, image);
        move || match pixels {
            Ok(pixels) if (pixels.size / 2).cmpge(cells).all() => {
                let owners = share_by_grid(pixels.size, cells);
                let atlas = Atlas::paint(
                    &pixels,
                    &owners,
                    cells.element_product() as usize,
                    Seams::Cropped,
                );
                Cut {
                    art: atlas.map_or_else(default, |atlas| PieceArt::Shards(atlas.into())),
                    ..default()
                }
            }
            _ => Cut { problem: pixels.err(), ..default() },
        }
    })
}
