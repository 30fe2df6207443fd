//! A ball among tiles.

use std::collections::VecDeque;

use bevy::{
    math::bounding::{Aabb3d, BoundingVolume},
    platform::collections::HashSet,
    prelude::*,
};

use crate::terrain::{
    law::{Outline, Terrain, TerrainChange, TerrainHit, TerrainTile},
    model::{TileTerrain, page_and_bit},
};

/// The least and the most radius that a ball is taken to have, in tiles.
const LEAST_RADIUS: f32 = 1e-3;
const MOST_RADIUS: f32 = 32.;
/// The most new tiles that a buried ball looks through for a way out.
const MAX_SEARCHED: usize = 4096;
const WAYS: [IVec2; 4] = [IVec2::Y, IVec2::NEG_X, IVec2::X, IVec2::NEG_Y];
/// A sweep of more tiles than this is taken in halves.
const LONGEST_SWEEP: f32 = 6.;

impl TileTerrain {
    fn radius_in_tiles(&self, radius: f32) -> f32 {
        // Unlike `clamp`, this turns NaN into the least.
        MOST_RADIUS.min(LEAST_RADIUS.max(radius / self.tile_size))
    }

    /// The corners of the cells that a box (in tiles) overlaps, unless none of them was ever
    /// filled.
    fn cells_under(&self, min: Vec2, max: Vec2) -> Option<IRect> {
        let filled = self.filled?;
        let cells = IRect {
            min: min.floor().as_ivec2().max(filled.min),
            max: max.floor().as_ivec2().min(filled.max),
        };
        cells.min.cmple(cells.max).all().then_some(cells)
    }

    /// Visits the first cell of each page that has some of these `cells`, with the bits of those
    /// that are filled.
    fn for_each_page(&self, cells: IRect, mut visit: impl FnMut(IVec2, u64)) {
        for y in cells.min.y >> 3..(cells.max.y >> 3) + 1 {
            for x in cells.min.x >> 3..(cells.max.x >> 3) + 1 {
                let Some(bits) = self.pages.get(&IVec2::new(x, y)) else { continue };
                let first = IVec2::new(x, y) * 8;
                let before = (cells.min - first).max(IVec2::ZERO);
                let after = (first + 7 - cells.max).max(IVec2::ZERO);
                let columns =
                    u64::from(u8::MAX << before.x & u8::MAX >> after.x) * 0x0101_0101_0101_0101;
                let rows = u64::MAX << (8 * before.y) & u64::MAX >> (8 * after.y);
                visit(first, bits & columns & rows);
            }
        }
    }

    /// Visits the low corner and the outline of each tile in some cells.
    fn for_each_tile(&self, cells: IRect, mut visit: impl FnMut(Vec2, Outline)) {
        self.for_each_page(cells, |first, mut bits| {
            while bits != 0 {
                let index = bits.trailing_zeros() as i32;
                let cell = first + IVec2::new(index % 8, index / 8);
                visit(cell.as_vec2(), Outline::of(self.filled_tile(cell)));
                bits &= bits - 1;
            }
        });
    }

    /// [`Terrain::sweep`], for a ball that `may_overlap` a one-way platform or not.
    fn sweep_ball(
        &self,
        from: Vec3,
        to: Vec3,
        radius: f32,
        may_overlap: bool,
    ) -> Option<TerrainHit> {
        let [from, to] = [from, to].map(|end| self.to_tiles(end.xy()));
        self.sweep_tiles(from, to, self.radius_in_tiles(radius), may_overlap)
    }

    /// The same, in tiles.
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
            let middle = Some(from.midpoint(to))
                .filter(|middle| middle.is_finite() && ![from, to].contains(middle))?;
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

    /// For each page, a box around the cells that have been set since the last step.
    pub(super) fn edits(&self) -> impl Iterator<Item = Aabb3d> {
        self.edited.keys().map(|&page| {
            let [min, max] = [page, page + 1].map(|page| self.cell_rect(page * 8).min);
            Aabb3d::from_min_max(min.extend(-1e30), max.extend(1e30))
        })
    }

    /// A point that is `radius` past the solid tiles at `center`, if it is in one. A ball that new
    /// tiles have buried leaves through new tiles if it can, and so stays on its side of the old
    /// walls and floors.
    fn leave_solids(&self, center: Vec2, radius: f32) -> Option<Vec2> {
        let cell =
            Some(center.floor().as_ivec2()).filter(|&cell| self.get(cell) == TerrainTile::Solid)?;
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
        let cell = center.floor().as_ivec2();
        let mut ways = WAYS.to_vec();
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
        let mut seen = HashSet::from([start]);
        let mut next = VecDeque::from([start]);
        while let Some(cell) = next.pop_front().filter(|_| seen.len() < MAX_SEARCHED) {
            for other in WAYS.map(|way| cell + way) {
                if self.get(other) != TerrainTile::Solid {
                    return Some(other.as_vec2() + 0.5);
                }
                if self.is_edited(other) && seen.insert(other) {
                    next.push_back(other);
                }
            }
        }
        None
    }
}

impl Terrain for TileTerrain {
    fn sweep(&self, from: Vec3, to: Vec3, radius: f32) -> Option<TerrainHit> {
        self.sweep_ball(from, to, radius, false)
    }

    fn sweep_from_overlap(&self, from: Vec3, to: Vec3, radius: f32) -> Option<TerrainHit> {
        self.sweep_ball(from, to, radius, true)
    }

    fn push_out(&self, center: Vec3, radius: f32) -> Option<Vec3> {
        let start = self.to_tiles(center.xy());
        let radius = self.radius_in_tiles(radius);
        let mut at = self.leave_solids(start, radius).unwrap_or(start);
        // A corner takes two moves. A ball that fits nowhere near is left where the last puts it.
        for _ in 0..8 {
            let mut longest = Vec2::ZERO;
            let Some(cells) = self.cells_under(at - radius, at + radius) else { break };
            self.for_each_tile(cells, |corner, outline| {
                let way = outline.way_out(at - corner, radius).unwrap_or_default();
                if way.length_squared() > longest.length_squared() {
                    longest = way;
                }
            });
            if longest.length() <= 1e-4 * radius {
                break;
            }
            at += longest;
        }
        (at != start).then(|| center + ((at - start) * self.tile_size).extend(0.))
    }

    fn is_empty_within(&self, min: Vec3, max: Vec3) -> bool {
        let min = self.to_tiles(min.xy()) - LEAST_RADIUS;
        let max = self.to_tiles(max.xy()) + LEAST_RADIUS;
        let Some(cells) = self.cells_under(min, max) else { return true };
        // Sweeping is quicker than searching a large box.
        if cells.size().max_element() > 32 {
            return false;
        }
        let mut filled = 0;
        self.for_each_page(cells, |_, bits| filled |= bits);
        filled == 0
    }

    fn bottom(&self) -> f32 {
        self.cell_rect(self.filled.unwrap_or_default().min).min.y
    }

    fn change(&self) -> TerrainChange {
        match self.edits().reduce(|a, b| a.merge(&b)) {
            _ if !self.is_seen() => TerrainChange::Everywhere,
            Some(all) => TerrainChange::Within { min: all.min.into(), max: all.max.into() },
            None => TerrainChange::Nowhere,
        }
    }
}
