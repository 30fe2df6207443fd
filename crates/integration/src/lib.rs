//! Proof that the plugins work with saving, physics, rollback and interpolation.
//!
//! Each module is a recipe that `docs/integrations.md` points to, and `tests/` puts it to work.

pub mod floating_origin;
pub mod interpolation;
pub mod physics;
pub mod rollback;
pub mod saving;
pub mod terrain;
