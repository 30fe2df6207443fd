//! Rotations, for rocks and chunks alike.

use core::f32::consts::{PI, TAU};

use bevy::{math::ops, prelude::*};
use rand::{Rng, RngExt};

use crate::Span;

/// `rotation`, turned by the angular velocity `spin` for `dt` seconds. A non-finite spin turns
/// nothing.
#[inline(always)]
pub fn spun(rotation: Quat, spin: Vec3, dt: f32) -> Quat {
    let half = spin * (0.5 * dt);
    let square = half.length_squared();
    // Below this angle the series are as exact as an f32, and several times faster than `sin_cos`.
    let turn = if square < 0.03 {
        let sinc = 1. + square * (square * (1. / 120.) - 1. / 6.);
        let cos = 1. + square * (square * (1. / 24.) - 0.5);
        Quat::from_vec4((half * sinc).extend(cos))
    } else {
        large_turn(half)
    };
    let turned = Vec4::from(turn * rotation);
    // One Newton step towards unit length keeps rounding from piling up.
    Quat::from_vec4(turned * (1.5 - 0.5 * turned.length_squared()).max(0.5))
}

#[cold]
fn large_turn(half: Vec3) -> Quat {
    match half.try_normalize() {
        Some(axis) => about(axis, half.length()),
        None => Quat::IDENTITY,
    }
}

#[inline]
fn about(axis: Vec3, half_angle: f32) -> Quat {
    let (sin, cos) = ops::sin_cos(half_angle);
    Quat::from_vec4((axis * sin).extend(cos))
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
    let [start, axis] = [(); 2].map(|()| if flat { Vec3::Z } else { random_direction(false, rng) });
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
                let (dt, steps) = (1. / hz, (3600. * hz) as u32);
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
