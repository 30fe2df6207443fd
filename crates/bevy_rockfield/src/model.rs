//! Settings, components, state and events: plain data, with builders and checks. No systems.
//!
//! Whatever is saved keeps its type path and its field names for good.

mod checks;
mod components;
mod events;
mod memory;
mod ownership;
mod settings;
mod state;
mod velocity;
mod view;

pub use {
    components::{Drift, Rock, RockPresence},
    events::{ClearRocks, DestroyRock, RestartRockfield, RockLeft},
    memory::{RememberedRock, RockId, RockTrack},
    settings::Rockfield,
    state::RockfieldState,
    velocity::RockVelocity,
    view::RockfieldView,
};
pub(crate) use {memory::Memory, ownership::despawn_rocks, state::capacity};
