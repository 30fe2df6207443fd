//! Draws chunks in, as a player does loot.

pub(crate) mod model;
mod step;

use bevy::{ecs::schedule::InternedScheduleLabel, prelude::*};
use bevy_rubble_core::{StateRole, StateVisitor};

use crate::model::{BlastState, Stage};
pub use model::{ChunkCollected, ChunkMagnet};

pub(crate) fn plugin(app: &mut App, schedule: InternedScheduleLabel) {
    let time_passes =
        |time: Res<Time>, state: Res<BlastState>| state.settings.delta_secs(&time) > 0.;
    let systems =
        (step::check_magnets, (step::catch, step::pull_if_needed).chain().run_if(time_passes));
    app.add_systems(schedule, systems.chain().in_set(Stage::Magnets)).add_observer(step::shift);
}

pub(crate) fn list_state(visitor: &mut impl StateVisitor) {
    visitor.component::<ChunkMagnet>(StateRole::Simulation);
    visitor.component::<model::Attracted>(StateRole::Simulation);
}
