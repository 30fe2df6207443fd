//! Settings, components, state and events: plain data, with builders and checks. No systems.
//!
//! Whatever is saved keeps its type path and its field names for good.

mod checks;
mod components;
mod events;
mod sets;
mod settings;
mod state;
mod velocity;
mod view;

pub use {
    components::{Drift, RememberedRock, Rock, RockPresence},
    events::{ClearRocks, RestartRockfield, RockLeft},
    sets::{RockfieldStepSystems, RockfieldSystems},
    settings::Rockfield,
    state::RockfieldState,
    velocity::RockVelocity,
    view::RockfieldView,
};
pub(crate) use {sets::Stage, state::capacity};
