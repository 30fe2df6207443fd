//! Proof that the plugins work with physics, rollback and interpolation.
//!
//! Each module is a recipe that the manual points to, and `tests/` puts it to work.

pub mod floating_origin;
pub mod interpolation;
pub mod level_editors;
pub mod physics;
pub mod pieces;
pub mod rollback;
pub mod snow;
pub mod stains;
pub mod walls;
