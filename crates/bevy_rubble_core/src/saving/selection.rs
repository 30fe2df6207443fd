//! Which types a save is made of.

use core::any::TypeId;

use bevy::{
    ecs::{
        archetype::Archetype,
        component::{ComponentId, ComponentInfo},
        entity_disabling::Disabled,
        relationship::RelationshipAccessor,
    },
    prelude::*,
    reflect::{ReflectFromReflect, TypeRegistration, TypeRegistry},
    utils::TypeIdMap,
};

use super::{engine, error::SaveError};
use crate::{
    model::state::StateRole,
    step::registration::{Listed, StateList},
};

/// What the game has asked for.
#[derive(Clone, Debug, Default)]
pub(super) struct Selection {
    pub own: Vec<Listed>,
    pub left_out: Vec<TypeId>,
    pub skips_terrain: bool,
}

/// Why a type is saved.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reason {
    /// It is in a plugin's list of state.
    Plugin,
    /// The game has named it.
    Asked,
    /// It is in the list of Bevy's and avian's.
    Engine,
    /// It is a reflected component of the game's.
    Unasked,
}

/// A type that is saved.
pub(super) struct SavedType {
    pub id: TypeId,
    /// `None` if no entity has ever had it.
    pub component: Option<ComponentId>,
    pub path: &'static str,
    pub reflect: ReflectComponent,
    pub role: StateRole,
    pub reason: Reason,
    pub is_resource: bool,
}

impl SavedType {
    /// Whether a game goes on without it, if it cannot be written or the loading app lacks it.
    pub fn is_optional(&self) -> bool {
        matches!(self.reason, Reason::Engine | Reason::Unasked)
    }

    pub fn is_in(&self, archetype: &Archetype) -> bool {
        self.component.is_some_and(|id| archetype.contains(id))
    }

    /// Its value in the world, if it is a resource that is there.
    pub fn resource<'a>(&self, world: &'a World) -> Option<&'a dyn Reflect> {
        let holder = world.resource_entities().get(self.component?)?;
        self.reflect.reflect(world.get_entity(holder).ok()?)
    }
}

/// The types that are saved, in the order that they are loaded in.
#[derive(Default)]
pub(super) struct Types(TypeIdMap<SavedType>);

impl Types {
    pub fn get(&self, id: TypeId) -> Option<&SavedType> {
        self.0.get(&id)
    }

    pub fn iter(&self) -> impl Iterator<Item = &SavedType> + Clone {
        self.0.values()
    }

    pub fn resources(&self) -> impl Iterator<Item = &SavedType> {
        self.iter().filter(|saved| saved.is_resource)
    }

    pub fn of(&self, archetype: &Archetype) -> Vec<&SavedType> {
        self.iter().filter(|saved| saved.is_in(archetype)).collect()
    }

    /// Whether these are fields, rocks, victims or chunks, or have a marker of the game's.
    pub fn are_marked(&self, archetype: &Archetype) -> bool {
        self.iter().any(|saved| saved.role == StateRole::Marker && saved.is_in(archetype))
    }

    /// All the entities that [`are_marked`](Self::are_marked).
    pub fn marked(&self, world: &World) -> Vec<Entity> {
        let archetypes = world.archetypes().iter().filter(|archetype| self.are_marked(archetype));
        archetypes.flat_map(Archetype::entities).map(|entity| entity.id()).collect()
    }
}

/// Whether it is kept up from the other side, as `Children` is from `ChildOf`.
pub(super) fn is_relationship_target(info: &ComponentInfo) -> bool {
    matches!(info.relationship_accessor(), Some(RelationshipAccessor::RelationshipTarget { .. }))
}

impl Selection {
    /// Registers the types that are saved, and returns them.
    pub fn types(&self, world: &World) -> Result<Types, SaveError> {
        let list = world.get_resource::<StateList>().ok_or(SaveError::NoPlugin)?;
        let mut registry = world.resource::<AppTypeRegistry>().write();

        engine::register(&mut registry);
        for register in &list.shared {
            register(&mut registry);
        }

        let mut types = Types::default();
        let mut add = |registry: &TypeRegistry, id, role, reason, is_resource| {
            let component = world.components().get_valid_id(id);
            let info = component.and_then(|id| world.components().get_info(id));
            let is_left_out = self.left_out.contains(&id)
                || self.skips_terrain && role == StateRole::Terrain
                || info.is_some_and(is_relationship_target);
            if let Some(known) = types.0.get_mut(&id) {
                known.role = if role == StateRole::Marker { role } else { known.role };
            } else if let Some(registration) = registry.get(id).filter(|_| !is_left_out)
                && let Some(reflect) = registration.data::<ReflectComponent>().cloned()
            {
                let path = registration.type_info().type_path();
                types.0.insert(
                    id,
                    SavedType { id, component, path, reflect, role, reason, is_resource },
                );
            }
        };
        for (listed, reason) in [(&list.types, Reason::Plugin), (&self.own, Reason::Asked)] {
            for &Listed { id, role, is_resource, register } in listed {
                register(&mut registry);
                add(&registry, id, role, reason, is_resource);
            }
        }
        for id in [TypeId::of::<ChildOf>(), TypeId::of::<Disabled>()] {
            add(&registry, id, StateRole::Simulation, Reason::Engine, false);
        }
        for (rank, _, id) in unlisted(&registry) {
            match rank {
                Some(_) => add(&registry, id, StateRole::Art, Reason::Engine, false),
                None => add(&registry, id, StateRole::Simulation, Reason::Unasked, false),
            }
        }
        Ok(types)
    }
}

/// The engine's components that are saved, by their rank, and the game's that can be, which have
/// none.
fn unlisted(registry: &TypeRegistry) -> Vec<(Option<usize>, &'static str, TypeId)> {
    let is_component = |registration: &&TypeRegistration| {
        registration.contains::<ReflectComponent>()
            && registration.contains::<ReflectFromReflect>()
            && !registration.contains::<ReflectResource>()
    };
    let mut found = Vec::new();
    for info in registry.iter().filter(is_component).map(TypeRegistration::type_info) {
        let rank = engine::rank(info.type_path());
        if rank.is_some() || engine::is_games(info.type_path()) {
            found.push((rank, info.type_path(), info.type_id()));
        }
    }
    found.sort_unstable();
    found
}
