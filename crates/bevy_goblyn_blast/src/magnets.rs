//! Draws chunks in, as a player does loot.

mod model;
mod step;

use bevy::{ecs::schedule::InternedScheduleLabel, prelude::*};
use bevy_rubble_core::{StateRole, StateVisitor};

use crate::step::BeforeFiring;
pub use model::{ChunkCollected, ChunkMagnet};

pub(crate) fn plugin(app: &mut App, schedule: InternedScheduleLabel) {
    app.add_systems(schedule, step::attract_if_needed.in_set(BeforeFiring::Magnets))
        .add_observer(step::shift);
}

pub(crate) fn list_state(visitor: &mut impl StateVisitor) {
    visitor.component::<ChunkMagnet>(StateRole::Simulation);
    visitor.component::<model::Attracted>(StateRole::Simulation);
}
