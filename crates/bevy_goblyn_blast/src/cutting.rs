//! Breaks whatever a victim draws into its own pieces. Its `looks` read the art, and hand the
//! simulation plain data; its `step` turns each piece onto a face as it lands.

#[cfg(feature = "sprites")]
mod law;
#[cfg(feature = "sprites")]
pub(crate) mod looks;
mod step;

use bevy::{ecs::schedule::InternedScheduleLabel, prelude::*};
use bevy_rubble_core::{StateRole, StateVisitor};

use crate::model::{ChunkShape, Stage};

pub(crate) fn plugin(app: &mut App, schedule: InternedScheduleLabel) {
    app.register_required_components::<ChunkShape, step::Settling>()
        .add_systems(schedule, step::settle_if_needed.in_set(Stage::Settle));
    #[cfg(feature = "sprites")]
    app.add_plugins(looks::ArtPlugin);
}

pub(crate) fn list_state(visitor: &mut impl StateVisitor) {
    visitor.component::<step::Settling>(StateRole::Simulation);
}
