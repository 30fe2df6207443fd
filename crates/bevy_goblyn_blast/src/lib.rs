#![doc = include_str!("../README.md")]

mod cutting;
mod debug;
mod emitters;
mod law;
#[cfg(feature = "sprites")]
mod looks;
mod magnets;
mod model;
#[cfg(feature = "presets")]
mod presets;
mod rocks;
#[cfg(feature = "saving")]
mod saving;
mod step;
mod terrain;

use bevy::{
    ecs::schedule::{InternedScheduleLabel, ScheduleLabel},
    prelude::*,
};
use bevy_rubble_core::internal::{ListState, Register, add_core};

#[cfg(feature = "batch")]
pub use bevy_rubble_core::{BatchPlugin, Remains};
pub use bevy_rubble_core::{
    DirectMotionPlugin, InvalidSetting, RubbleRng, ShiftOrigin, Span, StateRole, StateType,
    StateVisitor, VisitState,
};
#[cfg(feature = "saving")]
pub use bevy_rubble_core::{RubbleSave, SaveError};
#[cfg(feature = "gizmos")]
pub use debug::gizmos::{BlastGizmos, BlastGizmosPlugin};
#[cfg(feature = "avian2d")]
pub use terrain::Avian2dTerrainPlugin;
#[cfg(feature = "avian3d")]
pub use terrain::Avian3dTerrainPlugin;
#[cfg(feature = "pbr")]
pub use {bevy_rubble_core::Look3d, looks::settings::ChunkLooks3d};
#[cfg(feature = "sprites")]
pub use {
    bevy_rubble_core::{DrawnFor, Facing, Flipbook, Look, LookSystems, Piece},
    looks::settings::ChunkLooks,
};
#[cfg(feature = "presets")]
pub use {
    bevy_rubble_core::{Preset, PresetError, PresetFile},
    presets::BlastPresetPlugin,
};
pub use {
    debug::diagnostics::BlastDiagnosticsPlugin,
    law::{BlastSpace, Bounce, Launch},
    magnets::{ChunkCollected, ChunkMagnet},
    model::{
        Blast, BlastHit, BlastSettings, BlastState, BlastStepSystems, BlastSystems, Blastable,
        Chip, Chipped, Chunk, ChunkEmitter, ChunkExpired, ChunkGrid, ChunkLanded, ChunkShape,
        ChunkTraits, ClearChunks, CutFrom, CutPattern, EmitWhen, Flight, HeldBy, PushChunk,
        Remainder, Resting, Shatter, Shattered, Slice, ThrowChunks, VictimFloor, VictimVelocity,
    },
    rocks::{BlastableRocks, RocksHitTerrain, ShatteredRock},
    terrain::{
        HeightTerrain, Terrain, TerrainBox, TerrainChange, TerrainHit, TerrainPath, TerrainPlugin,
        TerrainTile, TileTerrain,
    },
};

/// What most games need.
pub mod prelude {
    #[cfg(feature = "avian2d")]
    pub use crate::Avian2dTerrainPlugin;
    #[cfg(feature = "avian3d")]
    pub use crate::Avian3dTerrainPlugin;
    #[cfg(feature = "batch")]
    pub use crate::{BatchPlugin, Remains};
    pub use crate::{
        Blast, BlastDiagnosticsPlugin, BlastHit, BlastSettings, BlastSpace, BlastState,
        BlastStepSystems, BlastSystems, Blastable, BlastableRocks, Chip, Chipped, Chunk,
        ChunkCollected, ChunkEmitter, ChunkExpired, ChunkGrid, ChunkLanded, ChunkMagnet,
        ChunkShape, ChunkTraits, ClearChunks, CutFrom, CutPattern, DirectMotionPlugin, EmitWhen,
        Flight, GoblynBlastPlugin, HeightTerrain, HeldBy, Launch, PushChunk, Remainder, Resting,
        RocksHitTerrain, RubbleRng, Shatter, Shattered, ShatteredRock, ShiftOrigin, Slice,
        StateRole, StateType, StateVisitor, Terrain, TerrainBox, TerrainChange, TerrainHit,
        TerrainPath, TerrainPlugin, TerrainTile, ThrowChunks, TileTerrain, VictimFloor,
        VictimVelocity, VisitState,
    };
    #[cfg(feature = "gizmos")]
    pub use crate::{BlastGizmos, BlastGizmosPlugin};
    #[cfg(feature = "presets")]
    pub use crate::{BlastPresetPlugin, Preset, PresetFile};
    #[cfg(feature = "sprites")]
    pub use crate::{ChunkLooks, DrawnFor, Facing, Flipbook, Look, LookSystems, Piece};
    #[cfg(feature = "pbr")]
    pub use crate::{ChunkLooks3d, Look3d};
    #[cfg(feature = "saving")]
    pub use crate::{RubbleSave, SaveError};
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
        Self::list_state(&mut Register(app));
        app.init_resource::<BlastSettings>()
            .init_resource::<BlastState>()
            .add_message::<ChunkLanded>();
        step::plugin(app, self.schedule);
        terrain::plugin(app, self.schedule);
        cutting::plugin(app, self.schedule);
        emitters::plugin(app, self.schedule);
        magnets::plugin(app, self.schedule);
        rocks::plugin(app, self.schedule);
        #[cfg(feature = "sprites")]
        app.add_plugins(looks::plugin);
        #[cfg(feature = "saving")]
        app.add_plugins(saving::plugin);
    }
}

impl ListState for GoblynBlastPlugin {
    fn list_state(visitor: &mut impl StateVisitor) {
        use StateRole::{Marker, Simulation};

        visitor.resource::<BlastSettings>(Simulation);
        visitor.resource::<BlastState>(Simulation);
        visitor.resource::<model::Shattering>(Simulation);
        visitor.resource::<model::Stricken>(Simulation);
        visitor.component::<Blastable>(Marker);
        visitor.component::<model::WasVictim>(Marker);
        visitor.component::<VictimVelocity>(Simulation);
        visitor.component::<VictimFloor>(Simulation);
        visitor.component::<CutFrom>(Simulation);
        visitor.component::<Remainder>(Simulation);
        visitor.component::<Chunk>(Marker);
        visitor.component::<ChunkTraits>(Simulation);
        visitor.component::<Flight>(Simulation);
        visitor.component::<Resting>(Simulation);
        visitor.component::<ChunkShape>(Simulation);
        visitor.component::<model::Tracker>(Simulation);
        cutting::list_state(visitor);
        emitters::list_state(visitor);
        magnets::list_state(visitor);
        rocks::list_state(visitor);
        terrain::list_state(visitor);
        #[cfg(feature = "sprites")]
        looks::list_state(visitor);
        #[cfg(feature = "presets")]
        visitor.component::<Preset<Blastable>>(StateRole::Art);
    }
}
