//! Reads a saved game of any version, without changing the world's entities or resources.

use core::fmt;
use std::{collections::BTreeMap, sync::Arc};

use bevy::{prelude::*, reflect::serde::TypedReflectDeserializer};
use serde::{
    Deserialize, Deserializer,
    de::{DeserializeSeed, Error, IgnoredAny, MapAccess, SeqAccess, Visitor},
};

use super::{
    check::fault_in,
    error::{SaveError, VERSION},
    reader::{Reader, SharedValue},
    text::{Entry, Saved, Value},
    upgrade::{self, SolidPlace},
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
    let outcome = upgrade::options().from_str_seed(text, Game(&mut reader));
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
        let is_component = |value: &&Value| {
            self.0
                .registry
                .get_type_data::<ReflectComponent>(value.value.as_any().type_id())
                .is_some()
        };
        match values.iter().find(|value| !is_component(value)) {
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
