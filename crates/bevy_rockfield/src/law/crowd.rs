//! Room for rocks that must not overlap.

use bevy::{platform::collections::HashMap, prelude::*};

/// How many places a rock tries before it is left out.
pub(crate) const TRIES: u32 = 48;

/// Discs or balls, filed by place.
pub(crate) struct Crowd {
    cells: HashMap<IVec3, Vec<(Vec3, f32)>>,
    cell_size: f32,
    flat: bool,
}

impl Crowd {
    /// `rocks` are positions and radii. Those to come have radii of at most `largest`.
    pub fn new(rocks: Vec<(Vec3, f32)>, largest: f32, flat: bool) -> Self {
        let cell_size = rocks.iter().map(|rock| rock.1).fold(largest, f32::max) + largest;
        let mut crowd = Self { cells: default(), cell_size, flat };
        for (position, radius) in rocks {
            crowd.add(position, radius);
        }
        crowd
    }

    fn flatten(&self, position: Vec3) -> Vec3 {
        if self.flat { position.with_z(0.) } else { position }
    }

    fn cell(&self, position: Vec3) -> IVec3 {
        (self.flatten(position) / self.cell_size).floor().as_ivec3()
    }

    fn add(&mut self, position: Vec3, radius: f32) {
        let rock = (self.flatten(position), radius);
        self.cells.entry(self.cell(position)).or_default().push(rock);
    }

    /// Adds a rock if it overlaps none, and returns whether it did.
    pub(super) fn claim(&mut self, position: Vec3, radius: f32) -> bool {
        if self.cell_size == 0. {
            return true;
        }
        let cell = self.cell(position);
        let position = self.flatten(position);
        let mut near = neighbours(self.flat)
            .filter_map(|step| self.cells.get(&cell.wrapping_add(step)))
            .flatten();
        let is_free = near.all(|&(other, size)| position.distance(other) >= radius + size);
        drop(near);
        if is_free {
            self.add(position, radius);
        }
        is_free
    }
}

/// The steps from a cell to itself and to each cell that it touches.
pub(crate) fn neighbours(flat: bool) -> impl Iterator<Item = IVec3> {
    (if flat { 9..18 } else { 0..27 })
        .map(|index| IVec3::new(index % 3, index / 3 % 3, index / 9) - 1)
}
