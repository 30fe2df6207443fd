//! How rocks are drawn. Looks read the simulation, which never calls them.

#[cfg(feature = "batch")]
mod batch;
mod pieces;

use bevy::prelude::*;
use bevy_rubble_core::internal::looks::{LookStep, unbatch_kept};

use crate::model::Rock;

pub(crate) fn plugin(app: &mut App) {
    let systems = (
        pieces::remove_outdated_pieces,
        pieces::follow_radius,
        pieces::add_pieces,
        unbatch_kept::<Rock>,
        #[cfg(feature = "batch")]
        batch::gather.run_if(resource_exists::<bevy_rubble_core::internal::batches::Batches>),
    );
    app.add_systems(PostUpdate, systems.chain().in_set(LookStep::Rocks));
}
