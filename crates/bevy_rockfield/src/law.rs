//! The rock law: pure functions of numbers and a random generator. No entities, no systems.
//!
//! Picture all of space filled with rocks. A field keeps just those inside its regions, so each
//! step it must make the ones that have come in.

mod bounds;
mod edge;
mod flow;
mod views;

pub(crate) use {
    bounds::{ART_REACH, Bounds, Region, View},
    flow::{Arrival, Flow, Gates, Velocities},
    views::{count_measure, follow_views, lag_margin},
};
