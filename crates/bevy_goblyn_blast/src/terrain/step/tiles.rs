//! A ball among tiles.

use std::collections::VecDeque;

use bevy::{platform::collections::HashSet, prelude::*};

use crate::terrain::{
    law::{Outline, Terrain, TerrainChange, TerrainHit, TerrainTile},
    model::{TileTerrain, floor, page_and_bit},
};

/// The least and the most radius that a ball is taken to have, in tiles.
const RADII: (f32, f32) = (1e-3, 32.);
/// The most new tiles that a buried ball looks through for a way out.
const MAX_SEARCHED: usize = 4096;
const WAYS: [IVec2; 4] = [IVec2::Y, IVec2::NEG_X, IVec2::X, IVec2::NEG_Y];
/// A sweep of more tiles than this is taken in halves.
const LONGEST_SWEEP: f32 = 6.;

impl TileTerrain {
    #[inline]
    fn radius_in_tiles(&self, radius: f32) -> f32 {
        (radius / self.tile_size).max(RADII.0).min(RADII.1)
    }

    /// The corners of the cells that a box (in tiles) overlaps, unless none of them was ever filled.
    #[inline]
    fn cells_under(&self, min: Vec2, max: Vec2) -> Option<(IVec2, IVec2)> {
        let (low, high) = self.filled?;
        let (low, high) = (floor(min).max(low), floor(max).min(high));
        low.cmple(high).all().then_some((low, high))
    }

    /// Visits the first cell of each page that has some of these cells, with the bits of those that are filled.
    #[inline(always)]
    fn for_each_page(&self, (low, high): (IVec2, IVec2), mut visit: impl FnMut(IVec2, u64)) {
        for y in low.y >> 3..(high.y >> 3) + 1 {
            for x in low.x >> 3..(high.x >> 3) + 1 {
                let Some(bits) = self.pages.get(&IVec2::new(x, y)) else { continue };
                let first = IVec2::new(x, y) * 8;
                let (from, spare) =
                    ((low - first).max(IVec2::ZERO), (first + 7 - high).max(IVec2::ZERO));
                let columns =
                    u64::from(u8::MAX << from.x & u8::MAX >> spare.x) * 0x0101_0101_0101_0101;
                visit(first, bits & columns & u64::MAX << (8 * from.y) & u64::MAX >> (8 * spare.y));
            }
        }
    }

    /// Visits the low corner and the outline of each tile in some cells.
    #[inline(always)]
    fn for_each_tile(&self, cells: (IVec2, IVec2), mut visit: impl FnMut(Vec2, Outline)) {
        self.for_each_page(cells, |first, mut bits| {
            while bits != 0 {
                let index = bits.trailing_zeros() as i32;
                let cell = first + IVec2::new(index % 8, index / 8);
                visit(cell.as_vec2(), Outline::of(self.filled_tile(cell)));
                bits &= bits - 1;
            }
        });
    }

    /// [`Terrain::sweep`], in tiles.
    fn sweep_tiles(
        &self,
        from: Vec2,
        to: Vec2,
        radius: f32,
        may_overlap: bool,
    ) -> Option<TerrainHit> {
        let cells = self.cells_under(from.min(to) - radius, from.max(to) + radius)?;
        let step = to - from;
        if step.abs().max_element() > LONGEST_SWEEP + radius {
            let middle =
                Some(from.midpoint(to)).filter(|it| it.is_finite() && ![from, to].contains(it))?;
            let half = |from, to, before: f32| {
                let hit = self.sweep_tiles(from, to, radius, may_overlap)?;
                Some(TerrainHit { fraction: before + hit.fraction / 2., ..hit })
            };
            return half(from, middle, 0.).or_else(|| half(middle, to, 0.5));
        }
        let mut first = None;
        self.for_each_tile(cells, |corner, outline| {
            first =
                TerrainHit::first(first, outline.sweep(from - corner, step, radius, may_overlap));
        });
        first.map(|hit| TerrainHit { depth: hit.depth * self.tile_size, ..hit })
    }

    fn is_edited(&self, cell: IVec2) -> bool {
        let (page, bit) = page_and_bit(cell);
        self.edited.get(&page).is_some_and(|bits| bits & bit != 0)
    }

    /// A box around the cells that have been set since the last step.
    pub(super) fn edits(&self) -> TerrainChange {
        self.edited.iter().fold(TerrainChange::Nowhere, |all, (&page, &bits)| {
            let columns = bits.to_le_bytes().into_iter().fold(0, |all, row| all | row);
            let low = IVec2::new(columns.trailing_zeros() as i32, bits.trailing_zeros() as i32 / 8);
            let high =
                7 - IVec2::new(columns.leading_zeros() as i32, bits.leading_zeros() as i32 / 8);
            let (min, max) =
                (self.cell_rect(page * 8 + low).min, self.cell_rect(page * 8 + high).max);
            all.and(TerrainChange::Within { min: min.extend(f32::MIN), max: max.extend(f32::MAX) })
        })
    }

    /// Whether a box in the world may overlap one of those cells.
    #[inline]
    pub(super) fn has_edits_within(&self, min: Vec3, max: Vec3) -> bool {
        if self.edited.len() <= 8 {
            let meets = |corner: Vec2| {
                corner.cmple(max.xy()).all() & (corner + 8. * self.tile_size).cmpge(min.xy()).all()
            };
            return self.edited.keys().any(|page| meets(self.cell_rect(page * 8).min));
        }
        let (low, high): (IVec2, IVec2) =
            (self.cell_at(min.xy()) >> 3, self.cell_at(max.xy()) >> 3);
        let is_edited = |x, y| self.edited.contains_key(&IVec2::new(x, y));
        (high - low).max_element() > 1
            || (low.y..=high.y).any(|y| (low.x..=high.x).any(|x| is_edited(x, y)))
    }

    /// A point that is `radius` past the solid tiles at `center`, if it is in one. A ball that new tiles have buried
    /// leaves through new tiles if it can, and so stays on its side of the old walls and floors.
    fn leave_solids(&self, center: Vec2, radius: f32) -> Option<Vec2> {
        let cell = Some(floor(center)).filter(|&cell| self.get(cell) == TerrainTile::Solid)?;
        let is_new = |cell| self.is_edited(cell);
        let through_new =
            || self.straight_out(center, radius, is_new).or_else(|| self.winding_out(cell));
        is_new(cell)
            .then(through_new)
            .flatten()
            .or_else(|| self.straight_out(center, radius, |_| true))
    }

    /// The nearest way out along an axis, through solid tiles that it `may_cross`.
    fn straight_out(
        &self,
        center: Vec2,
        radius: f32,
        may_cross: impl Fn(IVec2) -> bool,
    ) -> Option<Vec2> {
        let (cell, mut ways) = (floor(center), WAYS.to_vec());
        for distance in 1.. {
            let open =
                ways.iter().filter(|&&way| self.get(cell + way * distance) != TerrainTile::Solid);
            let moves = open
                .map(|way| way.as_vec2())
                .map(|way| (way, distance as f32 - 0.5 + (cell.as_vec2() + 0.5 - center).dot(way)));
            if let Some((way, length)) = moves.min_by(|a, b| a.1.total_cmp(&b.1)) {
                return Some(center + way * (length + radius.min(0.5)));
            }
            ways.retain(|&way| may_cross(cell + way * distance));
            ways.first()?;
        }
        None
    }

    /// The middle of the nearest open cell that new tiles lead to.
    fn winding_out(&self, start: IVec2) -> Option<Vec2> {
        let (mut seen, mut next) = (HashSet::from([start]), VecDeque::from([start]));
        while let Some(cell) = next.pop_front().filter(|_| seen.len() < MAX_SEARCHED) {
            for other in WAYS.map(|way| cell + way) {
                if self.get(other) != TerrainTile::Solid {
                    return Some(other.as_vec2() + 0.5);
                }
                next.extend((self.is_edited(other) && seen.insert(other)).then_some(other));
            }
        }
        None
    }
}

impl Terrain for TileTerrain {
    #[inline]
    fn sweep(&self, from: Vec3, to: Vec3, radius: f32) -> Option<TerrainHit> {
        self.sweep_tiles(
            self.to_tiles(from.xy()),
            self.to_tiles(to.xy()),
            self.radius_in_tiles(radius),
            false,
        )
    }

    fn sweep_from_overlap(&self, from: Vec3, to: Vec3, radius: f32) -> Option<TerrainHit> {
        self.sweep_tiles(
            self.to_tiles(from.xy()),
            self.to_tiles(to.xy()),
            self.radius_in_tiles(radius),
            true,
        )
    }

    fn push_out(&self, center: Vec3, radius: f32) -> Option<Vec3> {
        let (start, radius) = (self.to_tiles(center.xy()), self.radius_in_tiles(radius));
        let mut at = self.leave_solids(start, radius).unwrap_or(start);
        // A corner takes two moves. A ball that fits nowhere near is left where the last puts it.
        for _ in 0..8 {
            let mut longest = Vec2::ZERO;
            let Some(cells) = self.cells_under(at - radius, at + radius) else { break };
            self.for_each_tile(cells, |corner, outline| {
                let way = outline.way_out(at - corner, radius).unwrap_or_default();
                longest =
                    if way.length_squared() > longest.length_squared() { way } else { longest };
            });
            if longest.length() <= 1e-4 * radius {
                break;
            }
            at += longest;
        }
        (at != start).then(|| center + ((at - start) * self.tile_size).extend(0.))
    }

    #[inline]
    fn is_empty_within(&self, min: Vec3, max: Vec3) -> bool {
        let (min, max) = (self.to_tiles(min.xy()) - RADII.0, self.to_tiles(max.xy()) + RADII.0);
        let Some(cells) = self.cells_under(min, max) else { return true };
        // Sweeping is quicker than searching a large box.
        if (cells.1 - cells.0).max_element() > 32 {
            return false;
        }
        let mut filled = 0;
        self.for_each_page(cells, |_, bits| filled |= bits);
        filled == 0
    }

    fn bottom(&self) -> f32 {
        self.cell_rect(self.filled.unwrap_or_default().0).min.y
    }

    fn change(&self) -> TerrainChange {
        if self.is_seen() { self.edits() } else { TerrainChange::Everywhere }
    }
}
