//! The built-in terrains, and what a chunk keeps of its way through one.

mod boxes;
mod heights;
mod tiles;

use bevy::prelude::*;

use super::law::Path;
pub(super) use {boxes::BoxForm, tiles::page_and_bit};
pub use {boxes::TerrainBox, heights::HeightTerrain, tiles::TileTerrain};

/// Where a chunk is on its way through a [`Terrain`](crate::Terrain). The plugin adds it; save it
/// and roll it back with the chunk.
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Clone, Default)]
#[type_path = "bevy_goblyn_blast"]
pub struct TerrainPath(pub(crate) Path);
