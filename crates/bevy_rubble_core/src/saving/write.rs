//! Writes reflected values as RON.

use core::cell::{Cell, RefCell};
use std::{collections::BTreeSet, sync::Arc};

use bevy::{
    asset::{ReflectAsset, UntypedAssetId},
    ecs::entity::EntityIndexSet,
    platform::collections::HashMap,
    prelude::*,
    reflect::{
        ReflectKind, TypeRegistry,
        serde::{ReflectSerializerProcessor, TypedReflectSerializer},
    },
};
use serde::{Serialize, Serializer, ser::Error};

use super::{
    art::{self, as_handle, has_assets},
    check::{fault_in, is_infinite_or_nan},
    error::SaveError,
    handles::SavedHandle,
    memory::SaveMemory,
};
use crate::model::shared::Shared;
use crate::model::stand_ins::Originals;

/// Writes values, and gathers what they refer to.
pub(super) struct Writer<'a> {
    world: &'a World,
    registry: &'a TypeRegistry,
    /// A line for each shared value and each asset that was made in code.
    pub shared: RefCell<Vec<String>>,
    /// The places of shared values. Equal ones that were made apart get one.
    by_address: RefCell<HashMap<usize, usize>>,
    by_text: RefCell<HashMap<String, usize>>,
    handles: RefCell<HashMap<UntypedAssetId, SavedHandle>>,
    /// The assets that were made in code, by their keys, and their types.
    pub assets: RefCell<HashMap<u64, UntypedHandle>>,
    pub asset_types: RefCell<BTreeSet<&'static str>>,
    /// The entities that values name.
    pub named: RefCell<EntityIndexSet>,
    /// What is wrong with the values that were bad in the game already.
    pub faults: RefCell<BTreeSet<String>>,
    odd_numbers: Cell<usize>,
    pub has_lost_art: Cell<bool>,
}

impl<'a> Writer<'a> {
    pub fn new(world: &'a World, registry: &'a TypeRegistry) -> Self {
        Self {
            world,
            registry,
            shared: default(),
            by_address: default(),
            by_text: default(),
            handles: default(),
            assets: default(),
            asset_types: default(),
            named: default(),
            faults: default(),
            odd_numbers: default(),
            has_lost_art: default(),
        }
    }

    /// Adds `"type": value,` to `text`, or leaves that as it is.
    pub fn entry(&self, text: &mut String, value: &dyn Reflect) -> Result<(), SaveError> {
        let start = text.len();
        let odd_numbers = self.odd_numbers.get();
        let path = value.reflect_type_path();
        text.extend(["\"", path, "\":"]);
        let serializer =
            TypedReflectSerializer::with_processor(value.as_partial_reflect(), self.registry, self);
        if let Err(error) = ron::ser::to_writer(&mut *text, &serializer) {
            text.truncate(start);
            return Err(SaveError::Unwritable(format!("`{path}`: {error}")));
        }
        text.push(',');
        if let Some(fault) = fault_in(self.world, value, self.odd_numbers.get() > odd_numbers) {
            self.faults.borrow_mut().insert(fault);
        }
        Ok(())
    }

    /// The line of a shared value. Those that it shares in turn get their places now, and so before
    /// it.
    fn line(&self, value: &dyn Reflect) -> Result<String, SaveError> {
        let mut text = String::from("{");
        self.entry(&mut text, value)?;
        Ok(text + "},\n")
    }

    fn add_line(&self, line: String) -> usize {
        let mut shared = self.shared.borrow_mut();
        shared.push(line);
        shared.len() - 1
    }

    fn place(&self, shared: &Arc<Box<dyn Reflect>>) -> Result<usize, SaveError> {
        let address = Arc::as_ptr(shared).addr();
        if let Some(&place) = self.by_address.borrow().get(&address) {
            return Ok(place);
        }
        let line = self.line(&***shared)?;
        let place = *self
            .by_text
            .borrow_mut()
            .entry(line)
            .or_insert_with_key(|line| self.add_line(line.clone()));
        self.by_address.borrow_mut().insert(address, place);
        Ok(place)
    }

    fn handle(&self, handle: UntypedHandle) -> SavedHandle {
        let original =
            self.world.get_resource::<Originals>().and_then(|all| all.0.get(&handle.id()));
        let handle = original.cloned().unwrap_or(handle);
        if let Some(known) = self.handles.borrow().get(&handle.id()) {
            return known.clone();
        }
        // In case the asset names itself.
        self.handles.borrow_mut().insert(handle.id(), SavedHandle::Lost);
        let saved = art::by_name(&handle, self.world).unwrap_or_else(|| {
            let content = self.by_value(&handle).unwrap_or_else(|| {
                self.has_lost_art.set(true);
                art::stand_in(&handle, self.world)
            });
            let key = self.world.resource::<SaveMemory>().key_of(&handle);
            self.assets.borrow_mut().insert(key, handle.clone());
            SavedHandle::Made(key, Box::new(content))
        });
        self.handles.borrow_mut().insert(handle.id(), saved.clone());
        saved
    }

    fn by_value(&self, handle: &UntypedHandle) -> Option<SavedHandle> {
        let assets = self.registry.get_type_data::<ReflectAsset>(handle.type_id());
        let asset =
            assets.filter(|assets| has_assets(self.world, assets))?.get(self.world, handle)?;
        let packed = art::pack(asset).ok()?;
        let value = packed.as_deref().unwrap_or(asset);
        let line = self.line(value).ok()?;
        self.asset_types.borrow_mut().insert(value.reflect_type_info().type_path());
        Some(SavedHandle::Value(self.add_line(line)))
    }
}

impl ReflectSerializerProcessor for Writer<'_> {
    fn try_serialize<S: Serializer>(
        &self,
        value: &dyn PartialReflect,
        registry: &TypeRegistry,
        serializer: S,
    ) -> Result<Result<S::Ok, S>, S::Error> {
        let Some(value) = value.try_as_reflect() else { return Ok(Err(serializer)) };
        match value.reflect_kind() {
            ReflectKind::Opaque => {
                if let Some(Shared(Some(shared))) = value.downcast_ref() {
                    let place = self.place(shared).map_err(S::Error::custom)?;
                    return Some(place).serialize(serializer).map(Ok);
                }
                if let Some(&entity) = value.downcast_ref::<Entity>() {
                    self.named.borrow_mut().insert(entity);
                }
            }
            ReflectKind::Enum if let Some(handle) = as_handle(value, registry) => {
                return self.handle(handle).serialize(serializer).map(Ok);
            }
            ReflectKind::Struct if let Some(sprite) = art::sized(value, self.world) => {
                let sprite = TypedReflectSerializer::with_processor(
                    sprite.as_partial_reflect(),
                    registry,
                    self,
                );
                return sprite.serialize(serializer).map(Ok);
            }
            _ => {}
        }
        self.odd_numbers.update(|count| count + usize::from(is_infinite_or_nan(value)));
        Ok(Err(serializer))
    }
}
