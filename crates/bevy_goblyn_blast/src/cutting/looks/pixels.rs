//! Reads a picture's pixels, and paints its shards. A sprite can only show a rectangle, so they are painted once into an
//! atlas, with everything around each one clear. Sprites and batches then draw them as any other cell.

use core::ops::DerefMut;

use bevy::{image::ImageSampler, prelude::*};
use bevy_rubble_core::internal::Picture;

use super::cache::LazyAsset;

/// The most pixels along an atlas's side: what every device can hold.
const MAX_SIDE: u32 = 2048;

const UNREADABLE: &str = "A victim is cut into rectangles, not shards, since its image's pixels cannot be \
    read. It must be uncompressed, kept in the main world, and not a render target.";

/// A picture's shards.
pub(crate) struct Atlas {
    image: LazyAsset<Image>,
    /// Each shard's cell in the atlas, in pixels, and its part of the picture, from 0 to 1.
    pub places: Vec<(Rect, Rect)>,
}

impl Atlas {
    /// A shard's part of the whole picture, and its own picture.
    pub fn shard(
        &self,
        index: usize,
        images: &mut impl DerefMut<Target = Assets<Image>>,
    ) -> Option<(Rect, Picture)> {
        let &(cell, part) = self.places.get(index)?;
        Some((part, Picture::new(self.image.handle(images), Some(cell))))
    }
}

/// A picture's pixels as they are shown, in sRGB, in rows from the top left.
pub(crate) struct Pixels {
    pub size: UVec2,
    pub colors: Vec<[u8; 4]>,
    pub sampler: ImageSampler,
    /// Whether filtering mixes its border with clear black, as in a font's atlas. Otherwise the border goes on outward.
    pub is_glyph: bool,
}

/// How shards meet.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Seams {
    /// Each is cropped to its own pixels.
    Cropped,
    /// Each has room for filtering to soften its edge, but not at the picture's own border.
    Soft,
    /// As well, one of two neighbours reaches a pixel into the other, so that filtering leaves no crack between them.
    Overlapping,
}

impl Pixels {
    pub fn read(whole: &Picture, source: &Image) -> Result<Self, &'static str> {
        // What the GPU draws into an image never reaches the main world.
        let mut usages = source.texture_descriptor.usage.iter_names();
        if usages.any(|(name, _)| ["RENDER_ATTACHMENT", "STORAGE_BINDING"].contains(&name)) {
            return Err(UNREADABLE);
        }
        // The second corner comes before the first on an axis that is flipped.
        let corners = whole.corners(source.size_f32());
        let first = corners.xy();
        let across = corners.zw() - corners.xy();
        let size = across.abs().round().as_uvec2().clamp(UVec2::ONE, UVec2::splat(MAX_SIDE));
        let from = |axis: usize, at: u32| {
            ((first[axis] + across[axis] * (at as f32 + 0.5) / size[axis] as f32) as u32)
                .min(source.size()[axis].saturating_sub(1))
        };
        let columns: Vec<_> = (0..size.x).map(|x| from(0, x)).collect();
        let is_plain =
            source.texture_descriptor.format == Image::default().texture_descriptor.format;
        let plain = source.data.as_deref().filter(|_| is_plain).map(|data| data.as_chunks().0);
        let mut colors = Vec::with_capacity(size.element_product() as usize);
        for y in (0..size.y).map(|y| from(1, y)) {
            for &x in &columns {
                let color = match plain {
                    Some(plain) => plain.get((y * source.width() + x) as usize).copied(),
                    None => {
                        source.get_color_at(x, y).ok().map(|color| color.to_srgba().to_u8_array())
                    }
                };
                colors.push(color.ok_or(UNREADABLE)?);
            }
        }
        Ok(Self { size, colors, sampler: source.sampler.clone(), is_glyph: false })
    }

    /// Paints `count` shards, given the one that each pixel is in. `None` if they would not fit an atlas.
    pub fn paint(&self, owners: &[u32], count: usize, seams: Seams) -> Option<Atlas> {
        let mut boxes = vec![URect { min: self.size, max: UVec2::ZERO }; count];
        for (pixel, &owner) in pixels(self.size).zip(owners) {
            if let Some(own) = boxes.get_mut(owner as usize) {
                *own = own.union(URect { min: pixel, max: pixel + 1 });
            }
        }
        let room = UVec2::splat(if seams == Seams::Cropped { 0 } else { 2 });
        for own in &mut boxes {
            *own = URect {
                min: own.min.min(own.max).saturating_sub(room),
                max: (own.max + room).min(self.size),
            };
        }
        let index_at = |pixel: IVec2| {
            let inside = pixel.clamp(IVec2::ZERO, self.size.as_ivec2() - 1);
            (inside.y * self.size.x as i32 + inside.x) as usize
        };

        // In shelves. A clear pixel all round each shard keeps filtering from mixing in its neighbour.
        let area: u32 =
            boxes.iter().map(|it| (it.size() + 2).element_product()).fold(0, u32::saturating_add);
        let width = boxes
            .iter()
            .map(|it| it.width() + 2)
            .fold(area.isqrt() * 9 / 8, u32::max)
            .min(MAX_SIDE);
        let mut next = UVec2::ZERO;
        let mut height = 0;
        let place = |own: &URect| {
            if next.x + own.width() + 2 > width {
                next = UVec2::new(0, height);
            }
            next.x = next.x + own.width() + 2;
            height = height.max(next.y + own.height() + 2);
            next.with_x(next.x - own.width() - 2)
        };
        let corners: Vec<_> = boxes.iter().map(place).collect();
        if height > MAX_SIDE || boxes.iter().any(|it| it.width() + 2 > width) {
            return None;
        }
        let mut data = vec![[0; 4]; (width * height) as usize];
        for ((shard, own), corner) in (0..).zip(&boxes).zip(&corners) {
            for at in pixels(own.size() + 2) {
                let pixel = (own.min + at).as_ivec2() - 1;
                let owner = owners[index_at(pixel)];
                let [red, green, blue, alpha] = self.colors[index_at(pixel)];
                let is_beside = || {
                    pixels(UVec2::splat(3))
                        .any(|step| owners[index_at(pixel + step.as_ivec2() - 1)] == shard)
                };
                let is_outside = pixel.as_uvec2().cmpge(self.size).any();
                let is_own = match seams {
                    Seams::Cropped => owner == shard && !is_outside,
                    Seams::Soft => owner == shard,
                    Seams::Overlapping => {
                        owner == shard || owner < shard && alpha == u8::MAX && is_beside()
                    }
                };
                let color = [red, green, blue, if is_own { alpha } else { 0 }];
                data[((corner.y + at.y) * width + corner.x + at.x) as usize] =
                    if is_outside && self.is_glyph { [0; 4] } else { color };
            }
        }
        let mut image =
            Image { data: Some(data.into_flattened()), sampler: self.sampler.clone(), ..default() };
        image.texture_descriptor.size.width = width;
        image.texture_descriptor.size.height = height;
        let place = |(corner, part): (UVec2, URect)| {
            let [min, max] = [part.min, part.max].map(|at| at.as_vec2() / self.size.as_vec2());
            (URect { min: corner + 1, max: corner + 1 + part.size() }.as_rect(), Rect { min, max })
        };
        Some(Atlas {
            image: LazyAsset::new(image),
            places: corners.into_iter().zip(boxes).map(place).collect(),
        })
    }
}

/// In rows, from the top left.
pub(crate) fn pixels(size: UVec2) -> impl Iterator<Item = UVec2> {
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| UVec2::new(x, y)))
}
