//! The irregular shards of a grid.

use bevy::{ecs::message::MessageCursor, math::U16Vec4, prelude::*};
use bevy_rubble_core::internal::{determinism::scramble, looks::Picture};

use super::{
    cache::{ArtCache, Job, Work, changed_art},
    pixels::{Atlas, Pixels, Seams, pixels},
};

/// The most bytes of atlases that are kept for later breaks. Pieces keep theirs alive.
const MAX_CACHED: usize = 1 << 27;
/// How far a shard's seed may be from its cell's middle, in cells.
const WANDER: f32 = 0.42;

const UNFIT: &str = "A victim is cut into rectangles, not `shards`, since its picture is too large (about \
    1,000 pixels across), or has under 2 pixels across for each cell of its `grid`.";

/// The shards of each picture and grid, or why it has none.
#[derive(Resource)]
pub struct ShardCache(ArtCache<(AssetId<Image>, U16Vec4, UVec2), Result<Atlas, &'static str>>);

impl Default for ShardCache {
    fn default() -> Self {
        Self(ArtCache::new(MAX_CACHED))
    }
}

impl ShardCache {
    /// `None` while the image is loading.
    pub(super) fn job(
        &self,
        whole: &Picture,
        grid: UVec2,
        images: &Assets<Image>,
        ahead: bool,
    ) -> Option<Job<Result<Atlas, &'static str>>> {
        self.0.job(&(whole.image.id(), whole.cell, grid), ahead, || {
            let pixels = Pixels::read(whole, images.get(&whole.image)?);
            let weight = pixels.as_ref().map_or(0, |pixels| 8 * pixels.colors.len());
            Some(Work {
                art: vec![whole.image.id().untyped()],
                weight,
                run: move || by_grid(&pixels?, grid),
            })
        })
    }
}

pub(super) fn forget_changed_art(
    cache: Res<ShardCache>,
    events: Option<Res<Messages<AssetEvent<Image>>>>,
    mut cursor: Local<MessageCursor<AssetEvent<Image>>>,
) {
    cache.0.forget(&changed_art(events.as_deref(), &mut cursor));
}

/// Each cell has a seed near its middle, and its shard is the pixels that are nearest to that.
fn by_grid(picture: &Pixels, grid: UVec2) -> Result<Atlas, &'static str> {
    if (picture.size / 2).cmplt(grid).any() {
        return Err(UNFIT);
    }
    let seed = |(index, cell): (u64, UVec2)| {
        let bits = scramble(index);
        let wander =
            Vec2::new(f32::from(bits as u16), f32::from((bits >> 16) as u16)) / 32_768. - 1.;
        cell.as_vec2() + 0.5 + WANDER * wander
    };
    let seeds: Vec<_> = (0..).zip(pixels(grid)).map(seed).collect();
    let owner = |pixel: UVec2| {
        let at = (pixel.as_vec2() + 0.5) / picture.size.as_vec2() * grid.as_vec2();
        let (low, high) = (at.as_uvec2().saturating_sub(UVec2::ONE), (at.as_uvec2() + 2).min(grid));
        let mut nearest = (f32::MAX, 0);
        for y in low.y..high.y {
            for index in y * grid.x + low.x..y * grid.x + high.x {
                let distance = at.distance_squared(seeds[index as usize]);
                nearest = if distance < nearest.0 { (distance, index) } else { nearest };
            }
        }
        nearest.1
    };
    picture
        .paint(&pixels(picture.size).map(owner).collect::<Vec<_>>(), seeds.len(), Seams::Cropped)
        .ok_or(UNFIT)
}
