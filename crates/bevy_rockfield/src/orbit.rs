//! Fields whose whole frame turns. The law works in that frame, and so needs to know nothing of it.

pub(crate) mod law;
pub(crate) mod model;
pub(crate) mod step;

use bevy_rubble_core::{StateRole, StateVisitor};

pub(crate) fn list_state(visitor: &mut impl StateVisitor) {
    visitor.component::<model::Orbit>(StateRole::Simulation);
}
