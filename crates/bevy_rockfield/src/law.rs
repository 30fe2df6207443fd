//! The rock law: pure functions of numbers and a random generator. No entities, no systems.
//!
//! Picture all of space filled with rocks. A field keeps just those inside its regions, so each
//! step it must make the ones that have come in.

mod bounds;
mod crowd;
mod edge;
mod flow;
mod kinds;
mod sheets;
mod sight;
mod velocities;
mod views;
mod zones;

pub(crate) use {
    bounds::{ART_REACH, Bounds, Region, View},
    crowd::Crowd,
    flow::{Arrival, Flow, Gates},
    kinds::Sizes,
    sheets::{Seat, Sheets, SpacedCells, Window, rank_of},
    sight::Sight,
    velocities::Velocities,
    views::{count_measure, follow_views, lag_margin},
    zones::{Shares, next_presence},
};
pub use {
    kinds::RockKind,
    zones::{Zone, ZoneShape},
};
