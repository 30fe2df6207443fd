//! Places, ranges and rotations, as rocks and chunks both use them.

pub(crate) mod origin;
pub(crate) mod pose;
pub(crate) mod span;
pub(crate) mod spin;
