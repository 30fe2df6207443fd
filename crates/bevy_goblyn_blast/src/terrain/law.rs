//! A ball among surfaces: pure functions.

mod course;
mod level;
mod movers;
mod path;
mod solid;
mod solids;
mod surface;
mod tile;

pub(crate) use {
    course::Course,
    level::Level,
    path::{Ending, Path},
    solid::{Block, Motion, Placement, Shape, Solid},
    solids::Solids,
    tile::Outline,
};
pub use {
    surface::{Terrain, TerrainChange, TerrainHit},
    tile::TerrainTile,
};
