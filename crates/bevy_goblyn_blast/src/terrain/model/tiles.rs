//! A terrain of square tiles.

use bevy::{platform::collections::HashMap, prelude::*};
use bevy_rubble_core::{
    InvalidSetting,
    internal::{MAX_MAGNITUDE, check, check_number, check_vector, scramble},
};

use crate::terrain::law::TerrainTile;

/// The furthest that a cell may be from cell (0, 0) on each axis.
const MAX_CELL: i32 = 1 << 20;

/// A grid of tiles that chunks bounce off and lie on. Insert it, and it is in use.
///
/// In a top-down view its tiles are walls that stand on the ground. Change it at any time: chunks
/// that lose their support fall. It follows [`ShiftOrigin`](crate::ShiftOrigin), and is saved like
/// any reflected resource.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_goblyn_blast::prelude::*;
/// let mut tiles = TileTerrain::new(Vec2::ZERO, 32.);
/// for x in 0..20 {
///     tiles.set(IVec2::new(x, -1), TerrainTile::Solid);
/// }
/// tiles.set(IVec2::new(5, 2), TerrainTile::OneWay);
/// App::new().insert_resource(tiles);
/// ```
#[derive(Resource, Clone, Debug, Reflect)]
#[reflect(Resource, Clone, Default)]
#[type_path = "bevy_goblyn_blast"]
pub struct TileTerrain {
    origin: Vec2,
    pub(crate) tile_size: f32,
    /// A bit for each cell that is not empty, in pages of 8 by 8. So a map costs what is in it,
    /// however wide.
    pub(crate) pages: HashMap<IVec2, u64>,
    /// The tiles that are neither empty nor solid.
    shapes: HashMap<IVec2, TerrainTile>,
    /// The corners of the cells that have ever been filled.
    pub(crate) filled: Option<IRect>,
    pub(crate) hashes: TileHashes,
    /// The cells that have been set since the last step, in pages.
    pub(crate) edited: HashMap<IVec2, u64>,
    #[reflect(ignore)]
    is_seen: Seen,
}

/// Hashes of the tiles. They tell a terrain that a load or a rollback has put back from one that
/// the game has put in its place.
#[derive(Clone, Debug, Default, Reflect)]
#[reflect(Clone, Default)]
#[type_path = "bevy_goblyn_blast"]
pub(crate) struct TileHashes {
    pub now: u64,
    pub at_last_step: u64,
}

/// Whether this very value has been through a step. A copy has not.
#[derive(Debug, Default)]
struct Seen(bool);

impl Clone for Seen {
    fn clone(&self) -> Self {
        Self(false)
    }
}

impl Default for TileTerrain {
    /// Empty, with tiles of 32 units from the origin.
    fn default() -> Self {
        Self::new(Vec2::ZERO, 32.)
    }
}

impl TileTerrain {
    /// An empty grid. `origin` is the low corner of cell (0, 0), and x and y grow as the world's
    /// do. `tile_size` is in world units.
    pub fn new(origin: Vec2, tile_size: f32) -> Self {
        Self {
            origin,
            tile_size,
            pages: default(),
            shapes: default(),
            filled: None,
            hashes: TileHashes {
                now: hash([origin.x, origin.y, tile_size].map(f32::to_bits)),
                at_last_step: 0,
            },
            edited: default(),
            is_seen: default(),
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
        self.hashes.now ^= hash_of(cell, self.get(cell)) ^ hash_of(cell, tile);
        *self.edited.entry(page).or_default() |= bit;
        let bits = self.pages.remove(&page).unwrap_or(0);
        let bits = if tile == TerrainTile::Empty { bits & !bit } else { bits | bit };
        if bits != 0 {
            self.pages.insert(page, bits);
        }
        match tile {
            TerrainTile::Empty | TerrainTile::Solid => self.shapes.remove(&cell),
            shape => self.shapes.insert(cell, shape),
        };
        self.filled = Some(self.filled.unwrap_or(IRect { min: cell, max: cell }).union_point(cell));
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
        self.to_tiles(point).floor().as_ivec2()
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
    }

    pub(crate) fn is_seen(&self) -> bool {
        self.is_seen.0
    }

    /// The end of a step: its edits have been seen.
    pub(crate) fn forget_edits(&mut self) {
        self.hashes.at_last_step = self.hashes.now;
        self.edited = default();
        self.is_seen = Seen(true);
    }

    pub(crate) fn to_tiles(&self, point: Vec2) -> Vec2 {
        (point - self.origin) / self.tile_size
    }

    pub(crate) fn filled_tile(&self, cell: IVec2) -> TerrainTile {
        self.shapes.get(&cell).copied().unwrap_or(TerrainTile::Solid)
    }

    /// [`validate`](Self::validate), and what [`set`](Self::set) would have refused.
    #[cfg(feature = "saving")]
    pub(crate) fn check_loaded(&self) -> Result<(), InvalidSetting> {
        let corners = self.filled.iter().flat_map(|filled| [filled.min, filled.max]);
        let pages = self
            .pages
            .keys()
            .chain(self.edited.keys())
            .map(|page| page.saturating_mul(IVec2::splat(8)));
        corners.chain(pages).try_for_each(|cell| check_tile(cell, TerrainTile::Solid))?;
        self.shapes.iter().try_for_each(|(&cell, &tile)| check_tile(cell, tile))?;
        self.validate()
    }
}

fn check_tile(cell: IVec2, tile: TerrainTile) -> Result<(), InvalidSetting> {
    let is_near = cell.to_array().iter().all(|axis| (-MAX_CELL..=MAX_CELL).contains(axis));
    check(is_near, "cell", cell, format_args!("from -{MAX_CELL} to {MAX_CELL} on each axis"))?;
    let TerrainTile::Slope { left, right } = tile else { return Ok(()) };
    check_number("left", left, 0.0..=1.)?;
    check_number("right", right, 0.0..=1.)
}

pub(crate) fn page_and_bit(cell: IVec2) -> (IVec2, u64) {
    (cell >> 3, 1 << ((cell.x & 7) + 8 * (cell.y & 7)))
}

/// Saved worlds hold these hashes. None is 0.
pub(crate) fn hash(words: impl IntoIterator<Item = u32>) -> u64 {
    words.into_iter().fold(0, |hash, word| scramble(hash ^ u64::from(word))).max(1)
}

fn hash_of(cell: IVec2, tile: TerrainTile) -> u64 {
    let [left, right] = match tile {
        TerrainTile::Empty => [-1., 0.],
        TerrainTile::Solid => [-1., 1.],
        TerrainTile::OneWay => [-1., 2.],
        TerrainTile::Slope { left, right } => [left, right],
    };
    hash([cell.x.cast_unsigned(), cell.y.cast_unsigned(), left.to_bits(), right.to_bits()])
}
