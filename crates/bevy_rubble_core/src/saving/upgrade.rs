//! Reads the types of formats 1 to 3 as today's. No other code knows of older formats.
//!
//! A field that a type has gained needs nothing here, since it takes its default.

use core::fmt;

use bevy::{
    math::{DQuat, DVec3},
    prelude::*,
    reflect::{
        TypeRegistration, TypeRegistry,
        enums::{DynamicEnum, DynamicVariant},
        serde::{ReflectDeserializerProcessor, TypedReflectDeserializer},
        structs::DynamicStruct,
        tuple::DynamicTuple,
    },
};
use serde::{
    Deserialize,
    de::{Error, IgnoredAny, MapAccess, SeqAccess, Visitor},
};

use super::text::{Entry, Value};

/// The types that have lost fields, or that were tuples of their fields.
const RESHAPED: &[&str] = &[
    "bevy_goblyn_blast::BlastState",
    "bevy_goblyn_blast::BoxForm",
    "bevy_goblyn_blast::ChunkMagnet",
    "bevy_goblyn_blast::ExpectedRest",
    "bevy_goblyn_blast::PathEnd",
    "bevy_goblyn_blast::Progress",
    "bevy_goblyn_blast::TileHashes",
    "bevy_math::rects::irect::IRect",
    "bevy_rockfield::Memory",
];

/// The resources that format 3 always has. It does not say which of the others were absent.
pub(super) const ALWAYS_SAVED: [&str; 3] =
    ["rubble::RubbleRng", "bevy_goblyn_blast::BlastSettings", "bevy_goblyn_blast::BlastState"];

pub(super) const SOLID_PLACE: &str = "bevy_goblyn_blast::SolidPlace";
pub(super) const EMITTING: &str = "bevy_goblyn_blast::Emitting";
pub(super) const TRACKER: &str = "bevy_goblyn_blast::Tracker";

/// Reads a plain value where there is now an `Option`, as for a blast's `speed`.
pub(super) fn options() -> ron::Options {
    ron::Options::default().with_default_extension(ron::extensions::Extensions::IMPLICIT_SOME)
}

/// One of format 3's `links`, which had only a name.
pub(super) fn link((id, name): (Entity, Option<String>)) -> Entry {
    let values = name.map(|name| Value::new(Box::new(Name::new(name))));
    Entry { values: values.into_iter().collect(), link: Some(Vec::new()), ..Entry::new(id) }
}

pub(super) fn is_reshaped(registration: &TypeRegistration) -> bool {
    RESHAPED.contains(&registration.type_info().type_path())
}

/// Reads a struct from a tuple of its first fields, or from named fields, of which it skips those
/// that it lacks.
pub(super) struct OldStruct<'a, P> {
    pub registration: &'a TypeRegistration,
    pub registry: &'a TypeRegistry,
    pub processor: &'a mut P,
}

impl<P: ReflectDeserializerProcessor> OldStruct<'_, P> {
    fn reader_of(&mut self, name: &str) -> Option<TypedReflectDeserializer<'_, P>> {
        let field = self.registration.type_info().as_struct().ok()?.field(name)?;
        let registration = self.registry.get(field.type_id())?;
        Some(TypedReflectDeserializer::with_processor(registration, self.registry, self.processor))
    }
}

impl<'de, P: ReflectDeserializerProcessor> Visitor<'de> for OldStruct<'_, P> {
    type Value = DynamicStruct;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.registration.type_info().type_path())
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<DynamicStruct, A::Error> {
        let mut fields = DynamicStruct::default();
        while let Some(name) = map.next_key::<String>()? {
            match self.reader_of(&name) {
                Some(reader) => fields.insert_boxed(name, map.next_value_seed(reader)?),
                None => _ = map.next_value::<IgnoredAny>()?,
            }
        }
        Ok(fields)
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<DynamicStruct, A::Error> {
        let mut fields = DynamicStruct::default();
        let info = self.registration.type_info().as_struct().map_err(A::Error::custom)?;
        for &name in info.field_names() {
            let Some(reader) = self.reader_of(name) else { break };
            let Some(value) = items.next_element_seed(reader)? else { break };
            fields.insert_boxed(name, value);
        }
        Ok(fields)
    }
}

/// Where a box or a collider was. Its `Tracker` knows that now.
#[derive(Deserialize)]
pub(super) struct SolidPlace {
    last: Option<Placement>,
    scale: [f32; 3],
    is_shifted: bool,
}

#[derive(Deserialize)]
struct Placement {
    center: [f64; 3],
    rotation: [f64; 4],
}

impl SolidPlace {
    pub fn into_tracker(self) -> DynamicStruct {
        let mut tracker = DynamicStruct::default();
        tracker.insert("is_shifted", self.is_shifted);
        if let Some(Placement { center, rotation }) = self.last {
            let turn = Mat3::from_quat(DQuat::from_array(rotation).as_quat());
            let mut pose = DynamicStruct::default();
            pose.insert("position", DVec3::from(center).as_vec3());
            pose.insert("axes", turn * Mat3::from_diagonal(self.scale.into()));
            let some = DynamicTuple::from_iter([Box::new(pose) as Box<dyn PartialReflect>]);
            tracker.insert("pose", DynamicEnum::new("Some", DynamicVariant::Tuple(some)));
        }
        tracker
    }
}
