//! A layer from the level editors `LDtk` or Tiled, as a terrain.

use bevy::prelude::*;
use bevy_goblyn_blast::prelude::*;

/// `cells` is `LDtk`'s `intGridCsv` or Tiled's `data`, where 0 is empty. `columns` is `__cWid` or `width`, and `corner`
/// is the level's low left corner.
pub fn terrain_of(cells: &[u32], columns: usize, corner: Vec2, tile_size: f32) -> TileTerrain {
    let mut tiles = TileTerrain::new(corner, tile_size);
    // The editors list rows from the top, and a terrain's run upward.
    for (y, row) in (0..).zip(cells.chunks(columns).rev()) {
        for (x, &value) in (0..).zip(row) {
            if value != 0 {
                tiles.set(IVec2::new(x, y), TerrainTile::Solid);
            }
        }
    }
    tiles
}
