//! Rotations, for rocks and chunks alike.

use core::{
    array,
    f32::consts::{PI, TAU},
};

use bevy::{math::ops, prelude::*};
use rand::{Rng, RngExt};

use super::span::Span;

/// The largest squared half-angle for which the short series of sine and cosine are as exact as an
/// `f32`. They are far faster than `sin_cos`.
const SERIES_LIMIT: f32 = 0.03;

/// `rotation` after it has turned at the angular velocity `spin` for some `seconds`. A non-finite spin turns nothing.
#[inline]
pub fn spun(rotation: Quat, spin: Vec3, seconds: f32) -> Quat {
    let mut pose = [Transform::from_rotation(rotation)];
    apply_spins(&mut pose, [&spin], seconds);
    pose[0].rotation
}

/// Turns up to four transforms at once, each by its angular velocity for `dt` seconds. A
/// non-finite spin turns nothing. Each result is the same whichever transforms it is turned with, so
/// query order cannot affect it.
#[inline(always)]
pub fn apply_spins<const N: usize>(transforms: &mut [Transform; N], spins: [&Vec3; N], dt: f32) {
    if dt == 0. {
        // Normalising a rotation changes its bits, and a paused world must keep them.
        return;
    }
    // 2D turns are `turn_in_3d` without the terms that are zero, and give the same bits.
    let bits = |pair: Vec2| u64::from(pair.x.to_bits()) | u64::from(pair.y.to_bits()) << 32;
    let off_axis = (0..N)
        .fold(0, |all, i| all | bits(transforms[i].rotation.xyz().xy()) | bits(spins[i].xy()));
    let (z, w) =
        (lanes::<N>(|i| transforms[i].rotation.z), lanes::<N>(|i| transforms[i].rotation.w));
    let c = lanes::<N>(|i| spins[i].z) * (0.5 * dt);
    let (sinc, cos, small) = series(c * c, z * z + w * w);
    if off_axis & !bits(Vec2::splat(-0.)) != 0 || !small.all() {
        return turn_in_3d(transforms, spins, dt);
    }
    let (z, w) = (cos * z + sinc * (c * w) + 0., cos * w - sinc * (c * z) + 0.);
    for (i, transform) in transforms.iter_mut().enumerate() {
        transform.rotation = Quat::from_xyzw(0., 0., z[i], w[i]);
    }
}

#[inline(never)]
fn turn_in_3d<const N: usize>(transforms: &mut [Transform; N], spins: [&Vec3; N], dt: f32) {
    let [x, y, z, w] =
        array::from_fn(|part| lanes::<N>(|i| transforms[i].rotation.to_array()[part]));
    let [a, b, c] = array::from_fn(|axis| lanes::<N>(|i| spins[i][axis]) * (0.5 * dt));
    let (sinc, cos, small) = series(a * a + b * b + c * c, (x * x + y * y) + (z * z + w * w));
    // Adding 0 makes -0 into 0.
    let turned = Mat4::from_cols(
        cos * x + sinc * (a * w + b * z - c * y) + 0.,
        cos * y + sinc * (b * w + c * x - a * z) + 0.,
        cos * z + sinc * (c * w + a * y - b * x) + 0.,
        cos * w - sinc * (a * x + b * y + c * z) + 0.,
    );
    for (i, transform) in transforms.iter_mut().enumerate() {
        if small.test(i) {
            transform.rotation = Quat::from_vec4(turned.row(i));
        } else {
            turn_by_large_angle(&mut transform.rotation, spins[i] * (0.5 * dt));
        }
    }
}

/// One number from each of `N` transforms.
#[inline(always)]
fn lanes<const N: usize>(of: impl Fn(usize) -> f32) -> Vec4 {
    Vec4::new(of(0), of(1 % N), of(2 % N), of(3 % N))
}

/// Takes the squared half-angles, and the squared lengths of the rotations to turn. Returns
/// sin(angle) / angle, cos(angle), and whether the angles are small enough for those to be exact.
#[inline(always)]
fn series(square: Vec4, length_squared: Vec4) -> (Vec4, Vec4, BVec4A) {
    // Adding this to the cosine pulls the length back to 1, so that rounding does not pile up.
    let shortfall = 0.5 - 0.5 * length_squared;
    let sinc = 1. + square * (square * (1. / 120.) - 1. / 6.);
    let cos = (1. + shortfall) + square * (square * (1. / 24.) - 0.5);
    (sinc, cos, (square + shortfall * shortfall).cmplt(Vec4::splat(SERIES_LIMIT)))
}

#[cold]
fn turn_by_large_angle(rotation: &mut Quat, half: Vec3) {
    let turn = half.try_normalize().map_or(Quat::IDENTITY, |axis| about(axis, half.length()));
    *rotation = normalized(compose(turn, *rotation), Quat::IDENTITY);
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

/// `rotation` at length 1, or `fallback` if it has no length. As in [`compose`], the order of the
/// sum is fixed.
#[inline]
pub fn normalized(rotation: Quat, fallback: Quat) -> Quat {
    let [x, y, z, w] = rotation.to_array();
    let scale = 1. / ((x * x + z * z) + (y * y + w * w)).sqrt();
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
    let [(rotation, exists)] = facings([velocity.into()]);
    exists.then_some(rotation)
}

/// The [`facing`] of up to four velocities at once, each with whether it exists.
#[inline(always)]
pub fn facings<const N: usize>(velocities: [Vec3A; N]) -> [(Quat, bool); N] {
    let is_usable = |scale: Vec4| scale.cmpgt(Vec4::ZERO) & scale.cmplt(Vec4::INFINITY);
    let [x, y, z] = array::from_fn(|axis| lanes::<N>(|i| velocities[i][axis]));
    let to_unit = 1. / (x * x + y * y + z * z).sqrt();
    let (y, z, w) = (-(z * to_unit), y * to_unit, 1. + x * to_unit);
    let scale = 1. / (z * z + (y * y + w * w)).sqrt();
    // Straight back, any axis would do; z keeps a 2D thing in its plane.
    let part = |own: Vec4, back: Vec4| Vec4::select(is_usable(scale), own * scale, back);
    let rotations =
        Mat4::from_cols(Vec4::ZERO, part(y, Vec4::ZERO), part(z, Vec4::ONE), part(w, Vec4::ZERO));
    let (rotations, exist) = (rotations.transpose(), is_usable(to_unit));
    array::from_fn(|i| (Quat::from_vec4(rotations.col(i)), exist.test(i)))
}

/// A direction, uniform on the circle in x and y if `flat`, else on the sphere.
#[inline]
pub fn random_direction(flat: bool, rng: &mut impl Rng) -> Vec3 {
    let (sin, cos) = ops::sin_cos(TAU * rng.random::<f32>());
    let z = if flat { 0. } else { 2. * rng.random::<f32>() - 1. };
    (Vec2::new(cos, sin) * (1. - z * z).sqrt()).extend(z)
}

/// A starting rotation and an angular velocity: about z if `flat`, else about any axes.
#[inline(always)]
pub fn random_tumble(flat: bool, rates: Span, rng: &mut impl Rng) -> (Quat, Vec3) {
    let (start, axis) = match flat {
        true => (Vec3::Z, Vec3::Z),
        false => (random_direction(false, rng), random_direction(false, rng)),
    };
    let rotation = about(start, PI * rng.random::<f32>());
    (rotation, axis * rates.at(rng.random()))
}

#[cfg(test)]
mod tests {
    use bevy::math::DQuat;

    use super::*;

    #[test]
    fn a_turn_has_the_same_bits_whatever_its_neighbours() {
        let rng = &mut crate::law::random::seeded(1);
        for _ in 0..1000 {
            let four = [true, true, false, true]
                .map(|flat| random_tumble(flat, (-30.0..=30.0).into(), rng));
            let mut together = four.map(|(rotation, _)| Transform::from_rotation(rotation));
            apply_spins(&mut together, four.each_ref().map(|(_, spin)| spin), 1. / 60.);
            for ((rotation, spin), together) in four.into_iter().zip(together) {
                let mut alone = [Transform::from_rotation(rotation)];
                apply_spins(&mut alone, [&spin], 1. / 60.);
                assert_eq!(format!("{:?}", alone[0]), format!("{together:?}"));
            }
        }
    }

    #[test]
    fn an_hour_of_spin_keeps_a_unit_rotation_at_the_right_angle() {
        for spin in [Vec3::Z * 0.01, Vec3::Z * -1.3, Vec3::new(2., -1., 0.5)] {
            for hz in [0.1, 5., 7., 60., 240.] {
                let (dt, steps) = (1. / hz, (3600. * hz) as u32);
                let mut pose = [Transform::IDENTITY];
                (0..steps).for_each(|_| apply_spins(&mut pose, [&spin], dt));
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
