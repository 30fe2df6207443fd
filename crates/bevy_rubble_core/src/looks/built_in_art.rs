//! The default art: faceted stones, painted when first needed.

use core::f32::consts::TAU;

use bevy::{asset::uuid_handle, image::ImageSampler, prelude::*};
use rand::RngExt;

use crate::determinism::rng::seeded;

const ATLAS: Handle<Image> = uuid_handle!("6f0c1a52-7d0e-4b57-9a43-52b1c7e0d9a1");
const STONES: u32 = 8;
/// Pixels along a cell's side.
const CELL: u32 = 80;

/// The atlas, and the cell in it that `variant` picks.
pub(crate) fn stone(
    images: &mut ResMut<Assets<Image>>,
    variant: u32,
) -> Option<(Handle<Image>, Rect)> {
    if !images.contains(&ATLAS) {
        images.insert(&ATLAS, paint_atlas()).ok()?;
    }
    let left = variant % STONES * CELL;
    Some((ATLAS, URect::new(left, 0, left + CELL, CELL).as_rect()))
}

fn paint_atlas() -> Image {
    let stones: Vec<_> = (0..STONES).map(Stone::new).collect();
    let pixels = (0..CELL).flat_map(|y| (0..CELL * STONES).map(move |x| (x, y)));
    let data = pixels.flat_map(|(x, y)| {
        let at = (UVec2::new(x % CELL, y).as_vec2() + 0.5) * (2. / CELL as f32) - 1.;
        stones[(x / CELL) as usize].color(at).to_u8_array()
    });
    let mut image = Image::default();
    image.texture_descriptor.size.width = CELL * STONES;
    image.texture_descriptor.size.height = CELL;
    image.data = Some(data.collect());
    image.sampler = ImageSampler::linear();
    image
}

/// A ball of radius about 1 with slices cut off. Each slice is a normal and a distance.
struct Stone {
    outline: Vec<(Vec2, f32)>,
    facets: Vec<(Vec3, f32)>,
    color: Srgba,
}

impl Stone {
    fn new(index: u32) -> Self {
        let mut rng = seeded(index.into());
        let mut ring = |sides: u32| -> Vec<(Vec2, f32)> {
            let side = |i| (i as f32 + 0.6 * rng.random::<f32>()) * TAU / sides as f32;
            let normals: Vec<_> = (0..sides).map(side).map(Vec2::from_angle).collect();
            normals.into_iter().map(|normal| (normal, rng.random_range(0.72..0.9))).collect()
        };
        let outline = ring(8 + index % 3);
        let tilted = |rise: f32| {
            move |(normal, reach): (Vec2, f32)| (normal.extend(rise).normalize(), reach)
        };
        let facets = (outline.iter().copied().map(tilted(0.55)))
            .chain(ring(5).into_iter().map(tilted(1.7)))
            .chain([(Vec3::Z, 0.78)])
            .collect();
        let color = Srgba::rgb(0.66, 0.6, 0.54).mix(&Srgba::rgb(0.56, 0.58, 0.63), rng.random());
        Self { outline, facets, color }
    }

    fn color(&self, at: Vec2) -> Srgba {
        let depth = |(normal, reach): &(Vec2, f32)| reach - normal.dot(at);
        let inside = self.outline.iter().map(depth).fold(0.98 - at.length(), f32::min);
        // The lowest plane over this point is the facet in sight. Weights soften its creases.
        let weighted = |&(normal, reach): &(Vec3, f32)| {
            normal * ops::exp(-40. * (reach - normal.xy().dot(at)) / normal.z + 20.)
        };
        let normal = self.facets.iter().map(weighted).sum::<Vec3>().normalize_or(Vec3::Z);
        let light = 0.42 + 0.78 * normal.dot(Vec3::new(-0.48, -0.6, 0.64)).max(0.);
        let rim = 0.45 + 0.55 * (inside * 30. - 1.).clamp(0., 1.);
        let coverage = (inside * CELL as f32 / 3.).clamp(0., 1.);
        (self.color * (light * rim)).with_alpha(coverage)
    }
}
