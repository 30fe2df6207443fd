//! `victims` finds the rocks that blasts may break, and `landings` ends those that meet the
//! terrain.

pub(super) mod landings;
pub(crate) mod refusals;
pub(crate) mod victims;
