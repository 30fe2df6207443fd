//! The systems, one file for each stage: `tracking`, `view`, `motion`, `presence`, then `inflow`.
//!
//! They move data between the model and the law. `requests` holds the observers of the game's events.

mod arrivals;
#[cfg(feature = "camera")]
mod camera;
mod fast_loop;
mod inflow;
mod motion;
mod outcomes;
mod presence;
mod reader;
mod requests;
mod seats;
mod sources;
mod spawning;
mod tracking;
mod view;

use bevy::{
    ecs::schedule::{InternedScheduleLabel, ScheduleLabel},
    prelude::*,
};
use bevy_rubble_core::internal::determinism::{Simulation, order_simulations};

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

pub(crate) fn add_systems(app: &mut App, schedule: InternedScheduleLabel) {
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
        ),
    )
    .add_systems(
        schedule,
        (
            (
                (tracking::notice_losses, tracking::keep_on_track).chain_ignore_deferred(),
                view::update_regions.with_input(camera_lags),
                inflow::count_losses,
            )
                .chain_ignore_deferred()
                .in_set(View),
            (
                motion::move_and_cull,
                (presence::drift_absent, presence::thin, presence::add_presences)
                    .chain_ignore_deferred(),
            )
                .chain()
                .in_set(Move),
            (inflow::start_fields, inflow::admit_rocks).chain().in_set(Inflow),
        ),
    )
    .insert_resource(reader::READER)
    .add_plugins(requests::plugin);
}
