//! Walls, platforms and hills for chunks to bounce off and lie on. With the floor, they are the
//! *level* that the mover flies chunks through.

pub(crate) mod law;
pub(crate) mod model;
pub(crate) mod step;

use bevy::{ecs::schedule::InternedScheduleLabel, prelude::*};
use bevy_rubble_core::{StateRole, StateVisitor};

use crate::model::Stage;
#[cfg(feature = "avian2d")]
pub use step::avian::Avian2dTerrainPlugin;
#[cfg(feature = "avian3d")]
pub use step::avian::Avian3dTerrainPlugin;
pub use {
    law::{Terrain, TerrainChange, TerrainHit, TerrainTile},
    model::{HeightTerrain, TerrainBox, TerrainPath, TileTerrain},
    step::flight::TerrainPlugin,
};

pub(crate) fn plugin(app: &mut App, schedule: InternedScheduleLabel) {
    use step::{flight, level, shift, solids, survey};

    let surveys =
        (survey::check_terrains, survey::begin, solids::note_boxes).chain_ignore_deferred();
    let flights = (
        survey::finish,
        flight::fly_in_built_in.run_if(not(resource_exists::<level::GameTerrain>)),
        flight::fly_in_games_own,
    );
    app.init_resource::<level::Usable>()
        .init_resource::<law::Solids>()
        .add_systems(
            schedule,
            (
                surveys.in_set(Stage::Survey),
                flights.chain_ignore_deferred().in_set(Stage::Fly),
                survey::forget_edits.in_set(Stage::Watch),
            ),
        )
        .add_observer(shift::shift);
}

pub(crate) fn list_state(visitor: &mut impl StateVisitor) {
    visitor.component::<TerrainPath>(StateRole::Simulation);
    visitor.component::<TerrainBox>(StateRole::Simulation);
    visitor.resource::<TileTerrain>(StateRole::Terrain);
    visitor.resource::<HeightTerrain>(StateRole::Terrain);
}
