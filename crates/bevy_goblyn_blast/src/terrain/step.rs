//! `survey` finds what the `level` is made of, `solids` lists the boxes and colliders in it,
//! `changes` tells chunks of what has changed, and `flight` hands the terrain to the mover.

#[cfg(any(feature = "avian2d", feature = "avian3d"))]
pub(super) mod avian;
pub(crate) mod changes;
pub(super) mod flight;
mod heights;
pub(crate) mod level;
pub(super) mod shift;
pub(super) mod solids;
pub(super) mod survey;
mod tiles;
