//! Finds the blasts that may reach a point, without trying them all.

use core::ops::RangeInclusive;

use bevy::prelude::*;

use super::space::BlastSpace;

/// The most cells along a side of the grid.
const MAX_SIDE: f32 = 256.;

/// What one blast reaches. In 2D it is a disc.
pub(crate) struct Sphere {
    pub source: Vec3,
    pub radius: f32,
}

/// A step's blasts, filed in a grid over the ground.
pub(crate) struct Reach<'a> {
    blasts: &'a [Sphere],
    space: BlastSpace,
    area: Rect,
    cells: UVec2,
    cells_per_unit: Vec2,
    /// Cell `i`'s blasts are `filed[starts[i]..starts[i + 1]]`.
    starts: Vec<u32>,
    filed: Vec<u32>,
}

impl<'a> Reach<'a> {
    pub fn new(blasts: &'a [Sphere], space: BlastSpace) -> Self {
        let footprint = |blast: &Sphere| footprint(space, blast.source, blast.radius);
        let area = blasts.iter().map(footprint).fold(Rect::EMPTY, |all, one| all.union(one));
        // With cells of the root-mean-square radius, blasts cover a few each on average.
        let squares: f32 = blasts.iter().map(|blast| blast.radius * blast.radius).sum();
        let typical = (squares / blasts.len() as f32).sqrt();
        let side = (8. * (blasts.len() as f32).sqrt()).clamp(1., MAX_SIDE);
        let cells =
            (area.size() / typical).to_array().map(|cells| cells.max(1.).min(side) as u32).into();
        let mut reach = Self {
            blasts,
            space,
            area,
            cells,
            cells_per_unit: cells.as_vec2() / area.size().max(Vec2::splat(1e-30)),
            starts: vec![0; cells.element_product() as usize + 1],
            filed: Vec::new(),
        };

        let mut entries = Vec::new();
        for (index, blast) in (0..).zip(blasts) {
            entries.extend(reach.rows(footprint(blast)).flatten().map(|cell| (cell, index)));
        }
        entries.iter().for_each(|&(cell, _)| reach.starts[cell] += 1);
        for cell in 1..reach.starts.len() {
            reach.starts[cell] += reach.starts[cell - 1];
        }
        // Each cell now holds its end, and counts down to its start as it is filled.
        reach.filed = vec![0; entries.len()];
        for (cell, index) in entries {
            reach.starts[cell] -= 1;
            reach.filed[reach.starts[cell] as usize] = index;
        }
        reach
    }

    /// Calls `hit` with the index and distance of each blast that touches a disc or ball. A blast
    /// may come more than once.
    #[inline]
    pub fn touching(&self, center: Vec3, radius: f32, mut hit: impl FnMut(u32, f32)) {
        let footprint = footprint(self.space, center, radius);
        if !(footprint.max.cmpge(self.area.min) & footprint.min.cmple(self.area.max)).all() {
            return;
        }
        for row in self.rows(footprint) {
            for &index in
                &self.filed[self.starts[*row.start()] as usize..self.starts[row.end() + 1] as usize]
            {
                let blast = &self.blasts[index as usize];
                let distance = self.space.distance(center, blast.source);
                if distance <= blast.radius + radius {
                    hit(index, distance);
                }
            }
        }
    }

    /// The cells under `rect`, a row at a time.
    #[inline]
    fn rows(&self, rect: Rect) -> impl Iterator<Item = RangeInclusive<usize>> + use<> {
        let cell =
            |at: Vec2| ((at - self.area.min) * self.cells_per_unit).as_uvec2().min(self.cells - 1);
        let (first, last, width) = (cell(rect.min), cell(rect.max), self.cells.x);
        (first.y..last.y + 1)
            .map(move |y| (y * width + first.x) as usize..=(y * width + last.x) as usize)
    }
}

/// The square around a disc or ball, in the plane that things spread over most.
#[inline]
fn footprint(space: BlastSpace, center: Vec3, radius: f32) -> Rect {
    let center = if space == BlastSpace::YUp { center.xz() } else { center.xy() };
    Rect { min: center - radius, max: center + radius }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use bevy_rubble_core::internal::determinism::seeded;
    use rand::RngExt;

    use super::*;
    use crate::law::scatter;

    #[test]
    fn the_grid_finds_what_trying_every_blast_finds() {
        let rng = &mut seeded(1);
        let mut hits = 0;
        for space in [BlastSpace::TopDown, BlastSpace::YUp] {
            for (count, largest) in [(1, 300.), (7, 0.), (300, 30.), (300, 900.)] {
                let blast = |_| Sphere {
                    source: scatter(500., rng),
                    radius: largest * rng.random::<f32>().powi(4),
                };
                let blasts: Vec<_> = (0..count).map(blast).collect();
                let reach = Reach::new(&blasts, space);
                for _ in 0..500 {
                    let (center, radius) = (scatter(600., rng), 200. * rng.random::<f32>().powi(4));
                    let mut found = BTreeSet::new();
                    reach.touching(center, radius, |index, _| _ = found.insert(index));
                    let touches = |blast: &Sphere| {
                        space.distance(center, blast.source) <= blast.radius + radius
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
