//! A saved game, once it has been read.

use core::any::TypeId;

use bevy::{ecs::entity::EntityHashMap, platform::collections::HashMap, prelude::*};

use super::selection::SavedType;
use crate::model::{shared::Shared, state::StateRole};

/// The fields of the text are described in `saving.rs`.
#[derive(Default)]
pub(super) struct Saved {
    /// Formats 1 to 3 have no token, and no list of what is absent.
    pub token: Option<u64>,
    pub covers: Vec<String>,
    pub absent: Option<Vec<String>>,
    pub optional: Vec<String>,
    pub unsaved: Vec<String>,
    pub faults: Vec<String>,
    pub resources: Vec<Value>,
    pub entities: Vec<Entry>,
    /// The optional types that the app does not know.
    pub skipped: Vec<String>,
    /// The assets that were made in code, by their keys.
    pub assets: HashMap<u64, UntypedHandle>,
    /// Those of them that this world still has, and what they must be set to.
    pub reused: Vec<(UntypedHandle, Shared)>,
    /// The files that it names.
    pub files: Vec<UntypedHandle>,
}

impl Saved {
    pub fn entries_by_id(&self) -> EntityHashMap<&Entry> {
        self.entities.iter().map(|entry| (entry.id, entry)).collect()
    }

    /// Whether the type is in the save's list, `covers`.
    pub fn lists(&self, saved: &SavedType) -> bool {
        self.covers.iter().any(|path| path == saved.path)
    }

    /// Whether the save has every value of this type, so that a load removes the type wherever the
    /// save has none.
    pub fn has_all_of(&self, saved: &SavedType) -> bool {
        let is_art = saved.role == StateRole::Art && !saved.is_resource && self.token.is_some();
        (is_art || self.lists(saved)) && !self.unsaved.iter().any(|path| path == saved.path)
    }
}

/// A saved entity, or a link.
pub(super) struct Entry {
    pub id: Entity,
    pub values: Vec<Value>,
    /// If it is a link, the types that it had.
    pub link: Option<Vec<String>>,
    /// If it is a scene's node, its root and its path.
    pub node: Option<(Entity, String)>,
    /// If it is a scene's root, the paths of the nodes that are gone.
    pub gone: Vec<String>,
}

impl Entry {
    pub fn new(id: Entity) -> Self {
        Self { id, values: Vec::new(), link: None, node: None, gone: Vec::new() }
    }

    pub fn get<C: Reflect>(&self) -> Option<&C> {
        self.values.iter().find_map(|value| value.value.downcast_ref())
    }

    pub fn has(&self, id: TypeId) -> bool {
        self.values.iter().any(|value| value.id() == id)
    }

    pub fn parent(&self) -> Option<Entity> {
        self.get().map(ChildOf::parent)
    }
}

/// A component or a resource.
pub(super) struct Value {
    pub value: Box<dyn Reflect>,
    /// Whether some of its art could not be saved.
    pub has_lost_art: bool,
}

impl Value {
    pub fn new(value: Box<dyn Reflect>) -> Self {
        Self { value, has_lost_art: false }
    }

    pub fn id(&self) -> TypeId {
        self.value.as_any().type_id()
    }
}
