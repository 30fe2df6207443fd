//! Fields whose whole frame turns. The law works in that frame, and so needs to know nothing of it.

mod law;
mod model;
mod step;

use bevy_rubble_core::{StateRole, StateVisitor};

pub use model::Orbit;
pub(crate) use {law::Turn, step::next_turn};

pub(crate) fn list_state(visitor: &mut impl StateVisitor) {
    visitor.component::<Orbit>(StateRole::Simulation);
}
