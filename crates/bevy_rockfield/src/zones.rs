//! Belts, clearings and changes of density: rocks that come and go in sight.

pub(crate) mod law;
pub(crate) mod step;

use bevy::{ecs::schedule::InternedScheduleLabel, prelude::*};

use crate::model::Stage;

pub(crate) fn plugin(app: &mut App, schedule: InternedScheduleLabel) {
    let thin = (step::fields::drift_absent, step::presences::thin).chain_ignore_deferred();
    app.add_systems(
        schedule,
        (step::fields::follow_fields.in_set(Stage::AfterViews), thin.in_set(Stage::Thin)),
    );
}
