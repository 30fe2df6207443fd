//! Settings, components, state and events: plain data, with builders and checks. No systems.
//!
//! Whatever is saved keeps its type path and its field names for good.

mod components;
mod events;
mod ownership;
mod settings;
mod state;
mod view;

pub use {
    components::{Drift, Rock},
    events::{ClearRocks, RestartRockfield, RockLeft},
    settings::{RockVelocity, Rockfield},
    state::RockfieldState,
    view::RockfieldView,
};
pub(crate) use {ownership::despawn_rocks, state::capacity};
