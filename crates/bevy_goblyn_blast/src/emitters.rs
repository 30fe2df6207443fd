//! Effects that go on: something throws chunks when something happens.
//!
//! Each step, `watch` turns what every emitter did into `runs` of throws at exact times, and
//! `waves` launches them.

mod model;
mod step;

use bevy::{ecs::schedule::InternedScheduleLabel, prelude::*};
use bevy_rubble_core::{StateRole, StateVisitor, internal::register_shared};

use crate::model::{ChunkEmitter, EmitterList, Emitting, Stage};

pub(crate) fn plugin(app: &mut App, schedule: InternedScheduleLabel) {
    use step::{prepare, rocks, runs, watch, waves};

    register_shared::<EmitterList>(app);
    let watches =
        (prepare::prepare, watch::follow_flights, watch::follow_trackers, rocks::follow_rocks);
    app.init_resource::<runs::Runs>()
        .add_systems(
            schedule,
            (
                watches.chain_ignore_deferred().in_set(Stage::Watch),
                waves::throw_if_needed.in_set(Stage::Emit),
            ),
        )
        .add_observer(watch::follow_expiry);
}

pub(crate) fn list_state(visitor: &mut impl StateVisitor) {
    visitor.component::<ChunkEmitter>(StateRole::Simulation);
    visitor.component::<Emitting>(StateRole::Simulation);
    #[cfg(feature = "presets")]
    visitor.component::<bevy_rubble_core::Preset<ChunkEmitter>>(StateRole::Art);
}
