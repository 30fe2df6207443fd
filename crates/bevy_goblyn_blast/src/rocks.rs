//! Rocks as victims, and rocks that end on the terrain. They are read through the core's
//! `RockReader`, so neither plugin depends on the other.

pub(crate) mod model;
pub(crate) mod step;

use bevy::{ecs::schedule::InternedScheduleLabel, prelude::*};
use bevy_rubble_core::{StateRole, StateVisitor};

use crate::model::Stage;
pub use model::{BlastableRocks, RocksHitTerrain, ShatteredRock};

pub(crate) fn plugin(app: &mut App, schedule: InternedScheduleLabel) {
    app.add_systems(
        schedule,
        (step::refusals::refuse_particles, step::landings::land_rocks)
            .chain_ignore_deferred()
            .in_set(Stage::Land),
    );
}

pub(crate) fn list_state(visitor: &mut impl StateVisitor) {
    visitor.component::<BlastableRocks>(StateRole::Simulation);
    visitor.component::<ShatteredRock>(StateRole::Simulation);
    visitor.component::<RocksHitTerrain>(StateRole::Simulation);
    visitor.component::<model::RocksSwept>(StateRole::Simulation);
}
