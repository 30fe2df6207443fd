//! Reads a saved game of any version, without changing the world's entities or resources.

use core::fmt;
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
    de::{DeserializeSeed, Error, MapAccess, SeqAccess, Visitor},
};

use super::{
    art::{SavedHandle, make_stand_in},
    error::{SaveError, VERSION},
    upgrade::{self, OldStruct, SolidPlace},
    write::has_assets,
};
use crate::model::shared::Shared;

/// A component or a resource.
pub(super) struct Value {
    pub value: Box<dyn Reflect>,
    /// Whether some of its art could not be saved.
    pub has_lost_art: bool,
}

/// A saved game.
#[derive(Default)]
pub(super) struct Saved {
    pub covers: Vec<String>,
    pub links: BTreeMap<Entity, Option<String>>,
    pub resources: Vec<Value>,
    pub entities: Vec<(Entity, Vec<Value>)>,
}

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
        shared: Vec::new(),
        has_lost_art: false,
        is_old: true,
        error: None,
    };
    let saved = ron::Options::default().from_str_seed(text, Game(&mut reader));
    saved.map_err(|error| {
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
    shared: Vec<SharedValue>,
    has_lost_art: bool,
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
    fn handle(&mut self, saved: SavedHandle, asset: core::any::TypeId) -> Option<UntypedHandle> {
        match saved {
            SavedHandle::Uuid(uuid) => Some(UntypedHandle::Uuid { type_id: asset, uuid }),
            SavedHandle::Path(path) => {
                let assets = self.registry.get_type_data::<ReflectAsset>(asset);
                assets.is_none_or(|assets| has_assets(self.world, assets)).then_some(())?;
                Some(
                    self.world
                        .get_resource::<AssetServer>()?
                        .load_builder()
                        .load_erased(asset, path),
                )
            }
            SavedHandle::Value(place) => {
                let SharedValue { value: Shared(Some(value)), made, has_lost_art } =
                    self.shared.get_mut(place)?
                else {
                    return None;
                };
                let assets = self.registry.get_type_data::<ReflectAsset>(asset)?;
                (value.as_any().type_id() == asset && has_assets(self.world, assets))
                    .then_some(())?;
                self.has_lost_art |= *has_lost_art;
                Some(
                    made.get_or_insert_with(|| assets.add(self.world, value.as_partial_reflect()))
                        .clone(),
                )
            }
            SavedHandle::Box(..) | SavedHandle::Lost => {
                self.has_lost_art = true;
                make_stand_in(&saved, asset, self.world)
            }
        }
    }
}

impl ReflectDeserializerProcessor for Reader<'_> {
    fn try_deserialize<'de, D: Deserializer<'de>>(
        &mut self,
        registration: &TypeRegistration,
        _: &TypeRegistry,
        deserializer: D,
    ) -> Result<Result<Box<dyn PartialReflect>, D>, D::Error> {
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
        Ok(Ok(handles.typed(self.handle(saved, type_id).unwrap_or(default))))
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
    Covers,
    Links,
    Shared,
    Resources,
    Entities,
}

part!(Game -> Saved, "a saved game", deserialize_struct("World", &[]),
    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Saved, A::Error> {
        let mut saved = Saved::default();
        let mut entities = None;
        while let Some(field) = fields.next_key()? {
            match field {
                GameField::Version => match fields.next_value()? {
                    version @ ..=VERSION => self.0.is_old = version < VERSION,
                    later => return Err(self.0.fail(SaveError::LaterVersion(later))),
                },
                GameField::Covers => saved.covers = fields.next_value()?,
                GameField::Links => saved.links = fields.next_value()?,
                GameField::Shared => fields.next_value_seed(SharedValues(self.0))?,
                GameField::Resources => saved.resources = fields.next_value_seed(Components(self.0))?,
                GameField::Entities => entities = Some(fields.next_value_seed(Entities(self.0))?),
            }
        }
        Ok(Saved { entities: entities.ok_or_else(|| A::Error::missing_field("entities"))?, ..saved })
    }
);

part!(SharedValues -> (), "a list of shared values", deserialize_seq(),
    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        while let Some(values) = list.next_element_seed(Values(self.0))? {
            for Value { value, has_lost_art } in values {
                self.0.shared.push(SharedValue { value: Shared(Some(Arc::new(value))), made: None, has_lost_art });
            }
        }
        Ok(())
    }
);

part!(Entities -> Vec<(Entity, Vec<Value>)>, "a map of entities", deserialize_map(),
    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut entities = Vec::new();
        while let Some(entity) = map.next_key()? {
            entities.push((entity, map.next_value_seed(OneEntity(self.0))?));
        }
        Ok(entities)
    }
);

#[derive(Deserialize)]
#[serde(field_identifier, rename_all = "lowercase")]
enum EntityField {
    Components,
}

part!(OneEntity -> Vec<Value>, "an entity", deserialize_struct("Entity", &[]),
    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Vec<Value>, A::Error> {
        let mut components = Vec::new();
        while let Some(EntityField::Components) = fields.next_key()? {
            components = fields.next_value_seed(Components(self.0))?;
        }
        Ok(components)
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
                return Err(self.0.fail(SaveError::UnknownType(path)));
            };
            self.0.has_lost_art = false;
            let value = map.next_value_seed(TypedReflectDeserializer::with_processor(registration, registry, self.0))?;
            let value = value.try_into_reflect().map_err(|_| A::Error::custom(format!("`{path}` lacks a field")))?;
            values.push(Value { value, has_lost_art: self.0.has_lost_art });
        }
        let tracker = tracker.and_then(|fields| self.0.complete(upgrade::TRACKER, &fields));
        values.extend(tracker.map(|value| Value { value, has_lost_art: false }));
        Ok(values)
    }
);
