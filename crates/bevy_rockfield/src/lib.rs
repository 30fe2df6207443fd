#![doc = include_str!("../README.md")]

mod debug;
mod law;
#[cfg(feature = "sprites")]
mod looks;
mod model;
#[cfg(feature = "presets")]
mod presets;
mod step;

use bevy::{
    ecs::schedule::{InternedScheduleLabel, ScheduleLabel},
    prelude::*,
};
use bevy_rubble_core::internal::{add_core, entities::register_replaced_on_load};

#[cfg(feature = "batch")]
pub use bevy_rubble_core::BatchPlugin;
#[cfg(feature = "pbr")]
pub use bevy_rubble_core::Look3d;
pub use bevy_rubble_core::{DirectMotionPlugin, InvalidSetting, RubbleRng, ShiftOrigin, Span};
#[cfg(feature = "sprites")]
pub use bevy_rubble_core::{Flipbook, Look, LookSystems, Piece};
#[cfg(feature = "gizmos")]
pub use debug::gizmos::{RockfieldGizmos, RockfieldGizmosPlugin};
#[cfg(feature = "presets")]
pub use {
    bevy_rubble_core::{Preset, PresetError, PresetFile},
    presets::RockfieldPresetPlugin,
};
pub use {
    debug::diagnostics::RockfieldDiagnosticsPlugin,
    law::{RockKind, Zone, ZoneShape},
    model::{
        ClearRocks, DestroyRock, Drift, RememberedRock, RestartRockfield, Rock, RockId, RockLeft,
        RockPresence, RockTrack, RockVelocity, Rockfield, RockfieldState, RockfieldView,
    },
    step::{RockfieldStepSystems, RockfieldSystems},
};

/// What most games need.
pub mod prelude {
    #[cfg(feature = "batch")]
    pub use crate::BatchPlugin;
    #[cfg(feature = "pbr")]
    pub use crate::Look3d;
    pub use crate::{
        ClearRocks, DestroyRock, DirectMotionPlugin, Drift, RememberedRock, RestartRockfield, Rock,
        RockId, RockKind, RockLeft, RockPresence, RockTrack, RockVelocity, Rockfield,
        RockfieldDiagnosticsPlugin, RockfieldPlugin, RockfieldState, RockfieldStepSystems,
        RockfieldSystems, RockfieldView, RubbleRng, ShiftOrigin, Zone, ZoneShape,
    };
    #[cfg(feature = "sprites")]
    pub use crate::{Flipbook, Look, Piece};
    #[cfg(feature = "presets")]
    pub use crate::{Preset, PresetFile, RockfieldPresetPlugin};
    #[cfg(feature = "gizmos")]
    pub use crate::{RockfieldGizmos, RockfieldGizmosPlugin};
}

/// Keeps every [`Rockfield`]'s view supplied with rocks. By default it runs in `PostUpdate`, after
/// cameras and animation and before transforms propagate.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_rockfield::prelude::*;
/// // No window is needed: a server gives the field a rectangle to fill.
/// let mut app = App::new();
/// app.add_plugins((MinimalPlugins, RockfieldPlugin::default()));
/// let view = RockfieldView::Rect(Rect::new(0., 0., 1280., 720.));
/// app.world_mut().spawn((Rockfield::new(40), view));
/// app.update();
/// assert!(app.world_mut().query::<&Rock>().iter(app.world()).count() >= 40);
/// ```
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

impl Plugin for RockfieldPlugin {
    fn build(&self, app: &mut App) {
        add_core(app);
        app.register_type::<Rock>()
            .register_type::<Drift>()
            .register_type::<RockPresence>()
            .register_type::<RockId>()
            .register_type::<RockTrack>()
            .register_type::<RememberedRock>();
        register_replaced_on_load::<Rockfield>(app);
        register_replaced_on_load::<RockfieldView>(app);
        register_replaced_on_load::<RockfieldState>(app);
        step::add_systems(app, self.schedule);
        #[cfg(feature = "sprites")]
        app.add_plugins(looks::plugin);
    }
}
