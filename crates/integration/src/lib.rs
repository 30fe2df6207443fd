//! Proof that the plugins work with saving, physics, rollback and interpolation.
//!
//! Each module is a recipe that the manual points to, and `tests/` puts it to work.

pub mod bullets;
pub mod floating_origin;
pub mod interpolation;
pub mod physics;
pub mod rollback;
pub mod saving;
pub mod snow;
pub mod terrain;
