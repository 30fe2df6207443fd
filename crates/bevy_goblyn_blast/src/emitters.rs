//! Effects that go on: something throws chunks when something happens.
//!
//! Each step, `watch` turns what every emitter did into `runs` of throws at exact times, and `waves` flies their chunks
//! through the rest of the step before it spawns them.

mod model;
mod step;

use bevy::{ecs::schedule::InternedScheduleLabel, prelude::*};
use bevy_rubble_core::{StateRole, StateVisitor, internal::state::register_shared};

use crate::step::{BeforeFiring, BeforeMotion};
pub use model::settings::{ChunkEmitter, EmitWhen};
pub(crate) use model::state::Emitting;

pub(crate) fn plugin(app: &mut App, schedule: InternedScheduleLabel) {
    register_shared::<model::state::EmitterList>(app);
    app.init_resource::<step::watch::Starts>()
        .add_systems(
            schedule,
            (
                step::watch::note_starts.in_set(BeforeMotion),
                step::emit_if_needed.in_set(BeforeFiring::Emitters),
            ),
        )
        .add_observer(step::shift);
}

pub(crate) fn list_state(visitor: &mut impl StateVisitor) {
    visitor.component::<ChunkEmitter>(StateRole::Simulation);
    visitor.component::<Emitting>(StateRole::Simulation);
    #[cfg(feature = "presets")]
    visitor.component::<bevy_rubble_core::Preset<ChunkEmitter>>(StateRole::Art);
}
