//! Rocks as victims, and rocks that end on the terrain. They are read through the core's `RockReader`, so neither plugin
//! depends on the other.

mod model;
mod step;

use bevy::{ecs::schedule::InternedScheduleLabel, prelude::*};
use bevy_rubble_core::{StateRole, StateVisitor};

use crate::step::{BlastStepSystems, OtherMotion};
pub use model::{BlastableRocks, RocksHitTerrain, ShatteredRock};
pub(crate) use step::victims::{breakable_rock, breakable_rocks, is_field, is_rock};

pub(crate) fn plugin(app: &mut App, schedule: InternedScheduleLabel) {
    app.add_systems(
        schedule,
        step::landings::land_rocks
            .after_ignore_deferred(OtherMotion)
            .in_set(BlastStepSystems::Move),
    );
}

pub(crate) fn list_state(visitor: &mut impl StateVisitor) {
    visitor.component::<BlastableRocks>(StateRole::Simulation);
    visitor.component::<ShatteredRock>(StateRole::Simulation);
    visitor.component::<RocksHitTerrain>(StateRole::Simulation);
    visitor.component::<model::RocksSwept>(StateRole::Simulation);
}
