//! Draws particles. `copy` uploads the records of new ones, and fills the `table` of what they
//! share. For each camera, `sorting` puts their groups in order as `strokes`, and `windows` finds
//! the cells of each lattice that it sees.

pub(super) mod copy;
mod sorting;
pub(super) mod strokes;
mod table;
mod windows;
