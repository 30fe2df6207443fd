//! How chunks start.

use bevy::{math::FloatPow, prelude::*};
use bevy_rubble_core::internal::random_direction;
use rand::{Rng, RngExt};

use super::space::BlastSpace;

/// Which way a blast sends chunks.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_goblyn_blast::prelude::*;
/// let grenade = Blast::new(Vec3::ZERO, 150.).with_launch(Launch::Radial);
/// let sword = Blast::new(Vec3::ZERO, 60.).with_launch(Launch::Cone { direction: Vec3::X, angle: 35. });
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[cfg_attr(
    feature = "presets",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
#[reflect(Clone, Default)]
#[type_path = "bevy_goblyn_blast"]
#[non_exhaustive]
pub enum Launch {
    /// Straight up at the source, and flatter further out. With no gravity, straight away from the
    /// source.
    #[default]
    Fountain,
    /// Straight away from the source, downward too. A victim at the source bursts all round. From
    /// above, chunks go along the ground, and rise at the blast's `min_angle`.
    Radial,
    /// Reaches only victims within a cone, and sends each chunk in a direction of its own, uniform
    /// within it. From above, the cone lies on the ground, and chunks rise at the blast's
    /// `min_angle`.
    Cone {
        /// The way that it points, in the world. Any length but zero will do. 2D ignores z.
        #[cfg_attr(
            feature = "presets",
            serde(deserialize_with = "bevy_rubble_core::internal::deserialize_vec2_or_vec3")
        )]
        direction: Vec3,
        /// Degrees from that direction to its side, from 0 to 180.
        angle: f32,
    },
}

impl Launch {
    /// Whether it reaches a victim of `radius` at `offset` from the source, if that is near enough.
    pub(crate) fn covers(self, space: BlastSpace, offset: Vec3, radius: f32) -> bool {
        let Self::Cone { direction, angle } = self else { return true };
        let axis = cone_axis(direction, space);
        let offset = space.flatten(offset);
        let off_axis = ops::atan2(axis.cross(offset).length(), axis.dot(offset));
        let distance = offset.length();
        distance <= radius || off_axis <= angle.to_radians() + ops::asin(radius / distance)
    }
}

fn cone_axis(direction: Vec3, space: BlastSpace) -> Vec3 {
    space.flatten(direction).normalize_or(Vec3::X)
}

/// The numbers of a blast that decide how it launches things. Points are in the world, and
/// velocities in the ground frame.
pub(crate) struct LaunchLaw {
    pub space: BlastSpace,
    pub launch: Launch,
    pub source: Vec3,
    pub radius: f32,
    pub speed: f32,
    pub angle_scale: Option<f32>,
    pub min_angle: f32,
}

impl LaunchLaw {
    /// The velocity of something at `point`.
    pub fn velocity_at(&self, point: Vec3, rng: &mut impl Rng) -> Vec3 {
        match self.launch {
            Launch::Fountain if !self.space.is_weightless() => {
                let angle_scale = self.angle_scale.unwrap_or(self.radius / (90. - self.min_angle));
                let offset = self.space.to_ground(point - self.source).xy();
                fountain_velocity(offset, self.speed, angle_scale, self.min_angle)
            }
            Launch::Fountain | Launch::Radial => self.velocity_along(point - self.source, rng),
            Launch::Cone { direction, angle } => {
                let axis = cone_axis(direction, self.space);
                let way = random_in_cone(axis, angle.to_radians(), self.space.is_flat(), rng);
                self.velocity_along(way, rng)
            }
        }
    }

    /// The velocity of something that is sent along the world vector `way`, or any way if that is
    /// zero.
    pub fn velocity_along(&self, way: Vec3, rng: &mut impl Rng) -> Vec3 {
        let any_way = || random_direction(self.space.is_flat(), rng);
        let way = self.space.flatten(way).try_normalize().unwrap_or_else(any_way);
        if self.space != BlastSpace::TopDown {
            return self.speed * self.space.to_ground(way);
        }
        let (sin, cos) = ops::sin_cos(self.min_angle.to_radians());
        self.speed * (way * cos).with_z(sin)
    }

    /// Whether a victim's chunks should fly all round. A blast that pushes straight out from a
    /// victim's middle, to within rounding, pushes it no one way.
    pub fn bursts_all_round(&self, middle: Vec3, victim_radius: f32) -> bool {
        let is_radial = match self.launch {
            Launch::Fountain => self.space.is_weightless(),
            launch => launch == Launch::Radial,
        };
        let near = 1e-6 * middle.abs().max_element() + 1e-2 * victim_radius;
        is_radial && self.space.distance(middle, self.source) <= near
    }

    /// The jitter of chunks whose victim sets none. A cone or a round burst spreads them by itself.
    pub fn default_jitter(&self, all_round: bool) -> f32 {
        match self.launch {
            Launch::Cone { .. } => 0.,
            Launch::Radial if all_round => 0.,
            Launch::Fountain | Launch::Radial => self.speed / 5.,
        }
    }

    /// What `jitter` adds to a velocity. Only a fountain's is square.
    pub fn stray(&self, jitter: f32, rng: &mut impl Rng) -> Vec3 {
        match self.launch {
            Launch::Fountain => scatter(jitter, rng),
            _ => {
                outward_direction(Vec3::ZERO, self.space, rng) * jitter * rng.random::<f32>().sqrt()
            }
        }
    }
}

/// A random share that falls short of 1 by up to `spread`.
pub(crate) fn less_by_up_to(spread: f32, rng: &mut impl Rng) -> f32 {
    1. - spread * rng.random::<f32>()
}

/// A point that is uniform within a ball, or a disc, of radius 1.
pub(crate) fn random_within(is_flat: bool, rng: &mut impl Rng) -> Vec3 {
    random_direction(is_flat, rng)
        * if is_flat { rng.random::<f32>().sqrt() } else { ops::cbrt(rng.random()) }
}

/// A direction that is uniform within `angle` radians of `axis`.
fn random_in_cone(axis: Vec3, angle: f32, flat: bool, rng: &mut impl Rng) -> Vec3 {
    let share = rng.random::<f32>();
    if flat {
        return Vec2::from_angle(angle * (2. * share - 1.)).rotate(axis.xy()).extend(0.);
    }
    // Equal steps along the axis cut equal areas from a sphere.
    let drop = 2. * ops::sin(angle / 2.).squared() * share;
    let around = random_direction(true, rng);
    let (a, b) = axis.any_orthonormal_pair();
    axis * (1. - drop) + (a * around.x + b * around.y) * (drop * (2. - drop)).max(0.).sqrt()
}

/// The direction of the ground-frame `offset`. If that is zero, it is uniform among those that show
/// in `space`.
pub(crate) fn outward_direction(offset: Vec3, space: BlastSpace, rng: &mut impl Rng) -> Vec3 {
    offset.try_normalize().unwrap_or_else(|| match space {
        BlastSpace::SideView | BlastSpace::Weightless2d => {
            space.to_ground(random_direction(true, rng))
        }
        _ => random_direction(false, rng),
    })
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
fn scatter(jitter: f32, rng: &mut impl Rng) -> Vec3 {
    (Vec3::new(rng.random(), rng.random(), rng.random()) * 2. - 1.) * jitter
}

/// `velocity`, kept within `space`, and turned upward if it would start into the ground.
pub(crate) fn start_velocity(velocity: Vec3, is_on_ground: bool, space: BlastSpace) -> Vec3 {
    match space {
        BlastSpace::Weightless2d => velocity.with_z(0.),
        BlastSpace::Weightless3d => velocity,
        _ if !is_on_ground => velocity,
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
