//! Where something is, and how it is turned and scaled.

use bevy::{math::Affine3A, prelude::*};
use bevy_rubble_core::internal::is_in_range;

/// A place and three axes, in the world.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Clone, Default)]
#[type_path = "bevy_goblyn_blast"]
pub(crate) struct Pose {
    pub position: Vec3,
    pub axes: Mat3,
}

impl From<GlobalTransform> for Pose {
    fn from(pose: GlobalTransform) -> Self {
        Self { position: pose.translation(), axes: pose.affine().matrix3.into() }
    }
}

impl From<Pose> for Affine3A {
    fn from(pose: Pose) -> Self {
        Self::from_mat3_translation(pose.axes, pose.position)
    }
}

impl Pose {
    /// Whether all its numbers are within the limit of any setting. NaN is not.
    pub fn is_usable(&self) -> bool {
        let Mat3 { x_axis, y_axis, z_axis } = self.axes;
        [self.position, x_axis, y_axis, z_axis].into_iter().all(is_in_range)
    }

    /// A vector that any turn changes.
    pub fn attitude(&self) -> Vec3 {
        self.axes * Vec3::new(1., 2., 3.)
    }

    /// The axis of the small turn from this pose to a `later` one, times its angle.
    pub fn turn_to(&self, later: &Self) -> Vec3 {
        let unit = |pose: &Self, axis| pose.axes.col(axis).normalize_or_zero();
        let turn_of = |axis| unit(self, axis).cross(unit(later, axis));
        (0..3).map(turn_of).sum::<Vec3>() / 2.
    }
}
