//! Where a pattern puts the middles of pieces.

use bevy::{math::DVec3, prelude::*};
use rand::{Rng, RngExt};

use super::sites::{choose_sites, nearest};

/// How much a longest side is shortened while splinters are cut.
const SQUASH: f64 = 0.2;
/// The shares of the way to the furthest point at which an impact's first and last rings of sites
/// are.
const RINGS: [f64; 2] = [0.05, 0.62];

/// How one part is cut. Its points are in the frame of that part's art.
#[derive(Clone, Debug, Default, Reflect)]
#[reflect(Clone, Default, no_auto_register)]
#[type_path = "bevy_goblyn_blast"]
pub enum Pattern {
    #[default]
    Even,
    Splinters,
    /// From this point.
    Impact(Vec3),
    /// In two, by the plane with this normal and offset.
    Slice(Vec3, f32),
}

/// The map from the frame of some art to the one that it is cut in.
#[derive(Clone, Copy)]
pub struct Fit {
    pub middle: DVec3,
    /// Its z is 0 if the art is flat.
    pub scale: DVec3,
}

impl Fit {
    pub fn apply(self, point: Vec3) -> DVec3 {
        (point.as_dvec3() - self.middle) * self.scale
    }

    /// One over the scale, or 0 where that is.
    fn inverse_scale(self) -> DVec3 {
        self.scale.map(|scale| if scale == 0. { 0. } else { scale.recip() })
    }

    pub fn undo(self, point: DVec3) -> Vec3 {
        (point * self.inverse_scale() + self.middle).as_vec3()
    }
}

impl Pattern {
    /// What tells it apart in a cache, unless it is for one hit only.
    pub fn key(&self) -> Option<u8> {
        match self {
            Self::Even => Some(0),
            Self::Splinters => Some(1),
            Self::Impact(_) | Self::Slice(..) => None,
        }
    }

    /// What art with these `sides` is scaled by while it is cut. Cells that are round then come out
    /// long.
    pub fn squash(&self, sides: DVec3) -> DVec3 {
        let mut squash = DVec3::ONE;
        if matches!(self, Self::Splinters) {
            // Of two as long, y.
            squash[(sides * DVec3::new(1., 1.001, 1.)).max_position()] = SQUASH;
        }
        squash
    }

    /// Up to `count` distinct sites, for a body that has these `samples`, which are in random
    /// order.
    pub fn sites(
        &self,
        samples: &[DVec3],
        count: usize,
        fit: Fit,
        rng: &mut impl Rng,
    ) -> Vec<DVec3> {
        match *self {
            Self::Impact(hit) if count > 1 => web(samples, count, fit.apply(hit), rng),
            Self::Slice(normal, offset) => {
                let offset = f64::from(offset) - normal.as_dvec3().dot(fit.middle);
                let (normal, length) =
                    (normal.as_dvec3() * fit.inverse_scale()).normalize_and_length();
                // A plane that is this far off misses, as it would further still.
                let offset = if length > 0. { (offset / length).clamp(-4., 4.) } else { 4. };
                vec![normal * (offset - 0.25), normal * (offset + 0.25)]
            }
            _ => choose_sites(samples, count),
        }
    }
}

/// Sites on spokes from a `hit`, in rings that get further apart. Those of a ring are equally far
/// from it, so the cracks between them run through it.
fn web(samples: &[DVec3], count: usize, hit: DVec3, rng: &mut impl Rng) -> Vec<DVec3> {
    let min = samples.iter().copied().fold(DVec3::MAX, DVec3::min);
    let max = samples.iter().copied().fold(DVec3::MIN, DVec3::max);
    // In a pane, that is halfway through.
    let inset = ((max - min) / 2.).min(DVec3::splat(0.02 * (max - min).max_element()));
    let hit = hit.max(min + inset).min(max - inset);
    let (ways, distances): (Vec<_>, Vec<_>) =
        samples.iter().map(|sample| (sample - hit).normalize_and_length()).unzip();
    let furthest = distances.iter().copied().fold(1e-6, f64::max);
    // Only a hit that is clear of the body moves the rings out.
    let nearest_point = distances.iter().copied().fold(furthest, f64::min);
    let clearance = if nearest_point > 0.15 * furthest { 0.9 * nearest_point } else { 0. };

    let rings = (count as f64 / 2.7).sqrt().round().max(2.);
    let radius = |ring: f64| {
        let growth = ops::powf((RINGS[1] / RINGS[0]) as f32, (ring / (rings - 1.)) as f32);
        clearance + (furthest - clearance) * RINGS[0] * f64::from(growth)
    };
    let mut sites = Vec::new();
    let mut wanted = count.div_ceil(rings as usize);
    // Spokes toward a near edge have fewer rings, so more are tried until there are enough sites.
    for _ in 0..3 {
        let spokes = choose_sites(&ways, wanted);
        let mut lengths = vec![0f64; spokes.len()];
        for (&way, &distance) in ways.iter().zip(&distances) {
            let length = &mut lengths[nearest(&spokes, way)];
            *length = length.max(distance);
        }
        sites.clear();
        for ring in 0..rings as u32 {
            let radius = radius(ring.into());
            let long_enough =
                spokes.iter().zip(&lengths).filter(|&(_, &length)| ring == 0 || radius < length);
            sites.extend(
                long_enough
                    .map(|(&way, _)| hit + way * radius * (0.96 + 0.08 * rng.random::<f64>())),
            );
        }
        if sites.len() >= count || sites.is_empty() {
            break;
        }
        wanted = (wanted * count).div_ceil(sites.len()).min(count);
    }
    sites.truncate(count);
    sites
}
