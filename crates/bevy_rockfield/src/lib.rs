#![doc = include_str!("../README.md")]

mod debug;
mod law;
#[cfg(feature = "sprites")]
mod looks;
mod model;
mod orbit;
mod persistent;
mod perspective;
#[cfg(feature = "presets")]
mod presets;
mod query;
#[cfg(feature = "saving")]
mod saving;
mod step;
mod zones;

use bevy::{
    ecs::schedule::{InternedScheduleLabel, ScheduleLabel},
    prelude::*,
};
use bevy_rubble_core::internal::{ListState, Register, add_core};

#[cfg(feature = "batch")]
pub use bevy_rubble_core::BatchPlugin;
pub use bevy_rubble_core::{
    DirectMotionPlugin, InvalidSetting, Prefer3dCamera, RubbleRng, ShiftOrigin, Span, StateRole,
    StateType, StateVisitor, VisitState,
};
#[cfg(feature = "pbr")]
pub use bevy_rubble_core::{DrawnFor, Look3d};
#[cfg(feature = "sprites")]
pub use bevy_rubble_core::{Facing, Flipbook, Look, LookSystems, Piece};
#[cfg(feature = "saving")]
pub use bevy_rubble_core::{RubbleSave, SaveError};
#[cfg(feature = "gizmos")]
pub use debug::gizmos::{RockfieldGizmos, RockfieldGizmosPlugin};
#[cfg(feature = "presets")]
pub use {
    bevy_rubble_core::{Preset, PresetError, PresetFile},
    presets::RockfieldPresetPlugin,
};
pub use {
    debug::diagnostics::RockfieldDiagnosticsPlugin,
    law::RockKind,
    model::{
        ClearRocks, Drift, RememberedRock, RestartRockfield, Rock, RockLeft, RockPresence,
        RockVelocity, Rockfield, RockfieldState, RockfieldStepSystems, RockfieldSystems,
        RockfieldView,
    },
    orbit::model::Orbit,
    persistent::model::{DestroyRock, RockId, RockTrack},
    query::{FieldRockQuery, RockHit, RockQuery, SplitRock},
    zones::law::{Zone, ZoneShape},
};

/// What most games need.
pub mod prelude {
    #[cfg(feature = "batch")]
    pub use crate::BatchPlugin;
    pub use crate::{
        ClearRocks, DestroyRock, DirectMotionPlugin, Drift, Orbit, Prefer3dCamera, RememberedRock,
        RestartRockfield, Rock, RockHit, RockId, RockKind, RockLeft, RockPresence, RockQuery,
        RockTrack, RockVelocity, Rockfield, RockfieldDiagnosticsPlugin, RockfieldPlugin,
        RockfieldState, RockfieldStepSystems, RockfieldSystems, RockfieldView, RubbleRng,
        ShiftOrigin, SplitRock, StateRole, StateType, StateVisitor, VisitState, Zone, ZoneShape,
    };
    #[cfg(feature = "pbr")]
    pub use crate::{DrawnFor, Look3d};
    #[cfg(feature = "sprites")]
    pub use crate::{Facing, Flipbook, Look, LookSystems, Piece};
    #[cfg(feature = "presets")]
    pub use crate::{Preset, PresetFile, RockfieldPresetPlugin};
    #[cfg(feature = "gizmos")]
    pub use crate::{RockfieldGizmos, RockfieldGizmosPlugin};
    #[cfg(feature = "saving")]
    pub use crate::{RubbleSave, SaveError};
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
        Self::list_state(&mut Register(app));
        for plugin in
            [step::plugin, persistent::plugin, perspective::plugin, query::plugin, zones::plugin]
        {
            plugin(app, self.schedule);
        }
        #[cfg(feature = "sprites")]
        app.add_plugins(looks::plugin);
        #[cfg(feature = "saving")]
        app.add_plugins(saving::plugin);
    }
}

impl ListState for RockfieldPlugin {
    fn list_state(visitor: &mut impl StateVisitor) {
        use StateRole::{Marker, Simulation};

        visitor.component::<Rockfield>(Marker);
        visitor.component::<RockfieldView>(Simulation);
        visitor.component::<RockfieldState>(Simulation);
        visitor.component::<Prefer3dCamera>(Simulation);
        visitor.component::<Rock>(Marker);
        visitor.component::<Drift>(Simulation);
        visitor.component::<RockPresence>(Simulation);
        visitor.component::<RememberedRock>(Simulation);
        orbit::list_state(visitor);
        persistent::list_state(visitor);
        query::list_state(visitor);
        #[cfg(feature = "sprites")]
        looks::list_state(visitor);
        #[cfg(feature = "presets")]
        visitor.component::<Preset<Rockfield>>(StateRole::Art);
    }
}
