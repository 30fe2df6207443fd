//! What a world remembers of its saves and loads, to find the same entities and assets again.

use core::hash::BuildHasher;
use std::sync::{Arc, Weak};

use bevy::{
    asset::{StrongHandle, uuid::Uuid},
    ecs::entity::EntityHashMap,
    platform::{
        collections::{HashMap, HashSet},
        hash::FixedHasher,
    },
    prelude::*,
};

#[derive(Resource)]
pub(super) struct SaveMemory {
    /// Tells this world from all others, in any run.
    pub token: u64,
    /// For each entity that was loaded under a new id, its save's token and its id there.
    pub origins: EntityHashMap<(u64, Entity)>,
    /// Assets that were made in code, by their keys in saves.
    assets: HashMap<u64, Weak<StrongHandle>>,
    /// The types that a warning has named.
    named: HashSet<String>,
}

impl Default for SaveMemory {
    fn default() -> Self {
        let (high, low) = Uuid::new_v4().as_u64_pair();
        Self { token: high ^ low, origins: default(), assets: default(), named: default() }
    }
}

impl SaveMemory {
    /// The key that an asset of this world's is saved with.
    pub fn key_of(&self, handle: &UntypedHandle) -> u64 {
        FixedHasher.hash_one((self.token, handle.id()))
    }

    /// The asset that was saved or loaded with this `key`, if it is still in use.
    pub fn asset(&self, key: u64) -> Option<UntypedHandle> {
        self.assets.get(&key)?.upgrade().map(UntypedHandle::Strong)
    }

    /// Notes where the entities of the save with this `token` are now. `map` is from their ids in
    /// the save.
    pub fn note_origins(&mut self, token: u64, map: &EntityHashMap<Entity>) {
        for (&id, &entity) in map {
            if token != self.token || id != entity {
                self.origins.insert(entity, (token, id));
            }
        }
    }

    pub fn remember(&mut self, assets: HashMap<u64, UntypedHandle>) {
        self.assets.retain(|_, asset| asset.strong_count() > 0);
        for (key, handle) in assets {
            if let UntypedHandle::Strong(asset) = handle {
                self.assets.insert(key, Arc::downgrade(&asset));
            }
        }
    }

    /// A list of those of the `types` that no warning has named yet, if there are any.
    pub fn first_mention(&mut self, types: impl IntoIterator<Item = String>) -> Option<String> {
        let mut new: Vec<_> =
            types.into_iter().filter(|name| self.named.insert(name.clone())).collect();
        new.sort();
        (!new.is_empty()).then(|| format!("`{}`", new.join("`, `")))
    }
}
