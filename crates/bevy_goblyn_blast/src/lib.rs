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

pub use bevy_rubble_core::{DirectMotionPlugin, InvalidSetting, RubbleRng, ShiftOrigin, Span};
#[cfg(feature = "gizmos")]
pub use debug::gizmos::{BlastGizmos, BlastGizmosPlugin};
#[cfg(feature = "batch")]
pub use {bevy_rubble_core::BatchPlugin, looks::remains::Remains};
#[cfg(feature = "pbr")]
pub use {bevy_rubble_core::Look3d, looks::models::ChunkLooks3d};
#[cfg(feature = "sprites")]
pub use {
    bevy_rubble_core::{Flipbook, Look, LookSystems, Piece},
    looks::settings::ChunkLooks,
};
#[cfg(feature = "presets")]
pub use {
    bevy_rubble_core::{Preset, PresetError, PresetFile},
    presets::BlastPresetPlugin,
};
pub use {
    debug::diagnostics::BlastDiagnosticsPlugin,
    law::{BlastSpace, Bounce, Launch, Terrain, TerrainChange, TerrainHit, TerrainTile},
    model::{
        Blast, BlastHit, BlastSettings, BlastState, Blastable, BlastableRocks, Chunk, ChunkExpired,
        ChunkGrid, ChunkLanded, ChunkTraits, ClearChunks, CutFrom, Flight, HeightTerrain, Resting,
        Shatter, Shattered, ShatteredRock, TerrainPath, ThrowChunks, TileTerrain, VictimFloor,
        VictimVelocity,
    },
    step::{BlastStepSystems, BlastSystems, TerrainPlugin},
};

/// What most games need.
pub mod prelude {
    #[cfg(feature = "batch")]
    pub use crate::{BatchPlugin, Remains};
    pub use crate::{
        Blast, BlastDiagnosticsPlugin, BlastHit, BlastSettings, BlastSpace, BlastState,
        BlastStepSystems, BlastSystems, Blastable, BlastableRocks, Chunk, ChunkExpired, ChunkGrid,
        ChunkLanded, ChunkTraits, ClearChunks, CutFrom, DirectMotionPlugin, Flight,
        GoblynBlastPlugin, HeightTerrain, Launch, Resting, RubbleRng, Shatter, Shattered,
        ShatteredRock, ShiftOrigin, Terrain, TerrainChange, TerrainHit, TerrainPath, TerrainPlugin,
        TerrainTile, ThrowChunks, TileTerrain, VictimFloor, VictimVelocity,
    };
    #[cfg(feature = "gizmos")]
    pub use crate::{BlastGizmos, BlastGizmosPlugin};
    #[cfg(feature = "presets")]
    pub use crate::{BlastPresetPlugin, Preset, PresetFile};
    #[cfg(feature = "sprites")]
    pub use crate::{ChunkLooks, Flipbook, Look, Piece};
    #[cfg(feature = "pbr")]
    pub use crate::{ChunkLooks3d, Look3d};
}

/// Turns what a [`Blast`] hits into chunks, and flies them. By default it runs in `PostUpdate`,
/// after animation and before transforms propagate.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_goblyn_blast::prelude::*;
/// let mut app = App::new();
/// app.add_plugins((MinimalPlugins, GoblynBlastPlugin::default()));
/// app.world_mut().spawn((Blastable::new(6), Transform::from_xyz(90., 0., 0.)));
/// app.world_mut().trigger(Blast::new(Vec3::ZERO, 200.));
/// app.update();
/// assert_eq!(app.world_mut().query::<&Chunk>().iter(app.world()).count(), 6);
/// ```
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

impl Plugin for GoblynBlastPlugin {
    fn build(&self, app: &mut App) {
        add_core(app);
        app.register_type::<BlastSettings>()
            .register_type::<BlastableRocks>()
            .register_type::<ShatteredRock>()
            .register_type::<ChunkTraits>()
            .register_type::<TerrainPath>()
            .register_type::<VictimVelocity>()
            .register_type::<VictimFloor>()
            .register_type::<CutFrom>()
            .register_type::<Chunk>()
            .register_type::<Flight>()
            .register_type::<Resting>()
            .init_resource::<BlastSettings>()
            .init_resource::<BlastState>()
            .add_message::<ChunkLanded>();
        register_replaced_on_load::<BlastState>(app);
        register_replaced_on_load::<Blastable>(app);
        register_replaced_on_load::<TileTerrain>(app);
        register_replaced_on_load::<HeightTerrain>(app);
        step::add_systems(app, self.schedule);
        #[cfg(feature = "sprites")]
        app.add_plugins(looks::plugin);
    }
}
