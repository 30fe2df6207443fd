//! Between a turning frame and the world.

use core::f64::consts::{PI, TAU};

use bevy::prelude::*;

/// How far a field's frame has turned, and how it turned in the last step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Clone, Default)]
#[type_path = "bevy_rockfield"]
pub(crate) struct Turn {
    pub center: Vec3A,
    angle: f64,
    /// The field's clock at that angle.
    pub clock: f64,
    /// In radians for each second of the field's time.
    spin: Vec3,
    /// From the frame to the world, and back.
    axes: Mat3A,
    inverse: Mat3A,
    /// What the last step added to a point: a matrix times its offset from the centre, and a
    /// constant. A whole rotation matrix would round so that rocks spiral.
    step: Mat3A,
    slide: Vec3A,
}

/// A rotation by `angle`, less the identity.
fn change_by(axis: Vec3, angle: f64) -> Mat3A {
    let angle = ((angle + PI).rem_euclid(TAU) - PI) as f32;
    let cross =
        Mat3A::from(Mat3::from_cols(axis.cross(Vec3::X), axis.cross(Vec3::Y), axis.cross(Vec3::Z)));
    let half = ops::sin(angle / 2.);
    cross * ops::sin(angle) + cross * cross * (2. * half * half)
}

impl Turn {
    /// A frame that has not turned yet.
    pub fn new(center: Vec3, clock: f64) -> Self {
        Self { center: center.into(), clock, ..default() }
    }

    /// The frame at `clock`, after it has turned about `center` for some `seconds`.
    pub fn advanced(
        &self,
        center: Vec3,
        (axis, rate): (Vec3, f32),
        seconds: f64,
        clock: f64,
    ) -> Self {
        let center = Vec3A::from(center);
        let turned = f64::from(rate) * seconds;
        let angle = (self.angle + turned).rem_euclid(TAU);
        let step = change_by(axis, turned);
        let whole = change_by(axis, angle);
        let axes = Mat3A::IDENTITY + whole;
        let slide = (step - whole) * (center - self.center);
        Self {
            center,
            angle,
            clock,
            spin: axis * rate,
            axes,
            inverse: axes.transpose(),
            step,
            slide,
        }
    }

    #[inline(always)]
    pub fn to_field(self, point: Vec3A) -> Vec3A {
        self.center + self.inverse * (point - self.center)
    }

    #[inline]
    pub fn to_world(self, point: Vec3A) -> Vec3A {
        self.center + self.axes * (point - self.center)
    }

    #[inline]
    pub fn vector_to_field(&self, vector: Vec3) -> Vec3 {
        self.inverse * vector
    }

    /// How far the last step takes a rock from `point` in the world, if it goes some `way` in the
    /// frame.
    #[inline(always)]
    pub fn moved(&self, point: Vec3A, way: Vec3A) -> Vec3A {
        self.step * (point - self.center) + self.slide + self.axes * way
    }

    /// The same for a rock that has ended the step at `point`.
    #[inline]
    pub fn came(&self, point: Vec3A, way: Vec3A) -> Vec3A {
        let own = self.slide + self.axes * way;
        own - self.step.transpose() * (point - own - self.center)
    }

    /// The world velocity of a rock at `point` in the world, which has this `velocity` in the
    /// frame.
    pub fn velocity(&self, point: Vec3, velocity: Vec3) -> Vec3 {
        self.axes * velocity + self.spin.cross(point - Vec3::from(self.center))
    }

    /// From the world to the frame.
    pub fn rotation_back(&self) -> Quat {
        Quat::from_mat3a(&self.inverse)
    }
}
