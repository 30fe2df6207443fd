//! Which types and entities a save is made of.

use core::any::TypeId;

use bevy::{
    ecs::{component::ComponentId, entity::EntityIndexSet, entity_disabling::Disabled},
    prelude::*,
};

use super::{art::register_art, error::SaveError};
use crate::{
    model::state::StateRole,
    step::{
        poses::ancestors,
        registration::{Listed, StateList},
    },
};

/// What the game has asked for.
#[derive(Clone, Debug, Default)]
pub(super) struct Selection {
    pub own: Vec<Listed>,
    pub skips_terrain: bool,
}

/// A type that is saved.
pub(super) struct SavedType {
    pub id: TypeId,
    pub component: ComponentId,
    pub path: &'static str,
    pub reflect: ReflectComponent,
    pub role: StateRole,
    pub is_resource: bool,
}

impl Selection {
    /// Registers the types that are saved, and returns them.
    pub fn types(&self, world: &mut World) -> Result<Vec<SavedType>, SaveError> {
        let list = world.get_resource::<StateList>().ok_or(SaveError::NoPlugin)?;
        let registry = world.resource::<AppTypeRegistry>().clone();
        let mut registry = registry.write();
        for register in list.shared.iter() {
            register(&mut registry);
        }
        let mut all = Vec::new();
        for listed in list.types.iter().chain(&self.own) {
            (listed.register)(&mut registry);
            all.push((listed.id, listed.role, listed.is_resource));
        }
        all.extend(
            [TypeId::of::<ChildOf>(), TypeId::of::<Disabled>()]
                .map(|id| (id, StateRole::Simulation, false)),
        );
        all.extend(register_art(&mut registry).into_iter().map(|id| (id, StateRole::Art, false)));

        let mut types = Vec::<SavedType>::new();
        for (id, role, is_resource) in all {
            if let Some(known) = types.iter_mut().find(|known| known.id == id) {
                known.role = if role == StateRole::Marker { role } else { known.role };
            } else if let Some(registration) = registry.get(id)
                && let Some(reflect) = registration.data::<ReflectComponent>().cloned()
                && !(self.skips_terrain && role == StateRole::Terrain)
            {
                let component = reflect.register_component(world);
                let path = registration.type_info().type_path();
                types.push(SavedType { id, component, path, reflect, role, is_resource });
            }
        }
        Ok(types)
    }
}

/// The top of each hierarchy that has a marker. A child's pose means nothing without it.
pub(super) fn roots(world: &World, types: &[SavedType]) -> EntityIndexSet {
    let markers: Vec<_> = types.iter().filter(|it| it.role == StateRole::Marker).collect();
    let marked =
        world.archetypes().iter().filter(|all| markers.iter().any(|it| all.contains(it.component)));
    let entities = marked.flat_map(|archetype| archetype.entities());
    entities.filter_map(|entity| ancestors(world, entity.id()).last()).collect()
}
