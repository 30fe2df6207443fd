//! Finds the blasts that reach a victim, without trying them all.

use core::ops::ControlFlow;

use bevy::{
    math::bounding::{Aabb3d, BoundingSphere, BoundingVolume, IntersectsVolume},
    prelude::*,
};
use bevy_rubble_core::internal::determinism::scramble;

use super::space::BlastSpace;

/// Radii below this are treated as this large when cells are sized.
const SMALLEST: f32 = 1. / 64.;

/// What a step's blasts reach, filed by place. In 2D each is a disc.
///
/// A grid is quick only for things about the size of its cells. So blasts are grouped by size,
/// and each size of victim gets its own grids of those groups when it first asks.
pub(crate) struct Reach<'a> {
    blasts: &'a [BoundingSphere],
    space: BlastSpace,
    /// Indices into `blasts`, in groups whose radii are within a factor of four.
    groups: Vec<Vec<u32>>,
    /// A grid of each group, for each power of two that a victim's radius has had.
    grids: Vec<(u32, Vec<Grid>)>,
}

impl<'a> Reach<'a> {
    pub fn new(blasts: &'a [BoundingSphere], space: BlastSpace) -> Self {
        let group = |&index: &u32| exponent(blasts[index as usize].radius()) / 2;
        let mut indices: Vec<_> = (0..blasts.len() as u32).collect();
        indices.sort_by_key(group);
        let groups = indices.chunk_by(|a, b| group(a) == group(b)).map(Vec::from).collect();
        Self { blasts, space, groups, grids: Vec::new() }
    }

    /// Calls `hit` with the index and distance of each blast that touches a disc or ball, until it
    /// breaks. A blast may come more than once.
    #[inline(always)]
    pub fn touching(
        &mut self,
        center: Vec3,
        radius: f32,
        mut hit: impl FnMut(u32, f32) -> ControlFlow<()>,
    ) {
        let size = exponent(radius);
        let known = self.grids.iter().position(|&(own, _)| own == size);
        let grids = known.unwrap_or_else(|| self.add_grids(size));
        let extent = extent(self.space, center, radius);
        _ = self.grids[grids].1.iter().try_for_each(|grid| {
            grid.candidates(extent, |index| {
                let blast = &self.blasts[index as usize];
                let distance = self.space.distance(center, blast.center.into());
                if distance <= blast.radius() + radius {
                    hit(index, distance)
                } else {
                    ControlFlow::Continue(())
                }
            })
        });
    }

    #[cold]
    fn add_grids(&mut self, size: u32) -> usize {
        let victim_diameter = f32::from_bits((size + 1) << 23);
        let grid = |group: &Vec<u32>| {
            let blasts = group.iter().map(|&index| (index, &self.blasts[index as usize]));
            let cell = blasts
                .clone()
                .map(|(_, blast)| 2. * blast.radius())
                .fold(victim_diameter, f32::max);
            Grid::new(
                blasts
                    .map(|(index, it)| (index, extent(self.space, it.center.into(), it.radius()))),
                cell,
            )
        };
        self.grids.push((size, self.groups.iter().map(grid).collect()));
        self.grids.len() - 1
    }
}

/// The bits of a radius's power of two.
#[inline]
fn exponent(radius: f32) -> u32 {
    radius.max(SMALLEST).to_bits() >> 23
}

/// The box around a disc or ball.
#[inline]
fn extent(space: BlastSpace, center: Vec3, radius: f32) -> Aabb3d {
    Aabb3d::new(space.flatten(center), space.flatten(Vec3::splat(radius)))
}

/// An endless grid, whose cells are hashed into buckets. So blasts that lie far apart cost nothing more.
struct Grid {
    whole: Aabb3d,
    cells_per_unit: f32,
    /// A cell's bucket is its hash, shifted right by this.
    shift: u32,
    /// Bucket `i`'s blasts are `filed[starts[i]..starts[i + 1]]`.
    starts: Vec<u32>,
    filed: Vec<u32>,
}

impl Grid {
    fn new(blasts: impl ExactSizeIterator<Item = (u32, Aabb3d)>, cell: f32) -> Self {
        // A blast covers about four cells, and most buckets should be empty.
        let buckets = (32 * blasts.len()).min(1 << 20).next_power_of_two();
        let mut grid = Self {
            whole: Aabb3d { min: Vec3A::MAX, max: Vec3A::MIN },
            cells_per_unit: 1. / cell,
            shift: 64 - buckets.ilog2(),
            starts: vec![0; buckets + 1],
            filed: Vec::new(),
        };
        let mut entries = Vec::new();
        for (index, extent) in blasts {
            grid.whole = grid.whole.merge(&extent);
            _ = grid.buckets(extent, |bucket| {
                entries.push((bucket, index));
                ControlFlow::Continue(())
            });
        }
        entries.iter().for_each(|&(bucket, _)| grid.starts[bucket] += 1);
        for bucket in 1..grid.starts.len() {
            grid.starts[bucket] += grid.starts[bucket - 1];
        }
        // Each bucket now holds its end, and counts down to its start as it is filled.
        grid.filed = vec![0; entries.len()];
        for (bucket, index) in entries {
            grid.starts[bucket] -= 1;
            grid.filed[grid.starts[bucket] as usize] = index;
        }
        grid
    }

    /// Visits each blast that may overlap `extent`.
    #[inline]
    fn candidates(
        &self,
        extent: Aabb3d,
        mut visit: impl FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        if !extent.intersects(&self.whole) {
            return ControlFlow::Continue(());
        }
        self.buckets(extent, |bucket| {
            let filed = &self.filed[self.starts[bucket] as usize..self.starts[bucket + 1] as usize];
            filed.iter().copied().try_for_each(&mut visit)
        })
    }

    /// Visits the bucket of each cell under `extent`.
    #[inline]
    fn buckets(
        &self,
        extent: Aabb3d,
        mut visit: impl FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let cell = |corner: Vec3A| (corner * self.cells_per_unit).as_ivec3();
        let bucket = |x: i32, y: i32, z: i32| {
            let [x, y, z] = [x, y, z].map(|axis| u64::from(axis.cast_unsigned()));
            (scramble(x ^ y << 21 ^ z << 42) >> self.shift) as usize
        };
        let first = cell(extent.min);
        if extent.min == extent.max {
            return visit(bucket(first.x, first.y, first.z));
        }
        let last = cell(extent.max);
        for z in first.z..=last.z {
            for y in first.y..=last.y {
                (first.x..=last.x).try_for_each(|x| visit(bucket(x, y, z)))?;
            }
        }
        ControlFlow::Continue(())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use bevy_rubble_core::internal::determinism::seeded;
    use rand::RngExt;

    use super::*;
    use crate::law::launch::scatter;

    #[test]
    fn the_grid_finds_what_trying_every_blast_finds() {
        let rng = &mut seeded(1);
        let mut hits = 0;
        for space in [BlastSpace::TopDown, BlastSpace::YUp] {
            for (count, largest) in [(1, 300.), (7, 0.), (300, 30.), (300, 900.), (300, 1e5)] {
                let blast = |_| {
                    BoundingSphere::new(scatter(500., rng), largest * rng.random::<f32>().powi(4))
                };
                let blasts: Vec<_> = (0..count).map(blast).collect();
                let mut reach = Reach::new(&blasts, space);
                for _ in 0..500 {
                    let (center, radius) = (scatter(600., rng), 200. * rng.random::<f32>().powi(4));
                    let mut found = BTreeSet::new();
                    reach.touching(center, radius, |index, _| {
                        found.insert(index);
                        ControlFlow::Continue(())
                    });
                    let touches = |blast: &BoundingSphere| {
                        space.distance(center, blast.center.into()) <= blast.radius() + radius
                    };
                    assert!(
                        found
                            .iter()
                            .copied()
                            .eq((0..count).filter(|&index| touches(&blasts[index as usize])))
                    );
                    hits += found.len();
                }
            }
        }
        assert!(hits > 1000);
    }
}
