//! Finds the nearest blast that hits a victim, where so many reach it that trying them all would be slow.

use core::ops::Range;

use bevy::{
    math::bounding::{Aabb3d, BoundingSphere, BoundingVolume},
    prelude::*,
};

use super::space::BlastSpace;

/// A branch with no more blasts than this tries each of them.
const LEAF: usize = 8;

/// A tree of blasts, halved by their sources.
pub(crate) struct Nearest {
    /// Each blast's source, radius, mask and index.
    blasts: Vec<(Vec3, f32, u32, u32)>,
    branches: Vec<Branch>,
    space: BlastSpace,
}

/// What some blasts have among them.
struct Branch {
    blasts: Range<usize>,
    sources: Aabb3d,
    largest: f32,
    masks: u32,
    first: u32,
    halves: Option<[usize; 2]>,
}

impl Nearest {
    pub fn new(blasts: impl Iterator<Item = (BoundingSphere, u32)>, space: BlastSpace) -> Self {
        let blasts = (0..)
            .zip(blasts)
            .map(|(index, (it, mask))| (space.flatten(it.center.into()), it.radius(), mask, index));
        let mut tree = Self { blasts: blasts.collect(), branches: Vec::new(), space };
        tree.grow(0..tree.blasts.len());
        tree
    }

    fn grow(&mut self, range: Range<usize>) -> usize {
        let own = &mut self.blasts[range.clone()];
        let sources =
            Aabb3d::from_point_cloud(Isometry3d::IDENTITY, own.iter().map(|blast| blast.0));
        let (largest, masks, first) =
            own.iter().fold((0., 0, u32::MAX), |all: (f32, u32, u32), it| {
                (all.0.max(it.1), all.1 | it.2, all.2.min(it.3))
            });
        let (axis, half) = (sources.half_size().max_position(), own.len() / 2);
        own.select_nth_unstable_by(half, |a, b| {
            a.0[axis].total_cmp(&b.0[axis]).then(a.3.cmp(&b.3))
        });
        let middle = range.start + half;
        let halves = (range.len() > LEAF)
            .then(|| [self.grow(range.start..middle), self.grow(middle..range.end)]);
        self.branches.push(Branch { blasts: range, sources, largest, masks, first, halves });
        self.branches.len() - 1
    }

    /// The distance and index of the nearest blast that reaches a ball, shares a bit with `groups`, and `hits`. Of two
    /// as near, the first.
    pub fn find(
        &self,
        center: Vec3,
        radius: f32,
        groups: Option<u32>,
        hits: impl Fn(u32) -> bool,
    ) -> Option<(f32, u32)> {
        let (center, shares) =
            (self.space.flatten(center), |mask: u32| groups.is_none_or(|it| it & mask != 0));
        let least = |number: usize| {
            let branch = &self.branches[number];
            (self.space.distance(center, branch.sources.closest_point(center).into()), branch.first)
        };
        let (mut best, mut next) = (None, vec![self.branches.len() - 1]);
        while let Some(number) = next.pop() {
            let (branch, least_possible) = (&self.branches[number], least(number));
            if least_possible.0 > branch.largest + radius
                || !shares(branch.masks)
                || best.is_some_and(|best| best < least_possible)
            {
                continue;
            }
            if let Some([a, b]) = branch.halves {
                next.extend(if least(a) < least(b) { [b, a] } else { [a, b] });
                continue;
            }
            for &(source, reach, mask, index) in &self.blasts[branch.blasts.clone()] {
                let hit = (self.space.distance(center, source), index);
                if hit.0 <= reach + radius
                    && shares(mask)
                    && best.is_none_or(|best| hit < best)
                    && hits(index)
                {
                    best = Some(hit);
                }
            }
        }
        best
    }
}

#[cfg(test)]
mod tests {
    use bevy_rubble_core::internal::determinism::seeded;
    use rand::RngExt;

    use super::*;
    use crate::law::launch::scatter;

    #[test]
    fn the_tree_finds_what_trying_every_blast_finds() {
        let rng = &mut seeded(1);
        for (space, spread) in
            [(BlastSpace::TopDown, 500.), (BlastSpace::YUp, 500.), (BlastSpace::YUp, 0.)]
        {
            let blasts: Vec<_> = (0..900)
                .map(|_| {
                    (
                        BoundingSphere::new(scatter(spread, rng), 400. * rng.random::<f32>()),
                        rng.random(),
                    )
                })
                .collect();
            let tree = Nearest::new(blasts.iter().copied(), space);
            for center in (0..200).map(|_| scatter(300., rng)) {
                let distances = (0..).zip(&blasts).map(|(index, (it, mask))| {
                    (space.distance(center, it.center.into()), index, it.radius(), mask)
                });
                let hits = distances.filter(|&(distance, index, reach, mask)| {
                    distance <= reach + 9. && mask & 4 != 0 && index % 3 > 0
                });
                let nearest =
                    hits.map(|hit| (hit.0, hit.1)).min_by(|a, b| a.partial_cmp(b).unwrap());
                assert_eq!(tree.find(center, 9., Some(4), |index| index % 3 > 0), nearest);
            }
        }
    }
}
