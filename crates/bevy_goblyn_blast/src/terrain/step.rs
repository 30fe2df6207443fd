//! `source` finds which terrain is in use, `solids` lists the boxes and colliders in it, `changes` tells chunks
//! of what has changed, and `flight` flies them through it.

#[cfg(any(feature = "avian2d", feature = "avian3d"))]
pub(super) mod avian;
pub(super) mod built_in;
mod changes;
mod flight;
mod heights;
pub(super) mod shift;
pub(super) mod solids;
pub(super) mod source;
mod tiles;
pub(super) mod trial;
