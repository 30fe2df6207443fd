//! Distances to convex outlines.

use bevy::prelude::*;

/// The one of some `points` that is lowest along a `way`, or `first` if none is lower.
fn lowest(points: impl Iterator<Item = Vec3>, first: Vec3, way: Vec3) -> Vec3 {
    points.fold(first, |a, b| if b.dot(way) < a.dot(way) { b } else { a })
}

/// Whether the convex hull of `points` comes within `radius` of the origin.
pub(crate) fn comes_within(points: impl Iterator<Item = Vec3> + Clone, radius: f32) -> bool {
    let Some(first) = points.clone().next() else { return false };
    shape_comes_within(first, |way| lowest(points.clone(), way, way), radius)
}

/// Whether the convex hulls of two lists of points come within a `gap` of each other.
pub(crate) fn hulls_touch(a: &[Vec3], b: &[Vec3], gap: f32) -> bool {
    let Some(&of_a) = a.first() else { return false };
    let Some(&of_b) = b.first() else { return false };
    // Most neighbours share a corner. Finding that first halves the time of a chip.
    if a.iter().any(|own| b.iter().any(|other| own.distance_squared(*other) <= gap * gap)) {
        return true;
    }
    let difference =
        |way: Vec3| lowest(a.iter().copied(), of_a, way) - lowest(b.iter().copied(), of_b, -way);
    shape_comes_within(of_a - of_b, difference, gap)
}

/// Gilbert's method, from any point of a convex shape. `lowest_along` gives its lowest point along
/// a way.
fn shape_comes_within(mut nearest: Vec3, lowest_along: impl Fn(Vec3) -> Vec3, radius: f32) -> bool {
    for _ in 0..64 {
        let distance = nearest.length();
        let lowest = lowest_along(nearest);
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

/// The point of the convex hull of `points` that is nearest to the origin.
///
/// It is a weighted mean of them. Each round moves weight from the worst that has any to the best,
/// which closes in on a face far sooner than Gilbert's method does.
pub(crate) fn nearest_in_hull(points: &[Vec3]) -> Option<Vec3> {
    let mut nearest = *points.first()?;
    let mut weights = vec![0f32; points.len()];
    weights[0] = 1.;
    for _ in 0..256 {
        let by_height =
            |a: &usize, b: &usize| points[*a].dot(nearest).total_cmp(&points[*b].dot(nearest));
        let best = (0..points.len()).min_by(by_height)?;
        let worst = (0..points.len()).filter(|&index| weights[index] > 0.).max_by(by_height)?;
        let way = points[best] - points[worst];
        let wanted = -nearest.dot(way) / way.length_squared().max(f32::MIN_POSITIVE);
        if wanted < 1e-5 {
            break;
        }
        let moved = wanted.min(weights[worst]);
        weights[worst] -= moved;
        weights[best] += moved;
        nearest += way * moved;
    }
    Some(nearest)
}
