//! Reads a picture's pixels.

use core::hash::{BuildHasher, Hasher};
use std::sync::LazyLock;

use bevy::{
    ecs::change_detection::Tick,
    image::{ImageFilterMode, ImageSampler, TextureFormatPixelInfo},
    platform::hash::FixedHasher,
    prelude::*,
};
use bevy_rubble_core::internal::{Picture, readable_bytes};

use super::cache::Origin;

/// The most pixels along an image's side: what every device can hold.
pub(super) const MAX_SIDE: u32 = 2048;

const UNREADABLE: &str = "A victim is cut into rectangles, not shards, since its image's pixels cannot be \
    read. It must be uncompressed, kept in the main world, not a render target, and have data for every pixel.";

/// A picture's pixels as they are shown, in sRGB, in rows from the top left.
#[derive(Clone)]
pub(crate) struct Pixels {
    pub size: UVec2,
    pub colors: Vec<[u8; 4]>,
    pub sampler: ImageSampler,
    /// How many mipmap levels its image has.
    pub levels: u32,
    /// Whether filtering mixes its border with clear black, as in a font's atlas. Otherwise the
    /// border goes on outward.
    pub is_glyph: bool,
}

impl Pixels {
    /// The size that they will have.
    pub fn size_of(whole: &Picture, source: &Image) -> UVec2 {
        let corners = whole.corners(source.size_f32());
        (corners.zw() - corners.xy())
            .abs()
            .round()
            .as_uvec2()
            .clamp(UVec2::ONE, UVec2::splat(MAX_SIDE))
    }

    pub fn read(whole: &Picture, source: &Image) -> Result<Self, &'static str> {
        let bytes = readable_bytes(source).ok_or(UNREADABLE)?;
        // The second corner comes before the first on an axis that is flipped.
        let corners = whole.corners(source.size_f32());
        let across = corners.zw() - corners.xy();
        let size = Self::size_of(whole, source);
        let from = |axis: usize, at: u32| {
            let pixel = corners[axis] + across[axis] * (at as f32 + 0.5) / size[axis] as f32;
            (pixel as u32).min(source.size()[axis] - 1)
        };
        let columns: Vec<_> = (0..size.x).map(|x| from(0, x)).collect();
        let is_plain =
            source.texture_descriptor.format == Image::default().texture_descriptor.format;

        let mut colors = Vec::with_capacity(size.element_product() as usize);
        for y in (0..size.y).map(|y| from(1, y)) {
            if is_plain {
                let row = &bytes.as_chunks().0[y as usize * source.width() as usize..];
                colors.extend(columns.iter().map(|&x| row[x as usize]));
                continue;
            }
            for &x in &columns {
                let color = source.get_color_at(x, y).map_err(|_| UNREADABLE)?;
                colors.push(color.to_srgba().to_u8_array());
            }
        }
        let levels = source.texture_descriptor.mip_level_count.max(1);
        Ok(Self { size, colors, sampler: source.sampler.clone(), levels, is_glyph: false })
    }

    /// Whether it is shown without smoothing, in a game that `is_pixel_art` or not.
    pub fn is_sharp(&self, is_pixel_art: bool) -> bool {
        match &self.sampler {
            ImageSampler::Descriptor(own) => own.mag_filter == ImageFilterMode::Nearest,
            ImageSampler::Default => is_pixel_art,
        }
    }

    /// The place among the `colors` of a `pixel`, or of the nearest if that is outside.
    #[inline]
    pub fn index_near(&self, pixel: IVec2) -> usize {
        let inside = pixel.max(IVec2::ZERO).as_uvec2().min(self.size - 1);
        (inside.y * self.size.x + inside.x) as usize
    }
}

/// What the cache knows a picture by. `changed` is when any image last changed.
pub(super) fn origin<'a>(
    whole: &'a Picture,
    source: &'a Image,
    changed: Tick,
) -> Origin<impl Fn() -> u64 + 'a> {
    let digest = move || {
        let mut hasher = FixedHasher.build_hasher();
        let pixel_size = source.texture_descriptor.format.pixel_size().unwrap_or(0);
        if let Some(bytes) = readable_bytes(source) {
            let corners = whole.corners(source.size_f32());
            let cell = Rect::from_corners(corners.xy(), corners.zw());
            let min = cell.min.as_uvec2().min(source.size() - 1).as_usizevec2();
            let max = cell.max.ceil().as_uvec2().min(source.size()).as_usizevec2().max(min + 1);
            for row in bytes.chunks(source.width() as usize * pixel_size).take(max.y).skip(min.y) {
                hasher.write(&row[min.x * pixel_size..max.x * pixel_size]);
            }
        }
        hasher.finish()
    };
    Origin { assets: vec![whole.image.id().untyped()], changed, digest }
}

/// The steps of light from black to white that have an sRGB byte ready. Each is under half of the
/// darkest byte.
const LIGHT_STEPS: u16 = 8191;

/// Tables between sRGB bytes and light, in place of a power for each.
pub(super) struct Gamma {
    to_light: [f32; 256],
    to_byte: Vec<u8>,
}

pub(super) static GAMMA: LazyLock<Gamma> = LazyLock::new(|| {
    let byte =
        |step| Srgba::gamma_function_inverse(f32::from(step) / f32::from(LIGHT_STEPS)) * 255.;
    Gamma {
        to_light: core::array::from_fn(|byte| Srgba::gamma_function(byte as f32 / 255.)),
        to_byte: (0..=LIGHT_STEPS).map(|step| byte(step).round() as u8).collect(),
    }
});

impl Gamma {
    #[inline]
    pub fn light(&self, [red, green, blue, alpha]: [u8; 4]) -> Vec4 {
        let light = |byte: u8| self.to_light[usize::from(byte)];
        Vec4::new(light(red), light(green), light(blue), f32::from(alpha) / 255.)
    }

    #[inline]
    pub fn color(&self, light: Vec4) -> [u8; 4] {
        let byte =
            |light: f32| self.to_byte[(light.min(1.) * f32::from(LIGHT_STEPS) + 0.5) as usize];
        [byte(light.x), byte(light.y), byte(light.z), (light.w * 255.).round() as u8]
    }
}

/// In rows, from the top left.
pub(crate) fn pixels(size: UVec2) -> impl Iterator<Item = UVec2> {
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| UVec2::new(x, y)))
}
