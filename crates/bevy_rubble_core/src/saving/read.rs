//! Reads a saved game of any version, without changing the world's entities or resources.

use core::{any::TypeId, fmt};
use std::{collections::BTreeMap, sync::Arc};

use bevy::{
    asset::{ReflectAsset, ReflectHandle},
    prelude::*,
    reflect::{
        ReflectFromReflect, TypeRegistration, TypeRegistry,
        serde::{ReflectDeserializerProcessor, TypedReflectDeserializer},
        structs::DynamicStruct,
    },
};
use serde::{
    Deserialize, Deserializer,
    de::{DeserializeSeed, Error, IgnoredAny, MapAccess, SeqAccess, Visitor},
};

use super::{
    art::{self, has_assets},
    check::{fault_in, is_infinite_or_nan},
    error::{SaveError, VERSION},
    handles::SavedHandle,
    memory::SaveMemory,
    text::{Entry, Saved, Value},
    upgrade::{self, OldStruct, SolidPlace},
};
use crate::model::shared::Shared;

pub(super) fn read(world: &mut World, text: &str) -> Result<Saved, SaveError> {
    let text = text.trim_start_matches('\u{feff}');
    if text.trim().is_empty() {
        return Err(SaveError::Empty);
    }
    let registry = world.resource::<AppTypeRegistry>().clone();
    let registry = registry.read();
    let mut reader = Reader {
        world,
        registry: &registry,
        saved: default(),
        shared: Vec::new(),
        has_odd_numbers: false,
        has_lost_art: false,
        is_old: true,
        error: None,
    };
    let outcome = ron::Options::default().from_str_seed(text, Game(&mut reader));
    outcome.map(|()| reader.saved).map_err(|error| {
        let depth: i64 = text
            .bytes()
            .map(|byte| i64::from(b"([{".contains(&byte)) - i64::from(b")]}".contains(&byte)))
            .sum();
        let is_on_last_line = error.span.end.line >= text.trim_end().lines().count();
        match reader.error {
            Some(error) => error,
            None if depth > 0 && is_on_last_line => SaveError::CutShort,
            None => SaveError::Unreadable(format!("line {}: {}", error.span.end.line, error.code)),
        }
    })
}

struct SharedValue {
    value: Shared,
    /// The asset that has been made of it.
    made: Option<UntypedHandle>,
    has_lost_art: bool,
}

struct Reader<'a> {
    world: &'a mut World,
    registry: &'a TypeRegistry,
    saved: Saved,
    shared: Vec<SharedValue>,
    /// Of the value that is being read.
    has_lost_art: bool,
    has_odd_numbers: bool,
    /// Whether the format is older than the one that is written.
    is_old: bool,
    /// Why reading stopped, if RON does not know.
    error: Option<SaveError>,
}

impl Reader<'_> {
    fn fail<E: Error>(&mut self, error: SaveError) -> E {
        E::custom(self.error.insert(error))
    }

    /// A value of the type at `path`, which has its default for all but some `fields`.
    fn complete(&self, path: &str, fields: &DynamicStruct) -> Option<Box<dyn Reflect>> {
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

    /// An asset that was made in code. If the world still has it, the game's handles to it stay good.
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

/// Declares a part of the text: how it starts, and how it is read.
macro_rules! part {
    ($name:ident -> $value:ty, $expected:literal, $start:ident($($argument:expr),*), $($visit:tt)*) => {
        struct $name<'r, 'a>(&'r mut Reader<'a>);

        impl<'de> DeserializeSeed<'de> for $name<'_, '_> {
            type Value = $value;

            fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<$value, D::Error> {
                deserializer.$start($($argument,)* self)
            }
        }

        impl<'de> Visitor<'de> for $name<'_, '_> {
            type Value = $value;

            fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str($expected)
            }

            $($visit)*
        }
    };
}

#[derive(Deserialize)]
#[serde(field_identifier, rename_all = "lowercase")]
enum GameField {
    Version,
    Token,
    Covers,
    Absent,
    Optional,
    Unsaved,
    Faults,
    /// Of format 3.
    Links,
    Shared,
    Resources,
    Entities,
}

part!(Game -> (), "a saved game", deserialize_struct("World", &[]),
    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        let mut has_entities = false;
        while let Some(field) = fields.next_key()? {
            let saved = &mut self.0.saved;
            match field {
                GameField::Version => match fields.next_value()? {
                    version @ ..=VERSION => self.0.is_old = version < VERSION,
                    later => return Err(self.0.fail(SaveError::LaterVersion(later))),
                },
                GameField::Token => saved.token = Some(fields.next_value()?),
                GameField::Covers => saved.covers = fields.next_value()?,
                GameField::Absent => saved.absent = Some(fields.next_value()?),
                GameField::Optional => saved.optional = fields.next_value()?,
                GameField::Unsaved => saved.unsaved = fields.next_value()?,
                GameField::Faults => saved.faults = fields.next_value()?,
                GameField::Links => {
                    let links: BTreeMap<_, _> = fields.next_value()?;
                    saved.entities.extend(links.into_iter().map(upgrade::link));
                }
                GameField::Shared => fields.next_value_seed(SharedValues(self.0))?,
                GameField::Resources => self.0.saved.resources = fields.next_value_seed(Components(self.0))?,
                GameField::Entities => {
                    fields.next_value_seed(Entities(self.0))?;
                    has_entities = true;
                }
            }
        }
        has_entities.then_some(()).ok_or_else(|| A::Error::missing_field("entities"))
    }
);

part!(SharedValues -> (), "a list of shared values", deserialize_seq(),
    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        while let Some(mut values) = list.next_element_seed(Values(self.0))? {
            // One that was skipped keeps its place.
            let has_lost_art = values.last().is_none_or(|last| last.has_lost_art);
            let value = Shared(values.pop().map(|last| Arc::new(last.value)));
            self.0.shared.push(SharedValue { value, made: None, has_lost_art });
        }
        Ok(())
    }
);

part!(Entities -> (), "a map of entities", deserialize_map(),
    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some(id) = map.next_key()? {
            let entry = map.next_value_seed(OneEntity(self.0))?;
            self.0.saved.entities.push(Entry { id, ..entry });
        }
        Ok(())
    }
);

#[derive(Deserialize)]
#[serde(field_identifier, rename_all = "lowercase")]
enum EntityField {
    Node,
    Gone,
    Link,
    Components,
}

part!(OneEntity -> Entry, "an entity", deserialize_struct("Entity", &[]),
    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Entry, A::Error> {
        let mut entry = Entry::new(Entity::PLACEHOLDER);
        while let Some(field) = fields.next_key()? {
            match field {
                EntityField::Node => entry.node = Some(fields.next_value()?),
                EntityField::Gone => entry.gone = fields.next_value()?,
                EntityField::Link => entry.link = Some(fields.next_value()?),
                EntityField::Components => entry.values = fields.next_value_seed(Components(self.0))?,
            }
        }
        Ok(entry)
    }
);

struct Components<'r, 'a>(&'r mut Reader<'a>);

impl<'de> DeserializeSeed<'de> for Components<'_, '_> {
    type Value = Vec<Value>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Vec<Value>, D::Error> {
        let values = Values(self.0).deserialize(deserializer)?;
        let is_component = |it: &&Value| {
            self.0.registry.get_type_data::<ReflectComponent>(it.value.as_any().type_id()).is_some()
        };
        match values.iter().find(|it| !is_component(it)) {
            Some(other) => {
                Err(self.0.fail(SaveError::UnknownType(other.value.reflect_type_path().into())))
            }
            None => Ok(values),
        }
    }
}

part!(Values -> Vec<Value>, "a map from types to values", deserialize_map(),
    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Vec<Value>, A::Error> {
        let registry = self.0.registry;
        let mut values = Vec::new();
        let mut tracker = None;
        while let Some(path) = map.next_key::<String>()? {
            if self.0.is_old && path == upgrade::SOLID_PLACE {
                tracker = Some(map.next_value::<SolidPlace>()?.into_tracker());
                continue;
            }
            if self.0.is_old && path == upgrade::EMITTING {
                tracker.get_or_insert_default();
            }
            let Some(registration) = registry.get_with_type_path(&path) else {
                if !self.0.saved.optional.contains(&path) {
                    return Err(self.0.fail(SaveError::UnknownType(path)));
                }
                map.next_value::<IgnoredAny>()?;
                self.0.saved.skipped.push(path);
                continue;
            };
            self.0.has_lost_art = false;
            self.0.has_odd_numbers = false;
            let value = map.next_value_seed(TypedReflectDeserializer::with_processor(registration, registry, self.0))?;
            let value = value.try_into_reflect().map_err(|_| A::Error::custom(format!("`{path}` lacks a field")))?;
            // An older format does not list the numbers that were meant to be infinite.
            let fault = fault_in(self.0.world, &*value, self.0.has_odd_numbers && !self.0.is_old);
            if let Some(fault) = fault.filter(|fault| !self.0.saved.faults.contains(fault)) {
                return Err(A::Error::custom(fault));
            }
            values.push(Value { value, has_lost_art: self.0.has_lost_art });
        }
        let tracker = tracker.and_then(|fields| self.0.complete(upgrade::TRACKER, &fields));
        values.extend(tracker.map(Value::new));
        Ok(values)
    }
);
