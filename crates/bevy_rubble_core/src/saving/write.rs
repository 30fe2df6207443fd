//! Writes reflected values as RON.

use core::cell::{Cell, RefCell};
use std::sync::Arc;

use bevy::{
    asset::{ReflectAsset, UntypedAssetId},
    ecs::entity::EntityIndexSet,
    platform::collections::HashMap,
    prelude::*,
    reflect::{
        TypeRegistry,
        serde::{ReflectSerializerProcessor, TypedReflectSerializer},
    },
};
use serde::{Serialize, Serializer, ser::Error};

use super::{
    art::{SavedHandle, as_handle, pathless, stand_in},
    error::SaveError,
};
use crate::model::shared::Shared;

/// What a shared value is known by, before it has been written.
#[derive(PartialEq, Eq, Hash)]
enum Identity {
    Address(usize),
    Asset(UntypedAssetId),
}

/// Writes values, and gathers what they refer to.
pub(super) struct Writer<'a> {
    world: &'a World,
    registry: &'a TypeRegistry,
    /// The text of each shared value, with its place. Equal values that were made apart get one.
    pub shared: RefCell<HashMap<String, usize>>,
    places: RefCell<HashMap<Identity, usize>>,
    /// The entities that values name.
    pub named: RefCell<EntityIndexSet>,
    pub has_lost_art: Cell<bool>,
}

impl<'a> Writer<'a> {
    pub fn new(world: &'a World, registry: &'a TypeRegistry) -> Self {
        Self {
            world,
            registry,
            shared: default(),
            places: default(),
            named: default(),
            has_lost_art: default(),
        }
    }

    /// Adds `"type": value,` to `text`.
    pub fn entry(&self, text: &mut String, value: &dyn Reflect) -> Result<(), SaveError> {
        let path = value.reflect_type_path();
        text.extend(["\"", path, "\":"]);
        let value =
            TypedReflectSerializer::with_processor(value.as_partial_reflect(), self.registry, self);
        ron::ser::to_writer(&mut *text, &value)
            .map_err(|error| SaveError::Unwritable(format!("`{path}`: {error}")))?;
        text.push(',');
        Ok(())
    }

    /// The place of a shared value. Those that it shares in turn come before it.
    fn place(&self, identity: Identity, value: &dyn Reflect) -> Result<usize, SaveError> {
        if let Some(&place) = self.places.borrow().get(&identity) {
            return Ok(place);
        }
        let mut text = String::new();
        self.entry(&mut text, value)?;
        let next = self.shared.borrow().len();
        let place = *self.shared.borrow_mut().entry(text).or_insert(next);
        self.places.borrow_mut().insert(identity, place);
        Ok(place)
    }

    fn handle(&self, handle: &UntypedHandle) -> SavedHandle {
        let by_value = || {
            let assets = self.registry.get_type_data::<ReflectAsset>(handle.type_id())?;
            has_assets(self.world, assets).then_some(())?;
            self.place(Identity::Asset(handle.id()), assets.get(self.world, handle)?).ok()
        };
        let saved = match (handle.path(), handle) {
            (Some(path), _) => SavedHandle::Path(path.clone()),
            _ if let Some(saved) = pathless(handle, self.world) => saved,
            (_, UntypedHandle::Uuid { uuid, .. }) => SavedHandle::Uuid(*uuid),
            _ => by_value().map_or(SavedHandle::Lost, SavedHandle::Value),
        };
        self.has_lost_art
            .update(|lost| lost || matches!(saved, SavedHandle::Lost | SavedHandle::Box(..)));
        saved
    }
}

/// Whether the app has such assets. `ReflectAsset` panics if not.
pub(super) fn has_assets(world: &World, assets: &ReflectAsset) -> bool {
    let id = world.components().get_valid_id(assets.assets_resource_type_id());
    id.is_some_and(|id| world.contains_resource_by_id(id))
}

impl ReflectSerializerProcessor for Writer<'_> {
    fn try_serialize<S: Serializer>(
        &self,
        value: &dyn PartialReflect,
        registry: &TypeRegistry,
        serializer: S,
    ) -> Result<Result<S::Ok, S>, S::Error> {
        let Some(value) = value.try_as_reflect() else { return Ok(Err(serializer)) };
        if let Some(Shared(Some(shared))) = value.downcast_ref() {
            let place = self.place(Identity::Address(Arc::as_ptr(shared).addr()), &***shared);
            return Some(place.map_err(S::Error::custom)?).serialize(serializer).map(Ok);
        }
        if let Some(handle) = as_handle(value, registry) {
            return self.handle(&handle).serialize(serializer).map(Ok);
        }
        if let Some(other) = stand_in(value, self.world) {
            let other =
                TypedReflectSerializer::with_processor(other.as_partial_reflect(), registry, self);
            return other.serialize(serializer).map(Ok);
        }
        if let Some(&entity) = value.downcast_ref::<Entity>() {
            self.named.borrow_mut().insert(entity);
        }
        Ok(Err(serializer))
    }
}
