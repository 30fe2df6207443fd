//! The rock law: pure functions of numbers and a random generator. No entities, no systems.
//!
//! Picture all of space filled with rocks. A field keeps just those inside its regions, so each
//! step it must make the ones that have come in.

mod bounds;
mod crowd;
mod edge;
mod flow;
mod kinds;
#[cfg(feature = "sprites")]
pub(crate) mod lattices;
mod velocities;
mod views;

pub use kinds::RockKind;
pub(crate) use {
    bounds::{ART_REACH, Bounds, Region, View},
    crowd::{Crowd, TRIES, neighbours},
    flow::{Arrival, Flow, Gates},
    kinds::Sizes,
    velocities::Velocities,
    views::{count_measure, follow_views, is_absurd, lag_margin},
};
