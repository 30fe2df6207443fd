//! Pure functions of numbers and a random generator. No entities, no systems.

pub(crate) mod checks;
pub(crate) mod order;
pub(crate) mod random;
pub(crate) mod span;
pub(crate) mod spin;
pub(crate) mod tree;
