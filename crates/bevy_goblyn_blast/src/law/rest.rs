//! How a chunk lies when it comes to rest.

use bevy::prelude::*;
use bevy_rubble_core::internal::{compose, normalized};

/// The sides that a chunk can lie on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Clone, Default)]
#[type_path = "bevy_goblyn_blast"]
pub(crate) enum Sides {
    /// It is round.
    #[default]
    Any,
    /// All four of a square.
    Square,
    /// Those along its x axis.
    Wide,
    /// Those along its y axis.
    Tall,
}

impl Sides {
    /// The sides of a rectangle.
    pub fn of(size: Vec2) -> Self {
        match size.x.abs() / size.y.abs() {
            1.5.. => Self::Wide,
            ..0.67 => Self::Tall,
            _ => Self::Square,
        }
    }

    /// The normals of the sides, in the chunk's own frame.
    pub fn normals(self) -> &'static [Vec3] {
        const ALL: [Vec3; 4] = [Vec3::Y, Vec3::NEG_Y, Vec3::X, Vec3::NEG_X];
        match self {
            Self::Any => &[],
            Self::Square => &ALL,
            Self::Wide => &ALL[..2],
            Self::Tall => &ALL[2..],
        }
    }
}

/// `rotation`, turned by the least that lays one of the sides with these `normals` on a surface
/// that faces `up`.
pub(crate) fn lying(rotation: Quat, normals: impl Iterator<Item = Vec3>, up: Vec3) -> Quat {
    let turned = |normal: Vec3| {
        compose(compose(rotation, Quat::from_vec4(normal.extend(0.))), rotation.conjugate()).xyz()
    };
    let Some(lowest) = normals.map(turned).min_by(|a, b| a.dot(up).total_cmp(&b.dot(up))) else {
        return rotation;
    };
    let turn = Quat::from_vec4(up.cross(lowest).extend(1. - lowest.dot(up)));
    // A side that faces straight up has no shortest way down.
    let over = Vec3::Z.reject_from_normalized(up).normalize_or(Vec3::X).extend(0.);
    let turn = if turn.w < 1e-6 { Quat::from_vec4(over) } else { normalized(turn, Quat::IDENTITY) };
    normalized(compose(turn, rotation), rotation)
}

/// Whether a chunk moves fast enough to point along its velocity. Any slower, and rounding would
/// turn it.
#[inline]
pub(crate) fn has_heading(velocity: Vec3, radius: f32) -> bool {
    let least_speed = 0.05 * radius.max(1e-3);
    velocity.length_squared() > least_speed * least_speed
}
