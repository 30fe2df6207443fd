//! Thins fields by their zones, changes of density and ranges.

pub(super) mod fields;
pub(super) mod presences;
mod settled;
pub(super) mod thinning;
