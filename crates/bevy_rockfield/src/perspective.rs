//! Fields around a 3D camera, which has no edge to hide rocks behind, and so has a range.

pub(crate) mod law;
pub(crate) mod step;

use bevy::{ecs::schedule::InternedScheduleLabel, prelude::*};

use crate::model::Stage;

pub(crate) fn plugin(app: &mut App, schedule: InternedScheduleLabel) {
    app.add_systems(
        schedule,
        (step::add_presences, step::warn_of_idle_ranges).in_set(Stage::AfterMotion),
    );
}
