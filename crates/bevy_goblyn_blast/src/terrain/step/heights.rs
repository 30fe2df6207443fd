//! A ball among hills.

use bevy::prelude::*;

use crate::terrain::{
    law::{Terrain, TerrainHit},
    model::HeightTerrain,
};

impl HeightTerrain {
    /// How far a point is above the plane of the ground under it, and that plane's normal.
    fn clearance(&self, point: Vec3) -> Option<(f32, Vec3)> {
        self.ground_at(point.xz()).map(|(height, normal)| ((point.y - height) * normal.y, normal))
    }

    /// The first and last fraction of a `step` that are over the area.
    fn part_over_area(&self, from: Vec2, step: Vec2) -> [f32; 2] {
        let low = self.origin.xz() - from;
        let [a, b] =
            [low, low + self.spacing * (self.samples.as_vec2() - 1.)].map(|side| side / step);
        // `f32::max` and `min` pass over the NaN of a step along a side.
        [a.x.min(b.x).max(a.y.min(b.y)).max(0.), a.x.max(b.x).min(a.y.max(b.y)).min(1.)]
    }
}

impl Terrain for HeightTerrain {
    fn sweep(&self, from: Vec3, to: Vec3, radius: f32) -> Option<TerrainHit> {
        let step = to - from;
        if from.y.min(to.y) - radius > self.origin.y + self.highest {
            return None;
        }
        let [first, last] = self.part_over_area(from.xz(), step.xz());
        // Two looks in each cell that it crosses.
        let cells = ((last - first) * (step.xz() / self.spacing).abs().max_element()) as u32;
        let looks = 2 * cells.min(self.samples.max_element()) + 2;
        let touch = |fraction: f32| {
            let (height, normal) = self.clearance(from + step * fraction)?;
            let depth = radius - height;
            (depth > 0. && step.dot(normal) < 0.)
                .then_some(TerrainHit { depth, ..TerrainHit::new(fraction, normal) })
        };
        let fraction = |look: u32| first.lerp(last, look as f32 / looks as f32);
        // What comes in under the area's edge stays under.
        let is_above = |fraction| {
            self.clearance(from + step * fraction).is_some_and(|(height, _)| height >= 0.)
        };
        let start = (0..=looks).find(|&look| is_above(fraction(look))).filter(|_| first <= last)?;
        let (look, mut hit) =
            (start..=looks).find_map(|look| Some((look, touch(fraction(look))?)))?;
        let mut clear = fraction(look.saturating_sub(1).max(start));
        for _ in (0..12).take_while(|_| look > start) {
            let middle = clear.midpoint(hit.fraction);
            match touch(middle) {
                Some(earlier) => hit = earlier,
                None => clear = middle,
            }
        }
        Some(hit)
    }

    fn push_out(&self, center: Vec3, radius: f32) -> Option<Vec3> {
        let least_y =
            |xz: Vec2| self.ground_at(xz).map(|(height, normal)| height + radius / normal.y);
        let y = least_y(center.xz()).filter(|&y| center.y < y)?;
        // In a cliff, its face is much nearer than its top.
        let is_free = |offset: Vec2| least_y(center.xz() + offset).is_some_and(|y| center.y >= y);
        let downhill = self.ground_at(center.xz())?.1.xz().try_normalize();
        let ways = downhill.into_iter().chain([Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y]);
        let first = radius.max(self.spacing.min_element() / 16.);
        let reaches = core::iter::successors(Some(first), |reach| Some(1.25 * reach));
        let mut offsets = reaches
            .take_while(|&reach| reach < 0.7 * (y - center.y) - radius)
            .take(64)
            .flat_map(|reach| ways.clone().map(move |way| way * reach));
        let sideways = offsets.find(|&offset| is_free(offset));
        Some(sideways.map_or(center.with_y(y), |offset| center + Vec3::new(offset.x, 0., offset.y)))
    }

    fn is_empty_within(&self, min: Vec3, _: Vec3) -> bool {
        min.y > self.origin.y + self.highest
    }

    fn bottom(&self) -> f32 {
        self.origin.y + self.lowest
    }
}
