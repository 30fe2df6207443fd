//! Fields around a 3D camera, which has no edge to hide rocks behind, and so has a range.

mod law;
mod step;

use bevy::{ecs::schedule::InternedScheduleLabel, prelude::*};

use crate::step::Stage;
pub(crate) use {law::Sight, step::with_range};

pub(crate) fn plugin(app: &mut App, schedule: InternedScheduleLabel) {
    app.add_systems(
        schedule,
        (step::add_presences, step::warn_of_idle_ranges).in_set(Stage::AfterMotion),
    );
}
