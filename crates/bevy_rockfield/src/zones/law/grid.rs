//! Finds the zones that matter to a rock, without trying them all.

use core::{fmt, ops::Range};

use bevy::prelude::*;

use super::shapes::Zone;
use crate::law::Bounds;

/// A coarse grid over a field's regions. It is made anew in each step, and no result depends on it.
#[derive(Clone, Default)]
pub(crate) struct ZoneGrid {
    min: Vec3A,
    cells_per_unit: Vec3A,
    /// Cells along each axis, and the steps between neighbours in `cells`.
    counts: Vec3A,
    strides: Vec3A,
    cells: Vec<Cell>,
    /// The least share in each cell, as far as its rocks look ahead.
    least_shares: Vec<f32>,
    /// The square of the highest speed, against any zone, of the rocks that it allows for.
    speed_squared: f32,
}

/// What a part of the field has.
#[derive(Clone)]
pub(super) struct Cell {
    /// The share under the zones in `near`.
    pub share: f32,
    /// A bit for each zone whose edge may be near.
    pub near: [u64; 4],
}

impl Cell {
    /// The cell that leaves nothing out.
    pub fn whole(share: f32, zones: usize) -> Self {
        let word = |word: usize| {
            u64::MAX.unbounded_shr(64u32.saturating_sub(zones.saturating_sub(64 * word) as u32))
        };
        Self { share, near: core::array::from_fn(word) }
    }

    /// The zones in `near`, in order.
    #[inline]
    pub fn zones(&self) -> impl Iterator<Item = usize> + use<> {
        let (mut near, mut word) = (self.near, 0);
        core::iter::from_fn(move || {
            while *near.get(word)? == 0 {
                word += 1;
            }
            let bit = near[word].trailing_zeros() as usize;
            near[word] &= near[word] - 1;
            Some(64 * word + bit)
        })
    }
}

impl ZoneGrid {
    /// Lays it over `bounds`, for about this many `rocks`. They look `seconds` ahead, at up to `speed`.
    pub fn update(
        &mut self,
        (zones, velocities): (&[Zone], &[Vec3]),
        elsewhere: f32,
        bounds: Bounds,
        rocks: f64,
        (speed, seconds): (f32, f32),
    ) {
        let (flat, size) = (bounds.is_flat(), bounds.size().max(Vec3::splat(1e-6)));
        let wanted = (rocks as f32 / 16.).min(128. * zones.len() as f32 + 4096.).min(16_384.);
        let side = if flat {
            (size.x * size.y / wanted).sqrt()
        } else {
            ops::cbrt(size.element_product() / wanted)
        };
        let counts =
            (size / side).clamp(Vec3::ONE, Vec3::splat(if flat { 256. } else { 32. })).as_uvec3();
        let (counts, min) =
            if flat { (counts.with_z(1), bounds.min.with_z(0.)) } else { (counts, bounds.min) };
        let step = size / counts.as_vec3();
        (self.min, self.counts, self.speed_squared) =
            (min.into(), counts.as_vec3a(), speed * speed);
        self.cells_per_unit = if flat { step.recip().with_z(0.) } else { step.recip() }.into();
        let strides = UVec3::new(1, counts.x, counts.x * counts.y);
        self.strides = strides.as_vec3a();
        self.cells.clear();
        self.cells.resize(counts.element_product() as usize, Cell::whole(elsewhere, 0));
        self.least_shares.clear();
        self.least_shares.resize(self.cells.len(), elsewhere);

        // Half a cell's diagonal, and room for rounding.
        let slack = 0.51 * step.length() + 1e-5 * (min.abs() + size).max_element();
        for (index, (zone, own)) in zones.iter().zip(velocities).enumerate() {
            let reach = slack + (speed + own.length()) * seconds;
            let extent = zone.extent(flat).grown(reach);
            let span = |axis: usize| -> Range<u32> {
                let cell = |at: f32| ((at - min[axis]) / step[axis]).clamp(0., counts[axis] as f32);
                if flat && axis == 2 {
                    0..1
                } else {
                    cell(extent.min[axis]) as u32..cell(extent.max[axis]).ceil() as u32
                }
            };
            for at in span(2)
                .flat_map(|z| span(1).flat_map(move |y| span(0).map(move |x| UVec3::new(x, y, z))))
            {
                let out = zone.distance(min + (at.as_vec3() + 0.5) * step, flat);
                let at = at.dot(strides) as usize;
                let (cell, least) = (&mut self.cells[at], &mut self.least_shares[at]);
                *least = zone.least_share(out, reach, *least);
                if out < -reach {
                    *cell = Cell::whole(zone.share, 0);
                } else if out <= zone.edge + reach {
                    cell.near[index / 64] |= 1 << (index % 64);
                }
            }
        }
    }

    /// No more than any share that each of four rocks can meet, if they are not too fast.
    #[inline(always)]
    pub fn least_shares(&self, points: [Vec3A; 4]) -> Vec4 {
        /// Adding this rounds a small number to a whole one, which the lowest bits then hold.
        const ROUNDER: f32 = (3 << 22) as f32;
        let by_axis = Mat4::from_cols_array_2d(&points.map(|it| it.extend(0.).into())).transpose();
        let (mut is_covered, mut index) = (BVec4A::TRUE, Vec4::splat(ROUNDER));
        for axis in 0..3 {
            if axis == 2 && self.cells_per_unit.z == 0. {
                break;
            }
            let at = (by_axis.col(axis) - self.min[axis]) * self.cells_per_unit[axis];
            is_covered &= at.cmpge(Vec4::ZERO) & at.cmplt(Vec4::splat(self.counts[axis]));
            // On a border, either cell will do.
            index += (at - 0.5 + ROUNDER - ROUNDER) * self.strides[axis];
        }
        let share = |index: f32| {
            *self.least_shares.get((index.to_bits() & 0xfffff) as usize).unwrap_or(&0.)
        };
        Vec4::select(is_covered, index.map(share), Vec4::ZERO)
    }

    /// The cell of a rock, unless it is outside the grid or too fast.
    #[inline(always)]
    pub(super) fn cell(&self, point: Vec3, velocity: Vec3) -> Option<&Cell> {
        let at = (Vec3A::from(point) - self.min) * self.cells_per_unit;
        let is_covered = (at.cmpge(Vec3A::ZERO) & at.cmplt(self.counts)).all()
            & (velocity.length_squared() <= self.speed_squared);
        self.cells
            .get(is_covered.then(|| at.as_ivec3().as_vec3a().dot(self.strides) as i32)? as usize)
    }
}

impl PartialEq for ZoneGrid {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl fmt::Debug for ZoneGrid {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("..")
    }
}
