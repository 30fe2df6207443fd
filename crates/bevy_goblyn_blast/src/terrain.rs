//! Walls, platforms and hills for chunks to bounce off and lie on. While there is a terrain, it flies the chunks
//! in place of the `motion` stage.

mod law;
mod model;
mod step;

use bevy::{ecs::schedule::InternedScheduleLabel, prelude::*};
use bevy_rubble_core::{StateRole, StateVisitor};

use crate::step::OtherMotion;
pub(crate) use law::AnyLevel;
#[cfg(feature = "avian2d")]
pub use step::avian::Avian2dTerrainPlugin;
#[cfg(feature = "avian3d")]
pub use step::avian::Avian3dTerrainPlugin;
pub(crate) use step::{
    source::{with_terrain, with_walls},
    trial::Trial,
};
pub use {
    law::{Terrain, TerrainChange, TerrainHit, TerrainTile},
    model::{HeightTerrain, TerrainBox, TerrainPath, TileTerrain},
    step::source::TerrainPlugin,
};

pub(crate) fn plugin(app: &mut App, schedule: InternedScheduleLabel) {
    app.init_resource::<step::built_in::Usable>()
        .init_resource::<law::Solids>()
        .init_resource::<step::solids::Survey>()
        .add_systems(
            schedule,
            (step::built_in::check_terrains, step::source::fly_in_terrain)
                .chain_ignore_deferred()
                .in_set(OtherMotion),
        )
        .add_observer(step::shift::shift);
}

pub(crate) fn list_state(visitor: &mut impl StateVisitor) {
    visitor.component::<TerrainPath>(StateRole::Simulation);
    visitor.component::<TerrainBox>(StateRole::Simulation);
    visitor.component::<model::SolidPlace>(StateRole::Simulation);
    visitor.resource::<TileTerrain>(StateRole::Terrain);
    visitor.resource::<HeightTerrain>(StateRole::Terrain);
}
