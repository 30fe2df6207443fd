//! What a 3D camera sees of a field: its frustum, out to a range.

use core::f32::consts::PI;

use bevy::prelude::*;

/// The outer share of the range, over which rocks shrink to nothing.
const FRINGE: f32 = 0.3;
/// The share of the picture that rocks cover at the default range, with overlaps counted twice.
const COVER: f32 = 0.3;
/// The shortest default range, in rocks' radii. By its cover alone, a dense field would have room
/// for none.
const LEAST_RADII: f32 = 12.;
/// The most rocks that the default range of a field with a density keeps around a camera.
const MOST_BY_DEFAULT: f32 = 20_000.;

/// Points are measured from the camera, along the world's axes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Clone, Default)]
#[type_path = "bevy_rockfield"]
pub(crate) struct Sight {
    pub rotation: Quat,
    /// What it shows: at a distance of 1, if it has perspective.
    pub area: Rect,
    pub has_perspective: bool,
    /// How far ahead an orthographic camera's picture starts and ends.
    pub near: f32,
    pub far: f32,
    pub range: f32,
}

impl Sight {
    /// The range for a `count` or a `density` of rocks of about this `radius`. It leaves the
    /// picture full but not blocked.
    pub fn default_range(&self, count: Option<u32>, density: f32, radius: f32) -> f32 {
        if !self.has_perspective {
            return 2. * self.area.min.abs().max(self.area.max.abs()).length();
        }
        let range = match count {
            // In a picture of one steradian, rocks that fill a cone cover 3 pi r^2 / range^2 each.
            Some(count) => radius * (3. * PI * count.max(20) as f32 / COVER).sqrt(),
            None => (COVER / (density * PI * radius * radius))
                .max(LEAST_RADII * radius)
                .min(ops::cbrt(MOST_BY_DEFAULT / density) / 2.),
        };
        if range > 0. { range.min(self.far) } else { self.far }
    }

    /// The same, zoomed so that its area has this height.
    pub fn zoomed_to(self, height: f32) -> Self {
        let zoom = height / self.area.height();
        Self { area: Rect { min: self.area.min * zoom, max: self.area.max * zoom }, ..self }
    }

    /// The volume in sight.
    pub fn volume(&self) -> f64 {
        if self.has_perspective {
            // The solid angle of the rectangle from the middle to a corner, with a sign.
            let to = |x: f32, y: f32| ops::atan(x * y / (1. + x * x + y * y).sqrt());
            let min = self.area.min;
            let max = self.area.max;
            let solid_angle =
                to(max.x, max.y) - to(min.x, max.y) - to(max.x, min.y) + to(min.x, min.y);
            let range = f64::from(self.range);
            return f64::from(solid_angle) * (range * range * range) / 3.;
        }
        const SAMPLES: u16 = 16;
        let area =
            self.area.intersect(Rect::from_center_half_size(Vec2::ZERO, Vec2::splat(self.range)));
        let depths = (0..SAMPLES * SAMPLES).map(|index| {
            let share = (Vec2::new((index % SAMPLES).into(), (index / SAMPLES).into()) + 0.5)
                / f32::from(SAMPLES);
            let reach = (self.range * self.range
                - (area.min + area.size() * share).length_squared())
            .max(0.)
            .sqrt();
            f64::from((self.far.min(reach) - self.near.max(-reach)).max(0.))
        });
        area.size().as_dvec2().element_product() * depths.sum::<f64>()
            / f64::from(SAMPLES * SAMPLES)
    }

    pub fn contains(&self, point: Vec3) -> bool {
        let local = self.rotation.inverse() * point;
        let is_framed = match self.has_perspective {
            true => local.z < 0. && self.area.contains(local.xy() / -local.z),
            false => (self.near..=self.far).contains(&-local.z) && self.area.contains(local.xy()),
        };
        is_framed && point.length() < self.range
    }

    /// How much of a rock at `point` is there, whichever way the camera looks. Past the range,
    /// none.
    pub fn presence(&self, point: Vec3) -> f32 {
        let inside = ((1. - point.length() / self.range) / FRINGE).clamp(0., 1.);
        inside * inside * (3. - 2. * inside)
    }
}
