//! How rocks are drawn. Looks read the simulation, which never calls them.

mod particles;
mod rocks;
mod visibility;

use bevy::prelude::*;
use bevy_rubble_core::{
    StateRole, StateVisitor,
    internal::{LookStep, ParticleFields, draw},
};

use crate::model::Rock;

pub(crate) fn plugin(app: &mut App) {
    let systems = (
        draw::<Rock>(app.world_mut()),
        visibility::hide_with_field,
        particles::show_particles.run_if(resource_exists::<ParticleFields>),
        particles::warn_of_unseen_particles,
    );
    app.add_systems(PostUpdate, systems.chain_ignore_deferred().in_set(LookStep::Rocks));
}

pub(crate) fn list_state(visitor: &mut impl StateVisitor) {
    visitor.component::<visibility::HiddenWithField>(StateRole::Art);
}
