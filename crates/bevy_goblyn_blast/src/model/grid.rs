//! Cutting a victim's picture into chunks.

use bevy::{ecs::entity::MapEntities, prelude::*};
use bevy_rubble_core::internal::{
    ANY_SIGN, Checked, NON_NEGATIVE, check, check_count, check_number,
};

/// Cuts a victim's sprite into cells, each a chunk that starts where it was on the sprite.
/// Chunks are numbered in rows from the top left.
///
/// These plain numbers place the chunks, so the simulation never waits for an image. Make `size`
/// and `anchor` those of the sprite: otherwise pieces still show in the right place at first, and
/// then slide to their chunks.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_goblyn_blast::prelude::*;
/// let grid = ChunkGrid::new(3, 4, Vec2::new(48., 64.)).with_anchor(Vec2::new(0., -0.5));
/// let goblyn = Blastable::from_grid(grid).with_bounce(0.4, 0.7);
/// ```
#[derive(Clone, Debug, PartialEq, Reflect)]
#[cfg_attr(
    feature = "presets",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[reflect(Clone, Default)]
#[type_path = "bevy_goblyn_blast"]
#[non_exhaustive]
pub struct ChunkGrid {
    /// Cells across. Default: 2.
    pub columns: u32,
    /// Cells down. Default: 2.
    pub rows: u32,
    /// The sprite's size in world units, before its `Transform`'s scale. Default: 32 by 32.
    pub size: Vec2,
    /// The sprite's `Anchor`: (0, -0.5) is the middle of its bottom edge. Default: its centre.
    pub anchor: Vec2,
}

impl Default for ChunkGrid {
    fn default() -> Self {
        Self::new(2, 2, Vec2::splat(32.))
    }
}

impl ChunkGrid {
    /// A grid over a sprite of `size` units.
    pub fn new(columns: u32, rows: u32, size: Vec2) -> Self {
        Self { columns, rows, size, anchor: Vec2::ZERO }
    }

    /// Sets [`anchor`](Self::anchor).
    #[must_use]
    pub fn with_anchor(self, anchor: Vec2) -> Self {
        Self { anchor, ..self }
    }

    pub(crate) fn validate(&self, max_chunks: u32) -> Checked {
        check(self.columns > 0, "grid.columns", self.columns, "at least 1")?;
        check(self.rows > 0, "grid.rows", self.rows, "at least 1")?;
        let cells = u64::from(self.columns) * u64::from(self.rows);
        check_count("grid.columns * grid.rows", cells, max_chunks)?;
        for axis in 0..2 {
            check_number("grid.size", self.size[axis], NON_NEGATIVE)?;
            check_number("grid.anchor", self.anchor[axis], ANY_SIGN)?;
        }
        Ok(())
    }

    /// Chunk `index`'s column and row.
    pub(crate) fn cell(&self, index: u32) -> UVec2 {
        UVec2::new(index % self.columns, index / self.columns)
    }

    /// Chunk `index`'s part of the picture, from (0, 0) at the top left to (1, 1).
    pub(crate) fn part(&self, index: u32) -> Rect {
        let cells = UVec2::new(self.columns, self.rows).as_vec2();
        let corner = self.cell(index).as_vec2();
        Rect { min: corner / cells, max: (corner + 1.) / cells }
    }

    /// The middle of the picture, in the sprite's frame.
    pub(crate) fn middle(&self) -> Vec2 {
        -self.anchor * self.size
    }

    /// The middle of chunk `index`, in the sprite's frame.
    pub(crate) fn pivot(&self, index: u32) -> Vec2 {
        ((self.part(index).center() - 0.5) * Vec2::new(1., -1.) - self.anchor) * self.size
    }
}

/// Names the entity, usually a child, whose art and pose this victim's `cut` or [`ChunkGrid`] cuts.
///
/// In `bsn!`, it takes an entity's `#Name`.
#[derive(Component, Clone, Debug, PartialEq, Reflect, MapEntities, FromTemplate)]
#[reflect(Component, Clone, Default)]
#[type_path = "bevy_goblyn_blast"]
pub struct CutFrom(#[entities] pub Entity);

impl Default for CutFrom {
    /// Names no entity, so the victim's own sprite is cut.
    fn default() -> Self {
        Self(Entity::PLACEHOLDER)
    }
}
