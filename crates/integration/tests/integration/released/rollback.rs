//! Runs both simulations under `bevy_ggrs`.

use bevy::prelude::*;
use bevy_ggrs::prelude::*;
use bevy_goblyn_blast::prelude::*;
use bevy_rockfield::prelude::*;

/// Add it after `GgrsPlugin`. Every peer must insert the same `RubbleRng`.
pub fn plugin(app: &mut App) {
    app.add_plugins((RockfieldPlugin::new(GgrsSchedule), GoblynBlastPlugin::new(GgrsSchedule)))
        .rollback_resource_with_clone::<RubbleRng>()
        .rollback_component_with_clone::<Transform>();

    app.require_rollback::<Rockfield>()
        .rollback_component_with_clone::<Rockfield>()
        .rollback_component_with_clone::<RockfieldState>()
        .rollback_component_with_clone::<RockfieldView>()
        .update_component_with_map_entities::<RockfieldView>()
        .require_rollback::<Rock>()
        .rollback_component_with_clone::<Rock>()
        .update_component_with_map_entities::<Rock>()
        .rollback_component_with_clone::<Drift>()
        .rollback_component_with_clone::<RockPresence>()
        .rollback_component_with_clone::<RockId>()
        .rollback_component_with_clone::<RockTrack>()
        .rollback_component_with_clone::<RememberedRock>();

    app.rollback_resource_with_clone::<BlastSettings>()
        .rollback_resource_with_clone::<BlastState>()
        .update_resource_with_map_entities::<BlastState>()
        .require_rollback::<Blastable>()
        .rollback_component_with_clone::<Blastable>()
        .require_rollback::<Chunk>()
        .rollback_component_with_clone::<Chunk>()
        .update_component_with_map_entities::<Chunk>()
        .rollback_component_with_clone::<ChunkTraits>()
        .rollback_component_with_clone::<TerrainPath>()
        .rollback_component_with_clone::<Flight>()
        .rollback_component_with_clone::<Resting>()
        .rollback_component_with_clone::<BlastableRocks>()
        .rollback_component_with_clone::<ShatteredRock>()
        // Only if the game changes its tiles, since each frame copies them.
        .rollback_resource_with_clone::<TileTerrain>();
}
