//! Finding the rocks that a bullet or a ship touches, and splitting them.

mod law;
mod model;
mod step;

use bevy::{ecs::schedule::InternedScheduleLabel, prelude::*};
use bevy_rubble_core::{StateRole, StateVisitor};

use crate::model::Stage;
pub use {
    model::{RockHit, SplitRock},
    step::search::{FieldRockQuery, RockQuery},
};

pub(crate) fn plugin(app: &mut App, schedule: InternedScheduleLabel) {
    app.add_systems(schedule, step::search::note_parents.in_set(Stage::AfterMotion))
        .add_observer(step::split::split);
}

pub(crate) fn list_state(visitor: &mut impl StateVisitor) {
    visitor.component::<model::ParentPose>(StateRole::Simulation);
}
