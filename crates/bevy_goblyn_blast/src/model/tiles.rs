//! A terrain of square tiles.

use bevy::{platform::collections::HashMap, prelude::*};
use bevy_rubble_core::{
    InvalidSetting,
    internal::checks::{MAX_MAGNITUDE, check, check_number, check_vector},
};

use crate::law::{Outline, Terrain, TerrainChange, TerrainHit, TerrainTile};

/// The furthest that a cell may be from cell (0, 0) on each axis.
const MAX_CELL: i32 = 1 << 20;
/// The least and the most radius that a ball is taken to have, in tiles.
const RADII: (f32, f32) = (1e-3, 32.);
/// A sweep of more tiles than this is taken in halves.
const LONGEST_SWEEP: f32 = 6.;

/// A grid of tiles that chunks bounce off and lie on. Insert it, and it is in use.
///
/// In a top-down view its tiles are walls that stand on the ground. Change it at any time: chunks
/// that lose their support fall. It follows [`ShiftOrigin`](crate::ShiftOrigin), and is saved like any
/// reflected resource.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_goblyn_blast::prelude::*;
/// let mut tiles = TileTerrain::new(Vec2::ZERO, 32.);
/// (0..20).for_each(|x| tiles.set(IVec2::new(x, -1), TerrainTile::Solid));
/// tiles.set(IVec2::new(5, 2), TerrainTile::OneWay);
/// App::new().insert_resource(tiles);
/// ```
#[derive(Resource, Clone, Debug, Reflect)]
#[reflect(Resource, Clone, Default)]
#[type_path = "bevy_goblyn_blast"]
pub struct TileTerrain {
    origin: Vec2,
    tile_size: f32,
    /// A bit for each cell that is not empty, in pages of 8 by 8. So a map costs what is in it, however wide.
    pages: HashMap<IVec2, u64>,
    /// The tiles that are neither empty nor solid.
    shapes: HashMap<IVec2, TerrainTile>,
    /// The corners of the cells that have ever been filled.
    filled: Option<(IVec2, IVec2)>,
    #[reflect(ignore)]
    edits: Edits,
}

/// Where tiles have been set since the last step. A terrain that is new, copied or loaded may differ anywhere.
#[derive(Debug)]
struct Edits(TerrainChange);

impl Default for Edits {
    fn default() -> Self {
        Self(TerrainChange::Everywhere)
    }
}

impl Clone for Edits {
    fn clone(&self) -> Self {
        default()
    }
}

impl Default for TileTerrain {
    /// Empty, with tiles of 32 units from the origin.
    fn default() -> Self {
        Self::new(Vec2::ZERO, 32.)
    }
}

impl TileTerrain {
    /// An empty grid. `origin` is the low corner of cell (0, 0), and x and y grow as the world's do.
    /// `tile_size` is in world units.
    pub fn new(origin: Vec2, tile_size: f32) -> Self {
        Self {
            origin,
            tile_size,
            pages: default(),
            shapes: default(),
            filled: None,
            edits: default(),
        }
    }

    /// Puts `tile` in `cell`. A cell beyond ±1,048,576, or a slope's height outside 0 to 1, logs an
    /// error and changes nothing.
    pub fn set(&mut self, cell: IVec2, tile: TerrainTile) {
        if let Err(error) = check_tile(cell, tile) {
            return error!("TileTerrain::set ignored: {error}");
        }
        if self.get(cell) == tile {
            return;
        }
        let (page, bit) = page_and_bit(cell);
        let bits = self.pages.remove(&page).unwrap_or(0);
        let bits = if tile == TerrainTile::Empty { bits & !bit } else { bits | bit };
        self.pages.extend((bits != 0).then_some((page, bits)));
        match tile {
            TerrainTile::Empty | TerrainTile::Solid => self.shapes.remove(&cell),
            shape => self.shapes.insert(cell, shape),
        };
        let (low, high) = self.filled.unwrap_or((cell, cell));
        self.filled = Some((low.min(cell), high.max(cell)));
        let Rect { min, max } = self.cell_rect(cell);
        let (min, max) = (min.extend(f32::MIN), max.extend(f32::MAX));
        self.edits.0 = self.edits.0.and(TerrainChange::Within { min, max });
    }

    /// The tile in `cell`.
    pub fn get(&self, cell: IVec2) -> TerrainTile {
        let (page, bit) = page_and_bit(cell);
        match self.pages.get(&page) {
            Some(bits) if bits & bit != 0 => self.filled_tile(cell),
            _ => TerrainTile::Empty,
        }
    }

    /// The cell that a world point is in.
    pub fn cell_at(&self, point: Vec2) -> IVec2 {
        floor(self.to_tiles(point))
    }

    /// Where `cell` is in the world.
    pub fn cell_rect(&self, cell: IVec2) -> Rect {
        let min = self.origin + cell.as_vec2() * self.tile_size;
        Rect { min, max: min + self.tile_size }
    }

    /// Returns the error that the plugin would log for this terrain, before it ignores it.
    pub fn validate(&self) -> Result<(), InvalidSetting> {
        check_vector("origin", self.origin.extend(0.))?;
        check_number("tile_size", self.tile_size, 1. / MAX_MAGNITUDE..=MAX_MAGNITUDE)
    }

    pub(crate) fn shift(&mut self, offset: Vec3) {
        self.origin += offset.xy();
        if self.edits.0 != TerrainChange::Nowhere {
            self.edits = default();
        }
    }

    /// The end of a step: its edits have been seen.
    pub(crate) fn forget_edits(&mut self) {
        self.edits.0 = TerrainChange::Nowhere;
    }

    #[inline]
    fn to_tiles(&self, point: Vec2) -> Vec2 {
        (point - self.origin) / self.tile_size
    }

    #[inline]
    fn radius_in_tiles(&self, radius: f32) -> f32 {
        (radius / self.tile_size).max(RADII.0).min(RADII.1)
    }

    #[inline]
    fn filled_tile(&self, cell: IVec2) -> TerrainTile {
        self.shapes.get(&cell).copied().unwrap_or(TerrainTile::Solid)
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
    fn sweep_tiles(&self, from: Vec2, to: Vec2, radius: f32) -> Option<TerrainHit> {
        let cells = self.cells_under(from.min(to) - radius, from.max(to) + radius)?;
        let step = to - from;
        if step.abs().max_element() > LONGEST_SWEEP + radius {
            let middle =
                Some(from.midpoint(to)).filter(|it| it.is_finite() && ![from, to].contains(it))?;
            let half = |from, to, before: f32| {
                let hit = self.sweep_tiles(from, to, radius)?;
                Some(TerrainHit { fraction: before + hit.fraction / 2., ..hit })
            };
            return half(from, middle, 0.).or_else(|| half(middle, to, 0.5));
        }
        let mut first = None;
        self.for_each_tile(cells, |corner, outline| {
            first = TerrainHit::first(first, outline.sweep(from - corner, step, radius));
        });
        first.map(|hit| TerrainHit { depth: hit.depth * self.tile_size, ..hit })
    }

    /// The nearest point along an axis that is `radius` past the solid tiles at `center`, if it is in one.
    fn leave_solids(&self, center: Vec2, radius: f32) -> Option<Vec2> {
        let cell = Some(floor(center)).filter(|&cell| self.get(cell) == TerrainTile::Solid)?;
        (1..).find_map(|distance| {
            let ways = [IVec2::Y, IVec2::NEG_X, IVec2::X, IVec2::NEG_Y].into_iter();
            let open = ways.filter(|&way| self.get(cell + way * distance) != TerrainTile::Solid);
            let moves = open
                .map(|way| way.as_vec2())
                .map(|way| (way, distance as f32 - 0.5 + (cell.as_vec2() + 0.5 - center).dot(way)));
            let (way, length) = moves.min_by(|a, b| a.1.total_cmp(&b.1))?;
            Some(center + way * (length + radius.min(0.5)))
        })
    }
}

impl Terrain for TileTerrain {
    #[inline]
    fn sweep(&self, from: Vec3, to: Vec3, radius: f32) -> Option<TerrainHit> {
        self.sweep_tiles(
            self.to_tiles(from.xy()),
            self.to_tiles(to.xy()),
            self.radius_in_tiles(radius),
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
        self.edits.0
    }
}

fn check_tile(cell: IVec2, tile: TerrainTile) -> Result<(), InvalidSetting> {
    let is_near = cell.to_array().iter().all(|axis| (-MAX_CELL..=MAX_CELL).contains(axis));
    check(is_near, "cell", cell, format_args!("from -{MAX_CELL} to {MAX_CELL} on each axis"))?;
    let TerrainTile::Slope { left, right } = tile else { return Ok(()) };
    check_number("left", left, 0.0..=1.)?;
    check_number("right", right, 0.0..=1.)
}

#[inline]
fn page_and_bit(cell: IVec2) -> (IVec2, u64) {
    (cell >> 3, 1 << ((cell.x & 7) + 8 * (cell.y & 7)))
}

/// Rounds down. `Vec2::floor` is a call into the C library on older x86.
#[inline]
fn floor(point: Vec2) -> IVec2 {
    let cut = point.as_ivec2();
    cut.saturating_sub(IVec2::from(cut.as_vec2().cmpgt(point)))
}
