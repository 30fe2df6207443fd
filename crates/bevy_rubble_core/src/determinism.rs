//! What makes one seed give one world: where seeds come from, and orders that depend on values
//! alone, never on queries, `Entity` ids or threads.

pub(crate) mod order;
pub(crate) mod rng;
