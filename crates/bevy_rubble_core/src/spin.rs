//! Rotations, for rocks and chunks alike.

use core::f32::consts::{PI, TAU};

use bevy::{math::ops, prelude::*};
use rand::{Rng, RngExt};

use crate::Span;

/// Below this square of half a turn, the series are as exact as an `f32` and far faster than `sin_cos`.
const SMALL: f32 = 0.03;

/// Turns up to four transforms at once, each by its angular velocity for `dt` seconds. A
/// non-finite spin turns nothing. No result depends on its neighbours, so neither on query order.
#[inline(always)]
pub fn apply_spins<const N: usize>(transforms: &mut [Transform; N], spins: [Vec3; N], dt: f32) {
    // Each of these vectors holds one number from each transform.
    let lanes = |of: &dyn Fn(usize) -> Vec4| {
        Mat4::from_cols(of(0), of(1 % N), of(2 % N), of(3 % N)).transpose()
    };
    let Mat4 { x_axis: x, y_axis: y, z_axis: z, w_axis: w } =
        lanes(&|i| transforms[i].rotation.into());
    let half = lanes(&|i| spins[i].extend(0.));
    let [a, b, c] = [half.x_axis, half.y_axis, half.z_axis].map(|spin| spin * (0.5 * dt));

    let square = a * a + b * b + c * c;
    let sinc = 1. + square * (square * (1. / 120.) - 1. / 6.);
    // Adding this to the cosine pulls the length back to 1, so that rounding does not pile up.
    let shortfall = 0.5 - 0.5 * ((x * x + y * y) + (z * z + w * w));
    let cos = (1. + shortfall) + square * (square * (1. / 24.) - 0.5);
    let turned = Mat4::from_cols(
        cos * x + sinc * (a * w + b * z - c * y),
        cos * y + sinc * (b * w + c * x - a * z),
        cos * z + sinc * (c * w + a * y - b * x),
        cos * w - sinc * (a * x + b * y + c * z),
    )
    .transpose();

    let small = (square + shortfall * shortfall).cmplt(Vec4::splat(SMALL)).bitmask();
    for (i, transform) in transforms.iter_mut().enumerate() {
        if small >> i & 1 == 1 {
            transform.rotation = Quat::from_vec4(turned.col(i));
        } else {
            turn_far(&mut transform.rotation, spins[i] * (0.5 * dt));
        }
    }
}

#[cold]
fn turn_far(rotation: &mut Quat, half: Vec3) {
    let turn = half.try_normalize().map_or(Quat::IDENTITY, |axis| about(axis, half.length()));
    *rotation = Quat::from_vec4(Vec4::from(turn * *rotation).normalize_or(Vec4::W));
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
                let mut pose = [Transform::IDENTITY];
                (0..steps).for_each(|_| apply_spins(&mut pose, [spin], dt));
                let end = pose[0].rotation;
                let exact =
                    DQuat::from_scaled_axis(spin.as_dvec3() * f64::from(dt) * f64::from(steps));
                let off = 2. * (end.as_dquat() * exact.inverse()).xyz().length();
                assert!((end.length() - 1.).abs() < 1e-6, "{spin} at {hz} Hz: {end}");
                assert!(off < 2e-3, "{spin} at {hz} Hz is {off} rad off");
            }
        }
    }
}
