//! Settings, components, state and events: plain data, with builders and checks. No systems.
//!
//! Whatever is saved keeps its type path and its field names for good.

mod checks;
mod components;
mod events;
mod settings;
mod state;
mod velocity;
mod view;

pub(crate) use state::capacity;
pub use {
    components::{Drift, RememberedRock, Rock, RockPresence},
    events::{ClearRocks, RestartRockfield, RockLeft},
    settings::Rockfield,
    state::RockfieldState,
    velocity::RockVelocity,
    view::RockfieldView,
};
