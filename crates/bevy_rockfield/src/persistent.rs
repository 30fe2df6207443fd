//! Fields whose rocks follow from a seed and a clock, and so are the same when the view comes back.

mod law;
pub(crate) mod model;
pub(crate) mod step;

use bevy::{ecs::schedule::InternedScheduleLabel, prelude::*};
use bevy_rubble_core::{StateRole, StateVisitor};

use crate::model::Stage;
use model::{RockId, RockTrack};

pub(crate) fn plugin(app: &mut App, schedule: InternedScheduleLabel) {
    use step::tracking::{destroy, keep_on_track, notice_losses};

    app.add_systems(
        schedule,
        (notice_losses, keep_on_track).chain_ignore_deferred().in_set(Stage::BeforeViews),
    )
    .add_observer(destroy);
}

pub(crate) fn list_state(visitor: &mut impl StateVisitor) {
    visitor.component::<RockId>(StateRole::Simulation);
    visitor.component::<RockTrack>(StateRole::Simulation);
}
