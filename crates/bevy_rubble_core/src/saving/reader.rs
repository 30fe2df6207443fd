//! Reads what reflection cannot by itself: handles, shared values, and the types of older formats.

use core::any::TypeId;

use bevy::{
    asset::{ReflectAsset, ReflectHandle},
    prelude::*,
    reflect::{
        ReflectFromReflect, TypeRegistration, TypeRegistry, serde::ReflectDeserializerProcessor,
        structs::DynamicStruct,
    },
};
use serde::{Deserialize, Deserializer, de::Error};

use super::{
    art::{self, has_assets},
    check::is_infinite_or_nan,
    error::SaveError,
    handles::SavedHandle,
    memory::SaveMemory,
    text::Saved,
    upgrade::{self, OldStruct},
};
use crate::model::shared::Shared;

pub(super) struct SharedValue {
    pub value: Shared,
    /// The asset that has been made of it.
    pub made: Option<UntypedHandle>,
    pub has_lost_art: bool,
}

pub(super) struct Reader<'a> {
    pub world: &'a mut World,
    pub registry: &'a TypeRegistry,
    pub saved: Saved,
    pub shared: Vec<SharedValue>,
    /// Of the value that is being read.
    pub has_lost_art: bool,
    pub has_odd_numbers: bool,
    /// Whether the format is older than the one that is written.
    pub is_old: bool,
    /// Why reading stopped, if RON does not know.
    pub error: Option<SaveError>,
}

impl Reader<'_> {
    pub fn fail<E: Error>(&mut self, error: SaveError) -> E {
        E::custom(self.error.insert(error))
    }

    /// A value of the type at `path`, which has its default for all but some `fields`.
    pub fn complete(&self, path: &str, fields: &DynamicStruct) -> Option<Box<dyn Reflect>> {
        self.registry.get_with_type_path(path)?.data::<ReflectFromReflect>()?.from_reflect(fields)
    }

    /// `None` if the app has no such assets, as a server may not.
    fn handle(
        &mut self,
        saved: SavedHandle,
        asset: TypeId,
    ) -> Result<Option<UntypedHandle>, String> {
        let assets = self.registry.get_type_data::<ReflectAsset>(asset);
        let server = self.world.get_resource::<AssetServer>();
        let server = server.filter(|_| assets.is_none_or(|assets| has_assets(self.world, assets)));
        let file = match saved {
            SavedHandle::Uuid(uuid) => {
                #[cfg(feature = "sprites")]
                crate::looks::make_built_in_art(self.world, uuid);
                return Ok(Some(UntypedHandle::Uuid { type_id: asset, uuid }));
            }
            SavedHandle::Made(key, content) => return self.made(key, *content, asset),
            SavedHandle::Value(place) => return Ok(self.asset_at(place, asset)),
            SavedHandle::Box(..) | SavedHandle::Lost => {
                self.has_lost_art = true;
                #[cfg(feature = "sprites")]
                return Ok(super::made::make_stand_in(&saved, asset, self.world));
                #[cfg(not(feature = "sprites"))]
                return Ok(None);
            }
            #[cfg(feature = "sprites")]
            SavedHandle::Image(path, settings) if asset == TypeId::of::<Image>() => {
                server.map(|server| super::made::load_image(server, path, &settings)).transpose()?
            }
            SavedHandle::Path(path) | SavedHandle::Image(path, _) => {
                server.map(|server| server.load_builder().load_erased(asset, path))
            }
        };
        self.saved.files.extend(file.clone());
        Ok(file)
    }

    /// An asset that was made in code. If the world still has it, the game's handles to it stay
    /// good.
    fn made(
        &mut self,
        key: u64,
        content: SavedHandle,
        asset: TypeId,
    ) -> Result<Option<UntypedHandle>, String> {
        let fits = |handle: &UntypedHandle| handle.type_id() == asset;
        if let Some(known) = self.saved.assets.get(&key).filter(|known| fits(known)) {
            return Ok(Some(known.clone()));
        }
        let old = self.world.resource::<SaveMemory>().asset(key).filter(fits);
        let handle = match (old, content) {
            (Some(old), SavedHandle::Value(place)) => {
                self.saved.reused.extend(
                    self.shared.get(place).map(|shared| (old.clone(), shared.value.clone())),
                );
                Some(old)
            }
            (Some(old), _) => Some(old),
            (None, SavedHandle::Value(place)) => self.asset_at(place, asset),
            (None, content) => return self.handle(content, asset),
        };
        self.saved.assets.extend(handle.clone().map(|handle| (key, handle)));
        Ok(handle)
    }

    fn asset_at(&mut self, place: usize, asset: TypeId) -> Option<UntypedHandle> {
        let assets = self
            .registry
            .get_type_data::<ReflectAsset>(asset)
            .filter(|assets| has_assets(self.world, assets))?;
        let SharedValue { value, made, has_lost_art } = self.shared.get_mut(place)?;
        self.has_lost_art |= *has_lost_art;
        if made.is_none() {
            *made = art::store(self.world, assets, asset, &***value.0.as_ref()?, None);
        }
        made.clone().filter(|handle| handle.type_id() == asset)
    }

    /// Reads a number or a vector itself, to see whether it is finite.
    fn number<'de, T: Deserialize<'de> + Reflect, D: Deserializer<'de>>(
        &mut self,
        text: D,
    ) -> Result<Box<dyn PartialReflect>, D::Error> {
        let number = T::deserialize(text)?;
        self.has_odd_numbers |= is_infinite_or_nan(&number);
        Ok(Box::new(number))
    }
}

impl ReflectDeserializerProcessor for Reader<'_> {
    fn try_deserialize<'de, D: Deserializer<'de>>(
        &mut self,
        registration: &TypeRegistration,
        _: &TypeRegistry,
        deserializer: D,
    ) -> Result<Result<Box<dyn PartialReflect>, D>, D::Error> {
        match registration.type_info() {
            info if info.is::<f32>() => return self.number::<f32, _>(deserializer).map(Ok),
            info if info.is::<Vec3>() => return self.number::<Vec3, _>(deserializer).map(Ok),
            info if info.is::<f64>() => return self.number::<f64, _>(deserializer).map(Ok),
            info if info.is::<Vec2>() => return self.number::<Vec2, _>(deserializer).map(Ok),
            info if info.is::<Quat>() => return self.number::<Quat, _>(deserializer).map(Ok),
            _ => {}
        }
        if registration.type_info().is::<Shared>() {
            let Some(place) = Option::<usize>::deserialize(deserializer)? else {
                return Ok(Ok(Box::new(Shared::default())));
            };
            let SharedValue { value, has_lost_art, .. } =
                self.shared.get(place).ok_or_else(|| D::Error::custom("no such shared value"))?;
            self.has_lost_art |= has_lost_art;
            return Ok(Ok(Box::new(value.clone())));
        }
        if self.is_old && upgrade::is_reshaped(registration) {
            let registry = self.registry;
            let fields = deserializer.deserialize_any(OldStruct {
                registration,
                registry,
                processor: self,
            })?;
            let path = registration.type_info().type_path();
            let value = self
                .complete(path, &fields)
                .ok_or_else(|| D::Error::custom(format!("a bad `{path}`")))?;
            return Ok(Ok(value.into_partial_reflect()));
        }
        let Some(handles) = registration.data::<ReflectHandle>() else {
            return Ok(Err(deserializer));
        };
        let saved = SavedHandle::deserialize(deserializer)?;
        let type_id = handles.asset_type_id();
        let default = UntypedHandle::Uuid { type_id, uuid: AssetId::<()>::DEFAULT_UUID };
        Ok(Ok(handles
            .typed(self.handle(saved, type_id).map_err(D::Error::custom)?.unwrap_or(default))))
    }
}
