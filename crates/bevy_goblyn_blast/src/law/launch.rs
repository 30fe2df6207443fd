//! How chunks start.

use bevy::prelude::*;
use bevy_rubble_core::internal::geometry::random_direction;
use rand::{Rng, RngExt};

use super::space::BlastSpace;

/// The numbers of a blast that decide how it launches things.
pub(crate) struct LaunchLaw {
    pub space: BlastSpace,
    pub source: Vec3,
    pub radius: f32,
    pub speed: f32,
    pub angle_scale: Option<f32>,
    pub min_angle: f32,
}

impl LaunchLaw {
    /// The ground-frame velocity of something at `point` in the world.
    pub fn velocity_at(&self, point: Vec3, rng: &mut impl Rng) -> Vec3 {
        let offset = self.space.to_ground(point - self.source);
        if self.space.is_weightless() {
            let any_way = || random_direction(self.space.is_flat(), rng);
            return self.speed * offset.try_normalize().unwrap_or_else(any_way);
        }
        let angle_scale = self.angle_scale.unwrap_or(self.radius / (90. - self.min_angle));
        fountain_velocity(offset.xy(), self.speed, angle_scale, self.min_angle)
    }

    /// Whether a victim's chunks should fly all round. In weightless space a blast at its middle,
    /// to within rounding, pushes it no one way.
    pub fn bursts_all_round(&self, middle: Vec3, victim_radius: f32) -> bool {
        let near = 1e-6 * middle.abs().max_element() + 1e-2 * victim_radius;
        self.space.is_weightless() && self.space.distance(middle, self.source) <= near
    }

    /// The jitter of chunks whose victim sets none.
    pub fn default_jitter(&self) -> f32 {
        self.speed / 5.
    }
}

/// The launch velocity at ground `offset` from the source: straight up in the middle, and a
/// degree flatter for each `angle_scale` of distance, down to `min_angle`.
fn fountain_velocity(offset: Vec2, speed: f32, angle_scale: f32, min_angle: f32) -> Vec3 {
    let Some(direction) = offset.try_normalize() else {
        return Vec3::Z * speed;
    };
    let angle = (90. - offset.length() / angle_scale).max(min_angle);
    let (sin, cos) = ops::sin_cos(angle.to_radians());
    (direction * cos).extend(sin) * speed
}

/// An offset that is uniform within `jitter` on each axis.
#[inline]
pub(crate) fn scatter(jitter: f32, rng: &mut impl Rng) -> Vec3 {
    (Vec3::new(rng.random(), rng.random(), rng.random()) * 2. - 1.) * jitter
}

/// `velocity`, kept within `space`, and turned upward if it would start into the ground.
#[inline]
pub(crate) fn start_velocity(velocity: Vec3, height: f32, space: BlastSpace) -> Vec3 {
    match space {
        BlastSpace::Weightless2d => velocity.with_z(0.),
        BlastSpace::Weightless3d => velocity,
        _ if height > 0. => velocity,
        _ => velocity.with_z(velocity.z.abs()),
    }
}

/// The radius of chunks whose victim sets none. `cell` is the size of a grid's cell, if it has one.
pub(crate) fn default_chunk_radius(
    cell: Option<Vec2>,
    victim_radius: f32,
    chunks: u32,
    speed: f32,
) -> f32 {
    match cell {
        Some(size) => size.abs().element_sum() / 4.,
        // Together the chunks cover about the victim's area.
        None if victim_radius > 0. => victim_radius / (chunks.max(2) as f32).sqrt(),
        None => speed / 100.,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_blast_with_no_radius_has_no_slope_to_divide_by() {
        assert_eq!(fountain_velocity(Vec2::ZERO, 5., 0., 10.), Vec3::Z * 5.);
        assert!(fountain_velocity(Vec2::X, 5., 0., 0.).abs_diff_eq(Vec3::X * 5., 1e-6));
        assert!(fountain_velocity(Vec2::X, 5., f32::NAN, 90.).abs_diff_eq(Vec3::Z * 5., 1e-6));
    }
}
