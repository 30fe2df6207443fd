//! A terrain of hills.

use bevy::prelude::*;
use bevy_rubble_core::{
    InvalidSetting,
    internal::{ANY_SIGN, MAX_MAGNITUDE, check, check_number, check_vector},
};

use super::tiles::hash;

/// The most samples that a terrain may have: 4,097 by 4,097.
const MAX_SAMPLES: u64 = 4097 * 4097;

/// Hills that chunks bounce off and lie on, in 3D with y up. Insert it, and it is in use.
///
/// Beyond its area there is no ground. To change it, insert another. It follows
/// [`ShiftOrigin`](crate::ShiftOrigin), and is saved like any reflected resource.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_goblyn_blast::prelude::*;
/// let area = Rect::new(-40., -40., 40., 40.);
/// let hills = HeightTerrain::from_fn(area, UVec2::splat(161), |xz| (xz.x / 5.).sin() * (xz.y / 7.).cos());
/// assert_eq!(hills.height_at(Vec2::ZERO), Some(0.));
/// App::new().insert_resource(hills);
/// ```
#[derive(Resource, Clone, Debug, Default, Reflect)]
#[reflect(Resource, Clone, Default)]
#[type_path = "bevy_goblyn_blast"]
pub struct HeightTerrain {
    /// Where the first sample would be at height 0.
    pub(crate) origin: Vec3,
    /// From one sample to the next, in x and z.
    pub(crate) spacing: Vec2,
    pub(crate) samples: UVec2,
    /// In rows along x.
    heights: Vec<f32>,
    pub(crate) lowest: f32,
    pub(crate) highest: f32,
    /// Tells these hills from others.
    pub(crate) hash: u64,
}

impl HeightTerrain {
    /// Takes the world y from `height` at evenly spaced points of `area`, whose x and y are the
    /// world's x and z. `samples` counts them on each axis, both ends included: at least 2, and at
    /// most 4,097 by 4,097 in all. Between them the ground is interpolated.
    pub fn from_fn(area: Rect, samples: UVec2, mut height: impl FnMut(Vec2) -> f32) -> Self {
        let spacing = area.size() / (samples.as_vec2() - 1.);
        let mut terrain =
            Self { origin: Vec3::new(area.min.x, 0., area.min.y), spacing, samples, ..default() };
        if terrain.validate().is_ok() {
            let points = (0..samples.y).flat_map(|z| (0..samples.x).map(move |x| UVec2::new(x, z)));
            terrain.heights =
                points.map(|point| height(area.min + point.as_vec2() * spacing)).collect();
            // In this order a NaN is at one end or the other, where `validate` finds it.
            let heights = terrain.heights.iter().copied();
            terrain.lowest = heights.clone().min_by(f32::total_cmp).unwrap_or(0.);
            terrain.highest = heights.clone().max_by(f32::total_cmp).unwrap_or(0.);
            let place = [area.min, area.max, spacing].into_iter().flat_map(<[f32; 2]>::from);
            terrain.hash = hash(place.chain(heights).map(f32::to_bits));
        }
        terrain
    }

    /// The ground's y at a world x and z, if that is within the area.
    pub fn height_at(&self, xz: Vec2) -> Option<f32> {
        self.ground_at(xz).map(|(height, _)| height)
    }

    /// Returns the error that the plugin would log for this terrain, before it ignores it.
    pub fn validate(&self) -> Result<(), InvalidSetting> {
        let fits = self.samples.min_element() >= 2
            && self.samples.as_u64vec2().element_product() <= MAX_SAMPLES;
        check(
            fits,
            "samples",
            self.samples,
            format_args!("at least 2 on each axis, and at most {MAX_SAMPLES} in all"),
        )?;
        check_vector("area", self.origin)?;
        let size = self.spacing * (self.samples - 1).as_vec2();
        let has_size =
            self.spacing.min_element() > 0. && size.cmple(Vec2::splat(MAX_MAGNITUDE)).all();
        check(
            has_size,
            "area",
            format_args!("{} by {}", size.x, size.y),
            "above 0 and finite on both axes",
        )?;
        check_number("height", self.lowest, ANY_SIGN)?;
        check_number("height", self.highest, ANY_SIGN)
    }

    pub(crate) fn shift(&mut self, offset: Vec3) {
        self.origin += offset;
    }

    /// The ground's y and its normal.
    pub(crate) fn ground_at(&self, xz: Vec2) -> Option<(f32, Vec3)> {
        let at = (xz - self.origin.xz()) / self.spacing;
        let last = self.samples.as_vec2() - 1.;
        if !(at.cmpge(Vec2::ZERO) & at.cmple(last)).all() {
            return None;
        }
        let cell = at.min(last - 1.).as_uvec2();
        let share = at - cell.as_vec2();
        let width = self.samples.x as usize;
        let pair = |z: u32| self.heights.get(z as usize * width + cell.x as usize..)?.first_chunk();
        let &[a, b] = pair(cell.y)?;
        let &[c, d] = pair(cell.y + 1)?;
        let near = a.lerp(b, share.x);
        let far = c.lerp(d, share.x);
        let slope = Vec2::new((b - a).lerp(d - c, share.y), far - near) / self.spacing;
        Some((
            self.origin.y + near.lerp(far, share.y),
            Vec3::new(-slope.x, 1., -slope.y).normalize_or(Vec3::Y),
        ))
    }
}
