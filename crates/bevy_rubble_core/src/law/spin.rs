//! Rotations, for rocks and chunks alike.

use core::f32::consts::{PI, TAU};

use bevy::{math::ops, prelude::*};
use rand::{Rng, RngExt};

use super::span::Span;

/// The largest squared half-angle for which the short series of sine and cosine are as exact as an
/// `f32`. They are far faster than `sin_cos`.
const SERIES_LIMIT: f32 = 0.03;

/// `rotation` after it has turned at the angular velocity `spin` for some `seconds`. A non-finite
/// spin turns nothing.
#[inline]
pub fn spun(rotation: Quat, spin: Vec3, seconds: f32) -> Quat {
    if seconds == 0. {
        // Normalising a rotation changes its bits, and a paused world must keep them.
        return rotation;
    }
    let half_turn = spin * (0.5 * seconds);
    let square = half_turn.length_squared();
    // Adding this to the cosine pulls the length back to 1, so that rounding does not pile up.
    let shortfall = 0.5 - 0.5 * length_squared(rotation);
    if square + shortfall * shortfall < SERIES_LIMIT {
        let sine_over_angle = 1. + square * (square * (1. / 120.) - 1. / 6.);
        let cosine = (1. + shortfall) + square * (square * (1. / 24.) - 0.5);
        return compose(Quat::from_vec4((half_turn * sine_over_angle).extend(cosine)), rotation);
    }
    spun_far(rotation, half_turn)
}

#[cold]
fn spun_far(rotation: Quat, half_turn: Vec3) -> Quat {
    let axis = half_turn.try_normalize();
    let turn = axis.map_or(Quat::IDENTITY, |axis| about(axis, half_turn.length()));
    normalized(compose(turn, rotation), Quat::IDENTITY)
}

/// `turn * rotation`, with the same bits on every platform. glam's scalar code, which WebAssembly
/// uses, adds the four terms in another order than its SIMD code does.
#[inline]
pub fn compose(turn: Quat, rotation: Quat) -> Quat {
    let [x, y, z, w] = rotation.to_array();
    let by_wx = turn.w * Vec4::from(rotation) + turn.x * Vec4::new(w, -z, y, -x);
    let by_yz = turn.y * Vec4::new(z, w, -x, -y) + turn.z * Vec4::new(-y, x, w, -z);
    Quat::from_vec4(by_wx + by_yz)
}

/// As in [`compose`], the order of the sum is fixed.
#[inline]
fn length_squared(rotation: Quat) -> f32 {
    let squares = Vec4::from(rotation) * Vec4::from(rotation);
    (squares.x + squares.z) + (squares.y + squares.w)
}

/// `rotation` at length 1, or `fallback` if it has no length.
#[inline]
pub fn normalized(rotation: Quat, fallback: Quat) -> Quat {
    let scale = 1. / length_squared(rotation).sqrt();
    if scale.is_finite() && scale > 0. { rotation * scale } else { fallback }
}

#[inline]
fn about(axis: Vec3, half_angle: f32) -> Quat {
    let (sin, cos) = ops::sin_cos(half_angle);
    Quat::from_vec4((axis * sin).extend(cos))
}

/// The rotation that takes +x to `velocity`, unless that is zero.
#[inline]
pub fn facing(velocity: Vec3) -> Option<Quat> {
    let speed = Some(velocity.length()).filter(|speed| speed.is_normal())?;
    // Straight back, any axis would do; z keeps a 2D thing in its plane.
    let half_turn = Quat::from_xyzw(0., 0., 1., 0.);
    Some(normalized(Quat::from_xyzw(0., -velocity.z, velocity.y, speed + velocity.x), half_turn))
}

/// A direction, uniform on the circle in x and y if `flat`, else on the sphere.
#[inline]
pub fn random_direction(flat: bool, rng: &mut impl Rng) -> Vec3 {
    let (sin, cos) = ops::sin_cos(TAU * rng.random::<f32>());
    let z = if flat { 0. } else { 2. * rng.random::<f32>() - 1. };
    (Vec2::new(cos, sin) * (1. - z * z).sqrt()).extend(z)
}

/// A starting rotation and an angular velocity: about z if `flat`, else about any axes.
#[inline]
pub fn random_tumble(flat: bool, rates: Span, rng: &mut impl Rng) -> (Quat, Vec3) {
    let mut any_axis = || if flat { Vec3::Z } else { random_direction(false, rng) };
    let start = any_axis();
    let axis = any_axis();
    let rotation = about(start, PI * rng.random::<f32>());
    (rotation, axis * rates.at(rng.random()))
}

#[cfg(test)]
mod tests {
    use bevy::math::DQuat;

    use super::*;

    #[test]
    fn an_hour_of_spin_keeps_a_unit_rotation_at_the_right_angle() {
        for spin in [Vec3::Z * 0.01, Vec3::Z * -1.3, Vec3::new(2., -1., 0.5)] {
            for hz in [0.1, 5., 7., 60., 240.] {
                let dt = 1. / hz;
                let steps = (3600. * hz) as u32;
                let end = (0..steps).fold(Quat::IDENTITY, |rotation, _| spun(rotation, spin, dt));
                let exact =
                    DQuat::from_scaled_axis(spin.as_dvec3() * f64::from(dt) * f64::from(steps));
                let off = 2. * (end.as_dquat() * exact.inverse()).xyz().length();
                assert!((end.length() - 1.).abs() < 1e-6, "{spin} at {hz} Hz: {end}");
                assert!(off < 2e-3, "{spin} at {hz} Hz is {off} rad off");
            }
        }
    }
}
