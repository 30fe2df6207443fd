//! What particles share, which is written anew in each frame. `particle.wgsl` reads this layout.

use bevy::{camera::visibility::RenderLayers, math::Affine3A, prelude::*};

use crate::{
    looks::batch::{
        curves::CurveTable,
        quad::{add_attitude, pack_style},
    },
    model::{
        look::Flipbook,
        palette::Palette,
        particles::records::{Texel, split_time, texel},
    },
};

/// Its first texel has the time. Then each brush has one, by its number, with the address of its
/// row.
#[derive(Default)]
pub(crate) struct Table {
    pub texels: Vec<Texel>,
    pub curves: CurveTable,
}

/// What the queue needs to know of a paint that is in the table.
pub(crate) struct Row {
    pub address: u32,
    /// Its particles are drawn once with each of these, and show with the one that they have
    /// chosen.
    pub images: Vec<AssetId<Image>>,
    pub layers: RenderLayers,
    pub is_additive: bool,
    pub has_shadow: bool,
}

impl Table {
    /// Starts again at a time, with room for a number of `brushes`.
    pub fn clear(&mut self, clock: f64, brushes: usize) {
        let (second, fraction) = split_time(clock);
        self.texels.clear();
        self.texels.push([second, fraction.to_bits(), 0, 0]);
        self.texels.resize(1 + brushes, [0; 4]);
        if self.curves.is_stale() {
            self.curves = default();
        }
    }

    pub fn next_address(&self) -> u32 {
        self.texels.len() as u32
    }

    /// Adds a row: a head, the `frame` that the particles are in if they have one, the tints, and a
    /// style for each piece.
    pub fn add_paint(&mut self, paint: &Palette, frame: Option<Affine3A>) -> Row {
        let address = self.next_address();
        let rate = match paint.flipbook {
            None => 0.,
            Some(Flipbook::Loop(rate)) => rate,
            Some(Flipbook::OverLife) => -1.,
        };
        let frame_texels = if frame.is_some() { 4 } else { 0 };
        self.texels.push([
            paint.pieces.len() as u32,
            paint.tints.len() as u32,
            rate.to_bits(),
            frame_texels,
        ]);
        for frame in frame.iter() {
            self.texels.extend(frame.to_cols_array_2d().map(|column| texel(column.into(), 0.)));
        }
        self.texels.extend(paint.tints.iter().map(|tint| tint.to_f32_array().map(f32::to_bits)));

        let mut images = Vec::new();
        for piece in &paint.pieces {
            let image = piece.detail.picture.image.id();
            if !images.contains(&image) {
                images.push(image);
            }
            let mut style = pack_style(&piece.detail.picture, piece.size, piece.tint);
            style[8] = images.iter().take_while(|&&other| other != image).count() as u32;
            style[11] = self.curves.place(&piece.detail.curves);
            add_attitude(&mut style, &piece.detail);
            self.texels.extend(style.as_chunks().0);
        }
        Row {
            address,
            images,
            layers: paint.layers.clone(),
            is_additive: paint.pieces[0].detail.is_additive,
            has_shadow: paint.has_shadow,
        }
    }
}
