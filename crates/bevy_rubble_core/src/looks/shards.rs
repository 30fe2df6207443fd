//! Irregular shards. A sprite can only show a rectangle, so each picture's shards are painted once into
//! an atlas, with everything around each one clear. Sprites and batches then draw them as any other cell.

use bevy::{
    ecs::message::MessageCursor, math::U16Vec4, platform::collections::HashMap, prelude::*,
};

use super::piece::Piece;
use crate::determinism::rng::scramble;

/// The most pixels along an atlas's side: what every device can hold.
const MAX_SIDE: u32 = 2048;
/// With more pixels than this in its atlases, the cache starts again. Pieces keep theirs alive.
const MAX_CACHED_PIXELS: u32 = 1 << 24;
/// How far a shard's seed may be from its cell's middle, in cells.
const WANDER: f32 = 0.42;

/// Where one shard is.
#[derive(Clone)]
pub(super) struct Shard {
    pub image: Handle<Image>,
    /// In that image, in pixels.
    pub cell: Rect,
    /// In the whole picture, from 0 to 1.
    pub part: Rect,
}

/// The shards of each picture and grid, or why it has none.
#[derive(Resource, Default)]
pub struct ShardCache {
    known: HashMap<(AssetId<Image>, U16Vec4, UVec2), Result<Vec<Shard>, &'static str>>,
    pixels: u32,
}

impl ShardCache {
    pub(super) fn get(
        &mut self,
        whole: &Piece,
        grid: UVec2,
        cell: UVec2,
        images: &mut Assets<Image>,
    ) -> Result<Shard, &'static str> {
        if self.pixels > MAX_CACHED_PIXELS {
            *self = default();
        }
        let shards = self
            .known
            .entry((whole.detail.image.id(), whole.detail.cell, grid))
            .or_insert_with(|| {
                let (atlas, places) =
                    paint(whole, images.get(&whole.detail.image).ok_or(UNREADABLE)?, grid)?;
                self.pixels += atlas.size().element_product();
                let image = images.add(atlas);
                Ok(places
                    .into_iter()
                    .map(|(cell, part)| Shard { image: image.clone(), cell, part })
                    .collect())
            });
        Ok(shards.as_ref().map_err(|cause| *cause)?[(cell.y * grid.x + cell.x) as usize].clone())
    }
}

pub(super) fn forget_changed_art(
    mut cache: ResMut<ShardCache>,
    events: Option<Res<Messages<AssetEvent<Image>>>>,
    mut cursor: Local<MessageCursor<AssetEvent<Image>>>,
) {
    let Some(events) = events else { return };
    for event in cursor.read(&events) {
        if let AssetEvent::Modified { id } | AssetEvent::Removed { id } = *event {
            cache.known.retain(|&(source, ..), _| source != id);
        }
    }
}

const UNREADABLE: &str = "A victim is cut into rectangles, not `shards`, since its image's pixels cannot be \
    read. It must be uncompressed, and kept in the main world.";
const UNFIT: &str = "A victim is cut into rectangles, not `shards`, since its picture is too large (about \
    1,000 pixels across), or has under 2 pixels across for each cell of its `grid`.";

/// The atlas, and each shard's place in it and in the picture.
fn paint(
    whole: &Piece,
    source: &Image,
    grid: UVec2,
) -> Result<(Image, Vec<(Rect, Rect)>), &'static str> {
    // The second corner comes before the first on an axis that is flipped.
    let corners = whole.corners(source.size_f32());
    let (first, across) = (corners.xy(), corners.zw() - corners.xy());
    let size = across.abs().round().as_uvec2();
    if size.max_element() > MAX_SIDE || (size / 2).cmplt(grid).any() {
        return Err(UNFIT);
    }
    let owners: Vec<_> =
        pixels(size).map(|pixel| owner((pixel.as_vec2() + 0.5) / size.as_vec2(), grid)).collect();
    let mut boxes = vec![URect { min: size, max: UVec2::ZERO }; grid.element_product() as usize];
    for (pixel, &owner) in pixels(size).zip(&owners) {
        boxes[owner] = boxes[owner].union(URect { min: pixel, max: pixel + 1 });
    }
    boxes.iter_mut().for_each(|it| it.min = it.min.min(it.max));

    // A clear pixel all round each shard keeps filtering from mixing in its neighbour.
    let slot = boxes.iter().fold(UVec2::ZERO, |most, it| most.max(it.size())) + 2;
    let sides = slot * grid;
    if sides.max_element() > MAX_SIDE {
        return Err(UNFIT);
    }
    let mut data = Vec::with_capacity(4 * sides.element_product() as usize);
    for at in pixels(sides) {
        let shard = (at.y / slot.y * grid.x + at.x / slot.x) as usize;
        let pixel = (boxes[shard].min + at % slot).as_ivec2() - 1;
        let inside = pixel.clamp(IVec2::ZERO, size.as_ivec2() - 1).as_uvec2();
        let from = (first + across * (inside.as_vec2() + 0.5) / size.as_vec2())
            .as_uvec2()
            .min(source.size() - 1);
        let color = source.get_color_at(from.x, from.y).map_err(|_| UNREADABLE)?.to_srgba();
        let is_own =
            pixel == inside.as_ivec2() && owners[(inside.y * size.x + inside.x) as usize] == shard;
        data.extend((if is_own { color } else { color.with_alpha(0.) }).to_u8_array());
    }
    let mut atlas = Image { data: Some(data), sampler: source.sampler.clone(), ..default() };
    (atlas.texture_descriptor.size.width, atlas.texture_descriptor.size.height) = sides.into();

    let place = |(cell, part): (UVec2, URect)| {
        let corner = cell * slot + 1;
        let [min, max] = [part.min, part.max].map(|at| at.as_vec2() / size.as_vec2());
        (URect { min: corner, max: corner + part.size() }.as_rect(), Rect { min, max })
    };
    Ok((atlas, pixels(grid).zip(boxes).map(place).collect()))
}

/// In rows, from the top left.
fn pixels(size: UVec2) -> impl Iterator<Item = UVec2> {
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| UVec2::new(x, y)))
}

/// The shard that a point of the picture (0 to 1) is in: the one whose seed is nearest.
fn owner(point: Vec2, grid: UVec2) -> usize {
    let at = point * grid.as_vec2();
    let near = pixels(UVec2::splat(3))
        .map(|step| (at.as_uvec2() + step).saturating_sub(UVec2::ONE).min(grid - 1));
    let seeds = near.map(|cell| {
        let index = cell.y * grid.x + cell.x;
        let bits = scramble(index.into());
        let wander =
            Vec2::new(f32::from(bits as u16), f32::from((bits >> 16) as u16)) / 32_768. - 1.;
        (index as usize, at.distance_squared(cell.as_vec2() + 0.5 + WANDER * wander))
    });
    seeds.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(index, _)| index)
}
