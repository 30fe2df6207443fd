//! The shapes of the built-in stones.

use core::f32::consts::TAU;

use bevy::prelude::*;
use rand::RngExt;

use crate::law::random::seeded;

/// A ball of radius about 1 with slices cut off. Each slice is a normal and a distance.
pub(super) struct Stone {
    outline: Vec<(Vec2, f32)>,
    facets: Vec<(Vec3, f32)>,
    color: Srgba,
}

impl Stone {
    pub fn new(index: u32) -> Self {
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

    /// Its colour `at` a point from -1 to 1, in a picture that is `pixels` across.
    pub fn color(&self, at: Vec2, pixels: u32) -> Srgba {
        let depth = |(normal, reach): &(Vec2, f32)| reach - normal.dot(at);
        let inside = self.outline.iter().map(depth).fold(0.98 - at.length(), f32::min);
        // The lowest plane over this point is the facet in sight. Weights soften its creases.
        let weighted = |&(normal, reach): &(Vec3, f32)| {
            normal * ops::exp(-40. * (reach - normal.xy().dot(at)) / normal.z + 20.)
        };
        let normal = self.facets.iter().map(weighted).sum::<Vec3>().normalize_or(Vec3::Z);
        let light = 0.42 + 0.78 * normal.dot(Vec3::new(-0.48, -0.6, 0.64)).max(0.);
        let rim = 0.45 + 0.55 * (inside * 30. - 1.).clamp(0., 1.);
        let coverage = (inside * pixels as f32 / 3.).clamp(0., 1.);
        (self.color * (light * rim)).with_alpha(coverage)
    }
}
