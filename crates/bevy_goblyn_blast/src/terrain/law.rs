//! A ball among surfaces: pure functions.

mod course;
mod level;
mod movers;
mod path;
mod solid;
mod solids;
mod surface;
mod tile;
mod tree;

pub(crate) use level::{AnyLevel, Level};
pub(super) use {
    course::Course,
    path::{Path, Progress},
    solid::{Block, Motion, Placement, Shape, Solid},
    solids::{Solids, hash_of},
    surface::{Both, is_behind_wall},
    tile::Outline,
};
pub use {
    surface::{Terrain, TerrainChange, TerrainHit},
    tile::TerrainTile,
};
