//! The systems, one file for each stage: `view`, `motion`, then `inflow`.
//!
//! They move data between the model and the law. `requests` holds the observers of the game's
//! events.

mod arrivals;
#[cfg(feature = "camera")]
mod camera;
mod inflow;
mod motion;
pub(crate) mod outcomes;
mod reader;
mod remembered;
mod requests;
mod sources;
pub(crate) mod spawning;
mod surplus;
mod view;

use bevy::{
    ecs::schedule::{InternedScheduleLabel, ScheduleLabel},
    prelude::*,
};
use bevy_rubble_core::internal::{
    RockReader, Simulation, open_step, order_simulations, step_goes_on,
};

use crate::model::{RockfieldStepSystems, RockfieldSystems, Stage};

pub(crate) fn plugin(app: &mut App, schedule: InternedScheduleLabel) {
    use RockfieldStepSystems::{Inflow, Move, View};

    order_simulations(app, schedule);
    let camera_lags = schedule != PostUpdate.intern();
    #[cfg(feature = "camera")]
    if !camera_lags {
        app.configure_sets(PostUpdate, RockfieldSystems.after(bevy::camera::CameraUpdateSystems));
    }
    app.configure_sets(
        schedule,
        (
            RockfieldSystems.in_set(Simulation::Rocks),
            (View, Move, Inflow).chain().in_set(RockfieldSystems),
            (Stage::BeforeViews, Stage::AfterViews).in_set(View),
            (Stage::Thin, Stage::AfterMotion)
                .chain_ignore_deferred()
                .distributive_run_if(step_goes_on)
                .in_set(Move),
        ),
    )
    .add_systems(
        schedule,
        (
            (
                remembered::forget_furthest,
                view::update_regions.with_input(camera_lags),
                inflow::count_losses,
            )
                .chain_ignore_deferred()
                .after_ignore_deferred(Stage::BeforeViews)
                .before_ignore_deferred(Stage::AfterViews)
                .in_set(View),
            (surplus::remove_surplus, motion::move_and_cull)
                .chain()
                .distributive_run_if(step_goes_on)
                .before(Stage::Thin)
                .in_set(Move),
            open_step.before(View).in_set(RockfieldSystems),
            (inflow::start_fields, inflow::admit_rocks).chain().run_if(step_goes_on).in_set(Inflow),
        ),
    )
    .insert_resource(RockReader(&reader::Reader))
    .add_plugins(requests::plugin);
}
