//! Finds points that are near each other, by sorting them along a direction that models' faces are unlikely to have.

use bevy::math::DVec3;

const ALONG: DVec3 = DVec3::new(0.7219, 0.5313, 0.4433);

/// Numbered points, each after its distance along that direction.
pub struct SortedPoints(Vec<(f64, DVec3, u32)>);

impl SortedPoints {
    pub fn new(points: impl Iterator<Item = (u32, DVec3)>) -> Self {
        let mut all: Vec<_> =
            points.map(|(number, point)| (point.dot(ALONG), point, number)).collect();
        all.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.2.cmp(&b.2)));
        Self(all)
    }

    /// Visits each point that is within `reach` of an earlier one which stays, with the numbers of the two.
    pub fn weld(self, reach: f64, mut join: impl FnMut(u32, u32)) {
        let mut staying = Vec::<(f64, DVec3, u32)>::new();
        for own @ (along, point, number) in self.0 {
            let mut close = staying.iter().rev().take_while(|other| along - other.0 <= reach);
            match close.find(|other| other.1.distance_squared(point) <= reach * reach) {
                Some(other) => join(number, other.2),
                None => staying.push(own),
            }
        }
    }

    /// The number of the point that is nearest `to` another.
    pub fn nearest(&self, to: DVec3) -> u32 {
        let along = to.dot(ALONG);
        let mut best = (f64::MAX, 0);
        let (before, after) = self.0.split_at(self.0.partition_point(|it| it.0 < along));
        for step in 0..before.len().max(after.len()) {
            let pair = [after.get(step), before.len().checked_sub(step + 1).map(|at| &before[at])];
            if pair.iter().flatten().all(|it| (it.0 - along).powi(2) > best.0) {
                break;
            }
            best = pair
                .iter()
                .flatten()
                .map(|it| (it.1.distance_squared(to), it.2))
                .fold(best, |best, it| if it < best { it } else { best });
        }
        best.1
    }
}
