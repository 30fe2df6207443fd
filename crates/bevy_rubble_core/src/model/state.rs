//! The list of a plugin's state, which serves registration, saving and rollback.

use bevy::{ecs::component::Mutable, prelude::*, reflect::GetTypeRegistration};

/// A component or resource that can be saved and rolled back.
pub trait StateType:
    Component<Mutability = Mutable> + Clone + FromReflect + TypePath + GetTypeRegistration
{
}

impl<T> StateType for T where
    T: Component<Mutability = Mutable> + Clone + FromReflect + TypePath + GetTypeRegistration
{
}

/// What a part of the state is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StateRole {
    /// It makes its entity a field, rock, victim or chunk, which must be saved or rolled back.
    Marker,
    /// The simulation depends on it.
    Simulation,
    /// The simulation depends on it, but it may be large, and a level may build it.
    Terrain,
    /// Only the picture depends on it. Some of these are Bevy's, such as `Sprite`.
    Art,
}

/// Is shown each type of the plugins' state once, by [`VisitState::visit_state`].
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_rubble_core::*;
/// struct Names(Vec<&'static str>);
///
/// impl StateVisitor for Names {
///     fn component<C: StateType>(&mut self, _: StateRole) {
///         self.0.push(C::type_path());
///     }
///
///     fn resource<R: StateType + Resource>(&mut self, _: StateRole) {
///         self.0.push(R::type_path());
///     }
/// }
/// ```
pub trait StateVisitor {
    /// Visits a component. `Component::map_entities` finds the entities that it names.
    fn component<C: StateType>(&mut self, role: StateRole);
    /// Visits a resource, likewise.
    fn resource<R: StateType + Resource>(&mut self, role: StateRole);
}

/// Lists the state of either plugin, or of the two as a pair, for rollback or replication.
pub trait VisitState {
    /// Shows `visitor` each type once, `Transform` included.
    fn visit_state(&self, visitor: &mut impl StateVisitor);
}

/// A plugin's own state, without what the two share.
pub trait ListState {
    /// Shows `visitor` each type once. A load adds markers in this order.
    fn list_state(visitor: &mut impl StateVisitor);
}
