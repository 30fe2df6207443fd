//! Joins points that are nearly the same.

use bevy::math::DVec3;

/// Points are sorted along this direction, which models' faces are unlikely to have.
const ALONG: DVec3 = DVec3::new(0.7219, 0.5313, 0.4433);

/// For each of the `points`, the one that takes its place. Of the `loose` ones, each joins an
/// earlier one within `reach`.
pub fn welds(points: &[DVec3], loose: &[u32], reach: f64) -> Vec<u32> {
    let mut sorted: Vec<_> =
        loose.iter().map(|&vertex| (points[vertex as usize].dot(ALONG), vertex as usize)).collect();
    sorted.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    let mut same: Vec<_> = (0..points.len() as u32).collect();
    let mut staying = Vec::<(f64, usize)>::new();
    for (along, own) in sorted {
        let mut close = staying.iter().rev().take_while(|other| along - other.0 <= reach);
        match close.find(|other| points[other.1].distance_squared(points[own]) <= reach * reach) {
            Some(&(_, other)) => same[own] = other as u32,
            None => staying.push((along, own)),
        }
    }
    same
}
