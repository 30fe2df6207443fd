//! The systems, one file for each stage: `view`, `motion`, then `inflow`.
//!
//! They move data between the model and the law. `requests` holds the observers of the game's events.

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
    determinism::{Simulation, order_simulations},
    rocks::RockReader,
};

/// The whole simulation. Order against it, or gate it with a run condition. It runs before the
/// systems of `bevy_goblyn_blast`.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_rockfield::prelude::*;
/// # fn follow_player() {}
/// // A camera that moves in `PostUpdate` must do so first.
/// App::new().add_systems(PostUpdate, follow_player.before(RockfieldSystems));
/// ```
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct RockfieldSystems;

/// The parts of [`RockfieldSystems`], in order.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RockfieldStepSystems {
    /// Notes what the game has done to persistent rocks, checks each field's settings and finds its views.
    View,
    /// Moves and spins rocks, and despawns those that have left or shrunk away.
    Move,
    /// Spawns the rocks that enter.
    Inflow,
}

/// Where capabilities join a step, in order.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Stage {
    BeforeViews,
    AfterViews,
    Thin,
    AfterMotion,
}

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
            (Stage::Thin, Stage::AfterMotion).chain_ignore_deferred().in_set(Move),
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
                .before(Stage::Thin)
                .in_set(Move),
            (inflow::start_fields, inflow::admit_rocks).chain().in_set(Inflow),
        ),
    )
    .insert_resource(RockReader(&reader::Reader))
    .add_plugins(requests::plugin);
}
