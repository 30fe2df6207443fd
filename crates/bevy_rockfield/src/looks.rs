//! How rocks are drawn. Looks read the simulation, which never calls them.

#[cfg(feature = "pbr")]
mod models;
mod pieces;
mod visibility;

use bevy::prelude::*;
use bevy_rubble_core::internal::looks::{LookStep, unbatch_kept};

use crate::model::Rock;

pub(crate) fn plugin(app: &mut App) {
    let systems = (
        pieces::update_pieces,
        pieces::add_pieces,
        unbatch_kept::<Rock>,
        visibility::hide_with_field,
    );
    app.add_systems(PostUpdate, systems.chain_ignore_deferred().in_set(LookStep::Rocks));
    #[cfg(feature = "pbr")]
    app.add_systems(
        PostUpdate,
        models::systems().after(visibility::hide_with_field).in_set(LookStep::Rocks),
    );
}
