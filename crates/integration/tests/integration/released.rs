//! Recipes that released manuals told games to copy, unchanged. They must keep working.

pub mod bullets;
pub mod rollback;
pub mod saving;
pub mod terrain;
