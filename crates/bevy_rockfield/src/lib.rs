#![doc = include_str!("../README.md")]

#[cfg(feature = "camera")]
mod camera;
mod control;
mod diagnostics;
mod fate;
mod field;
#[cfg(feature = "gizmos")]
mod gizmos;
mod inflow;
mod law;
#[cfg(feature = "sprites")]
mod looks;
mod motion;
#[cfg(feature = "presets")]
mod presets;
mod regions;
mod rock;
mod state;
mod view;

use bevy::{
    ecs::schedule::{InternedScheduleLabel, ScheduleLabel},
    prelude::*,
};
use bevy_rubble_core::internal::{Simulation, add_core, order_simulations};

#[cfg(feature = "batch")]
pub use bevy_rubble_core::BatchPlugin;
pub use bevy_rubble_core::{InvalidSetting, RubbleRng, ShiftOrigin, Span};
#[cfg(feature = "sprites")]
pub use bevy_rubble_core::{Look, LookSystems, Piece};
#[cfg(feature = "gizmos")]
pub use gizmos::{RockfieldGizmos, RockfieldGizmosPlugin};
#[cfg(feature = "presets")]
pub use {
    bevy_rubble_core::{Preset, PresetError, PresetFile},
    presets::RockfieldPresetPlugin,
};
pub use {
    control::{ClearRocks, RestartRockfield},
    diagnostics::RockfieldDiagnosticsPlugin,
    field::{RockVelocity, Rockfield},
    rock::{Drift, Rock, RockLeft},
    state::RockfieldState,
    view::RockfieldView,
};

/// What most games need.
pub mod prelude {
    #[cfg(feature = "batch")]
    pub use crate::BatchPlugin;
    pub use crate::{
        ClearRocks, Drift, RestartRockfield, Rock, RockLeft, RockVelocity, Rockfield,
        RockfieldDiagnosticsPlugin, RockfieldPlugin, RockfieldState, RockfieldSystems,
        RockfieldView, RubbleRng, ShiftOrigin,
    };
    #[cfg(feature = "sprites")]
    pub use crate::{Look, Piece};
    #[cfg(feature = "presets")]
    pub use crate::{Preset, PresetFile, RockfieldPresetPlugin};
    #[cfg(feature = "gizmos")]
    pub use crate::{RockfieldGizmos, RockfieldGizmosPlugin};
}

/// Keeps every [`Rockfield`]'s view supplied with rocks. By default it runs in `PostUpdate`, after
/// cameras and animation and before transforms propagate.
#[derive(Clone, Debug)]
pub struct RockfieldPlugin {
    schedule: InternedScheduleLabel,
}

impl RockfieldPlugin {
    /// Runs the simulation in `schedule`, such as `FixedUpdate` or a rollback schedule.
    pub fn new(schedule: impl ScheduleLabel) -> Self {
        Self { schedule: schedule.intern() }
    }
}

impl Default for RockfieldPlugin {
    fn default() -> Self {
        Self::new(PostUpdate)
    }
}

/// The whole simulation. Order against it, or gate it with a run condition. It runs before the
/// systems of `bevy_goblyn_blast`.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct RockfieldSystems;

/// The parts of [`RockfieldSystems`], in order.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RockfieldStepSystems {
    /// Checks each field's settings and finds its views.
    View,
    /// Moves and spins rocks, and despawns those that have left.
    Move,
    /// Spawns the rocks that enter.
    Inflow,
}

impl Plugin for RockfieldPlugin {
    fn build(&self, app: &mut App) {
        use RockfieldStepSystems::{Inflow, Move, View};

        add_core(app);
        order_simulations(app, self.schedule);
        let sees_final_camera = self.schedule == PostUpdate.intern();
        #[cfg(feature = "camera")]
        if sees_final_camera {
            app.configure_sets(
                PostUpdate,
                RockfieldSystems.after(bevy::camera::CameraUpdateSystems),
            );
        }

        app.register_type::<Rockfield>()
            .register_type::<RockfieldView>()
            .register_type::<RockfieldState>()
            .register_type::<Rock>()
            .register_type::<Drift>()
            .configure_sets(
                self.schedule,
                (
                    RockfieldSystems.in_set(Simulation::Rocks),
                    (View, Move, Inflow).chain().in_set(RockfieldSystems),
                ),
            )
            .add_systems(
                self.schedule,
                (
                    (regions::update_regions.with_input(!sees_final_camera), inflow::count_losses)
                        .chain()
                        .in_set(View),
                    motion::move_and_cull.in_set(Move),
                    (inflow::start_fields, inflow::admit_rocks).chain().in_set(Inflow),
                ),
            )
            .add_plugins(control::plugin);
        #[cfg(feature = "sprites")]
        app.add_plugins(looks::plugin);
    }
}
