//! The distance to a convex outline.

use bevy::prelude::*;

/// Whether the convex hull of `points` comes within `radius` of the origin. This is Gilbert's method.
pub(crate) fn comes_within(points: impl Iterator<Item = Vec3> + Clone, radius: f32) -> bool {
    let Some(mut nearest) = points.clone().next() else { return false };
    for _ in 0..64 {
        let distance = nearest.length();
        let lower = |a: Vec3, b: Vec3| if b.dot(nearest) < a.dot(nearest) { b } else { a };
        let lowest = points.clone().fold(nearest, lower);
        if distance <= radius || lowest.dot(nearest) > radius * distance {
            return distance <= radius;
        }
        let way = lowest - nearest;
        nearest +=
            way * (-nearest.dot(way) / way.length_squared().max(f32::MIN_POSITIVE)).clamp(0., 1.);
    }
    // No gap has been found, so it is within rounding of touching.
    true
}
