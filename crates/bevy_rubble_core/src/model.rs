//! What the plugins share, as plain data. No systems.
//!
//! Whatever is saved keeps its type path and its field names for good.

#[cfg(feature = "sprites")]
pub(crate) mod lattices;
#[cfg(feature = "sprites")]
pub(crate) mod look;
#[cfg(feature = "pbr")]
pub(crate) mod look_3d;
pub(crate) mod origin;
#[cfg(feature = "sprites")]
pub(crate) mod over_life;
#[cfg(feature = "sprites")]
#[cfg_attr(not(feature = "batch"), expect(dead_code, reason = "only the renderer reads it"))]
pub(crate) mod palette;
#[cfg_attr(not(feature = "batch"), expect(dead_code, reason = "only the renderer reads it"))]
pub(crate) mod particles;
#[cfg(feature = "sprites")]
pub(crate) mod picture;
#[cfg(feature = "sprites")]
pub(crate) mod piece;
pub(crate) mod rocks;
pub(crate) mod seeds;
pub(crate) mod shared;
#[cfg(any(feature = "sprites", feature = "saving"))]
pub(crate) mod stand_ins;
pub(crate) mod state;
pub(crate) mod warnings;
