//! Paints a picture's shards. A sprite can only show a rectangle, so they are painted once
//! into an atlas, with everything around each one clear. Sprites and batches then draw them as any
//! other cell.

use core::ops::DerefMut;

use bevy::{image::ImageSampler, prelude::*};
use bevy_rubble_core::internal::Picture;

use super::{
    cache::LazyAsset,
    pixels::{GAMMA, MAX_SIDE, Pixels, pixels},
};

/// The most mipmap levels. Each doubles the room that is needed around a shard.
const MAX_LEVELS: u32 = 5;

/// A picture's shards.
pub(crate) struct Atlas {
    image: LazyAsset<Image>,
    places: Vec<Place>,
    /// Of the picture, in pixels.
    size: UVec2,
}

struct Place {
    /// In the atlas, in pixels.
    cell: Rect,
    /// Of the picture, from 0 to 1.
    part: Rect,
}

/// How shards meet.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Seams {
    /// Each is cropped to its own pixels.
    Cropped,
    /// Each has room for filtering to soften its edge, but not at the picture's own border.
    Soft,
    /// As well, one of two neighbours reaches a pixel into the other, so that filtering leaves no
    /// crack between them.
    Overlapping,
}

impl Atlas {
    /// Paints `count` shards, given the one that each pixel is in. `None` if they would not fit.
    pub fn paint(picture: &Pixels, owners: &[u32], count: usize, seams: Seams) -> Option<Self> {
        let boxes = boxes(picture.size, owners, count);
        let layout = (1..=picture.levels.min(MAX_LEVELS))
            .rev()
            .find_map(|levels| Layout::new(&boxes, picture.size, seams, levels))?;

        let mut data = layout.paint_level(0, picture, owners, seams);
        let mut smaller: Option<(Pixels, Vec<u32>)> = None;
        for level in 1..layout.levels {
            let (picture, owners) = match &smaller {
                Some((picture, owners)) => halved(picture, owners),
                None => halved(picture, owners),
            };
            data.extend(layout.paint_level(level, &picture, &owners, seams));
            smaller = Some((picture, owners));
        }
        let mut image = image_of(data, layout.size, &picture.sampler);
        image.texture_descriptor.mip_level_count = layout.levels;

        let place = |slot: &Slot| {
            let min = slot.corner + layout.border();
            let size = picture.size.as_vec2();
            Place {
                cell: URect { min, max: min + slot.part.size() }.as_rect(),
                part: Rect {
                    min: slot.part.min.as_vec2() / size,
                    max: slot.part.max.as_vec2() / size,
                },
            }
        };
        Some(Self {
            image: LazyAsset::new(image),
            places: layout.slots.iter().map(place).collect(),
            size: picture.size,
        })
    }

    /// The picture, without the shards that are `gone`.
    pub fn without(&self, gone: &[bool], images: &Assets<Image>) -> Option<Image> {
        self.image.read(images, |atlas| {
            let from = atlas.data.as_deref().unwrap_or_default().as_chunks::<4>().0;
            let mut colors = vec![[0; 4]; self.size.element_product() as usize];
            for (Place { cell, part }, &is_gone) in self.places.iter().zip(gone) {
                let corner = (part.min * self.size.as_vec2()).round().as_uvec2();
                for pixel in pixels(cell.size().as_uvec2()) {
                    let source = cell.min.as_uvec2() + pixel;
                    let [red, green, blue, alpha] =
                        from[(source.y * atlas.width() + source.x) as usize];
                    let color = &mut colors
                        [((corner.y + pixel.y) * self.size.x + corner.x + pixel.x) as usize];
                    *color = [red, green, blue, color[3].max(if is_gone { 0 } else { alpha })];
                }
            }
            image_of(colors, self.size, &atlas.sampler)
        })
    }

    /// A shard's part of the whole picture, and its own picture.
    pub fn shard(
        &self,
        index: usize,
        images: &mut impl DerefMut<Target = Assets<Image>>,
    ) -> Option<(Rect, Picture)> {
        let &Place { cell, part } = self.places.get(index)?;
        Some((part, Picture::new(self.image.handle(images), Some(cell))))
    }
}

/// The box around each shard's pixels.
fn boxes(size: UVec2, owners: &[u32], count: usize) -> Vec<URect> {
    let mut boxes = vec![URect { min: size, max: UVec2::ZERO }; count];
    for (y, row) in (0..).zip(owners.chunks(size.x as usize)) {
        let mut x = 0;
        for run in row.chunk_by(|a, b| a == b) {
            let end = x + run.len() as u32;
            if let Some(own) = boxes.get_mut(run[0] as usize) {
                *own = own.union(URect { min: UVec2::new(x, y), max: UVec2::new(end, y + 1) });
            }
            x = end;
        }
    }
    boxes
}

/// One shard's room in the atlas, in pixels.
struct Slot {
    /// What it shows of the picture.
    part: URect,
    /// With the border.
    corner: UVec2,
    size: UVec2,
}

/// Slots on shelves. All their corners lie on whole pixels of the smallest level.
struct Layout {
    slots: Vec<Slot>,
    size: UVec2,
    levels: u32,
}

impl Layout {
    fn new(boxes: &[URect], picture: UVec2, seams: Seams, levels: u32) -> Option<Self> {
        let texel = 1 << (levels - 1);
        let room = if seams == Seams::Cropped { 0 } else { 2 * texel };
        let slot = |own: &URect| {
            let min = own.min.min(own.max).saturating_sub(UVec2::splat(room)) / texel * texel;
            let part = URect { min, max: (own.max + room).min(picture) };
            let size = part.size().map(|side| side.next_multiple_of(texel)) + 2 * texel;
            Slot { part, corner: UVec2::ZERO, size }
        };
        let mut slots: Vec<_> = boxes.iter().map(slot).collect();

        let area =
            slots.iter().map(|slot| slot.size.element_product()).fold(0, u32::saturating_add);
        let widest = slots.iter().map(|slot| slot.size.x).max()?;
        let width = (area.isqrt() * 9 / 8).max(widest).min(MAX_SIDE).next_multiple_of(texel);
        let mut next = UVec2::ZERO;
        let mut height = 0;
        for slot in &mut slots {
            if next.x + slot.size.x > width {
                next = UVec2::new(0, height);
            }
            slot.corner = next;
            next.x += slot.size.x;
            height = height.max(next.y + slot.size.y);
        }
        (widest <= width && height <= MAX_SIDE).then_some(Self {
            slots,
            size: UVec2::new(width, height),
            levels,
        })
    }

    /// The clear pixels all round each shard, which keep filtering from mixing in its neighbour.
    fn border(&self) -> u32 {
        1 << (self.levels - 1)
    }

    /// One mipmap `level`, from the `picture` and the `owners` at that level.
    fn paint_level(
        &self,
        level: u32,
        picture: &Pixels,
        owners: &[u32],
        seams: Seams,
    ) -> Vec<[u8; 4]> {
        let size = self.size >> level;
        let mut data = vec![[0; 4]; size.element_product() as usize];
        for (shard, slot) in (0..).zip(&self.slots) {
            let first = (slot.part.min.as_ivec2() - self.border() as i32) >> level;
            let corner = slot.corner >> level;
            for y in 0..slot.size.y >> level {
                let start = ((corner.y + y) * size.x + corner.x) as usize;
                for (x, color) in (0..).zip(&mut data[start..][..(slot.size.x >> level) as usize]) {
                    *color =
                        shard_color(picture, owners, shard, first + IVec2::new(x, y as i32), seams);
                }
            }
        }
        data
    }
}

/// What one `shard` shows at a `pixel` of the picture.
#[inline]
fn shard_color(
    picture: &Pixels,
    owners: &[u32],
    shard: u32,
    pixel: IVec2,
    seams: Seams,
) -> [u8; 4] {
    let is_outside = pixel.as_uvec2().cmpge(picture.size).any();
    if is_outside && picture.is_glyph {
        return [0; 4];
    }
    let index = picture.index_near(pixel);
    let owner = owners[index];
    let [red, green, blue, alpha] = picture.colors[index];
    let is_beside = || {
        (-1..=1).any(|down| {
            let left = picture.index_near(pixel + IVec2::new(-1, down));
            let right = picture.index_near(pixel + IVec2::new(1, down));
            owners[left..=right].contains(&shard)
        })
    };
    let is_own = match seams {
        Seams::Cropped => owner == shard && !is_outside,
        Seams::Soft => owner == shard,
        Seams::Overlapping => owner == shard || owner < shard && alpha == u8::MAX && is_beside(),
    };
    [red, green, blue, if is_own { alpha } else { 0 }]
}

/// The next mipmap level of a `picture`, and of its pixels' `owners`.
fn halved(picture: &Pixels, owners: &[u32]) -> (Pixels, Vec<u32>) {
    let gamma = &*GAMMA;
    let size = (picture.size + 1) / 2;
    let merged = |pixel: UVec2| {
        let four = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE]
            .map(|step| picture.index_near(2 * pixel.as_ivec2() + step));
        let light: Vec4 = four.iter().map(|&index| gamma.light(picture.colors[index])).sum();
        (gamma.color(light / 4.), four.iter().map(|&index| owners[index]).fold(u32::MAX, u32::min))
    };
    let (colors, owners) = pixels(size).map(merged).unzip();
    (Pixels { size, colors, sampler: picture.sampler.clone(), ..*picture }, owners)
}

/// An image of sRGB `colors`, whose first level is `size` pixels. Smaller levels may follow it.
fn image_of(colors: Vec<[u8; 4]>, size: UVec2, sampler: &ImageSampler) -> Image {
    let mut image =
        Image { data: Some(colors.into_flattened()), sampler: sampler.clone(), ..default() };
    image.texture_descriptor.size.width = size.x;
    image.texture_descriptor.size.height = size.y;
    image
}
