//! Thins fields by their zones, changes of density and ranges.

pub(crate) mod fields;
pub(super) mod presences;
pub(crate) mod thinning;
