#![doc = include_str!("../README.md")]

mod blast;
mod blastable;
mod burst;
mod chunk;
mod diagnostics;
mod events;
mod expiry;
mod fire;
mod flight;
#[cfg(feature = "gizmos")]
mod gizmos;
mod grid;
mod launch;
mod law;
#[cfg(feature = "sprites")]
mod looks;
#[cfg(feature = "presets")]
mod presets;
mod reach;
#[cfg(feature = "batch")]
mod remains;
mod requests;
mod settings;
#[cfg(feature = "sprites")]
mod shadows;
mod space;
mod state;

use bevy::{
    ecs::schedule::{InternedScheduleLabel, ScheduleLabel},
    prelude::*,
};
use bevy_rubble_core::internal::{Simulation, add_core, order_simulations};

pub use bevy_rubble_core::{InvalidSetting, RubbleRng, ShiftOrigin, Span};
#[cfg(feature = "gizmos")]
pub use gizmos::{BlastGizmos, BlastGizmosPlugin};
#[cfg(feature = "batch")]
pub use {bevy_rubble_core::BatchPlugin, remains::Remains};
#[cfg(feature = "sprites")]
pub use {
    bevy_rubble_core::{Look, LookSystems, Piece},
    looks::ChunkLooks,
};
#[cfg(feature = "presets")]
pub use {
    bevy_rubble_core::{Preset, PresetError, PresetFile},
    presets::BlastPresetPlugin,
};
pub use {
    blast::Blast,
    blastable::{Blastable, VictimFloor, VictimVelocity},
    chunk::{Chunk, Flight, Resting},
    diagnostics::BlastDiagnosticsPlugin,
    events::{BlastHit, ChunkLanded, Shattered},
    grid::{ChunkGrid, CutFrom},
    law::Bounce,
    requests::{ClearChunks, Shatter, ThrowChunks},
    settings::BlastSettings,
    space::BlastSpace,
    state::BlastState,
};

/// What most games need.
pub mod prelude {
    #[cfg(feature = "batch")]
    pub use crate::{BatchPlugin, Remains};
    pub use crate::{
        Blast, BlastDiagnosticsPlugin, BlastHit, BlastSettings, BlastSpace, BlastState,
        BlastSystems, Blastable, Chunk, ChunkGrid, ChunkLanded, ClearChunks, CutFrom, Flight,
        GoblynBlastPlugin, Resting, RubbleRng, Shatter, Shattered, ShiftOrigin, ThrowChunks,
        VictimFloor, VictimVelocity,
    };
    #[cfg(feature = "gizmos")]
    pub use crate::{BlastGizmos, BlastGizmosPlugin};
    #[cfg(feature = "presets")]
    pub use crate::{BlastPresetPlugin, Preset, PresetFile};
    #[cfg(feature = "sprites")]
    pub use crate::{ChunkLooks, Look, Piece};
}

/// Turns what a [`Blast`] hits into chunks, and flies them. By default it runs in `PostUpdate`,
/// after animation and before transforms propagate.
#[derive(Clone, Debug)]
pub struct GoblynBlastPlugin {
    schedule: InternedScheduleLabel,
}

impl GoblynBlastPlugin {
    /// Runs the simulation in `schedule`, such as `FixedUpdate` or a rollback schedule.
    pub fn new(schedule: impl ScheduleLabel) -> Self {
        Self { schedule: schedule.intern() }
    }
}

impl Default for GoblynBlastPlugin {
    fn default() -> Self {
        Self::new(PostUpdate)
    }
}

/// The whole simulation. Order against it, or gate it with a run condition. It runs after the
/// systems of `bevy_rockfield`.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct BlastSystems;

/// The parts of [`BlastSystems`], in order.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BlastStepSystems {
    /// Flies, bounces and lands chunks.
    Move,
    /// Shrinks chunks near the end of their lifetime, and despawns those past it.
    Expire,
    /// Fires waiting blasts, shatters their victims, and launches chunks within the budget.
    Fire,
}

impl Plugin for GoblynBlastPlugin {
    fn build(&self, app: &mut App) {
        use BlastStepSystems::{Expire, Fire, Move};

        add_core(app);
        order_simulations(app, self.schedule);
        app.register_type::<BlastSettings>()
            .register_type::<BlastState>()
            .register_type::<Blastable>()
            .register_type::<VictimVelocity>()
            .register_type::<VictimFloor>()
            .register_type::<CutFrom>()
            .register_type::<Chunk>()
            .register_type::<Flight>()
            .register_type::<Resting>()
            .init_resource::<BlastSettings>()
            .init_resource::<BlastState>()
            .add_message::<ChunkLanded>()
            .configure_sets(
                self.schedule,
                (
                    BlastSystems.in_set(Simulation::Blasts),
                    (Move, Expire, Fire).chain().in_set(BlastSystems),
                ),
            )
            .add_systems(
                self.schedule,
                (
                    (state::begin_step, flight::fly).chain().in_set(Move),
                    expiry::expire.in_set(Expire),
                    fire::fire_if_needed.in_set(Fire),
                ),
            )
            .add_plugins(requests::plugin);
        #[cfg(feature = "sprites")]
        app.add_plugins(looks::plugin);
    }
}
