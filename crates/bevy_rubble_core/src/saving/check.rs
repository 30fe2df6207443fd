//! Finds what is wrong with a saved game, before anything is changed.
//!
//! A game may hold a bad value, which its plugin logs and passes over. Its save must still open, so
//! `save` runs the same checks, and lists the faults that it finds. A load refuses any other.

use bevy::{
    ecs::entity::{EntityHashMap, EntityHashSet},
    prelude::*,
    reflect::ReflectRef,
};

use super::{error::SaveError, selection::Types, text::Saved, upgrade};
use crate::step::registration::StateList;

/// What is wrong with a component, a resource or a shared value. Its numbers are only searched if
/// it `has_odd_numbers`.
pub(super) fn fault_in(
    world: &World,
    value: &dyn Reflect,
    has_odd_numbers: bool,
) -> Option<String> {
    let check = world.resource::<StateList>().checks.get(&value.as_any().type_id());
    let fault = match check.map(|check| check(value)) {
        Some(Err(error)) => error.to_string(),
        _ if has_odd_numbers => {
            format!("`{}` is not a finite number", odd_field(value.as_partial_reflect())?)
        }
        _ => return None,
    };
    Some(format!("in a `{}`, {fault}", value.reflect_short_type_path()))
}

/// Whether it is such a number, or a vector with one. Bevy's vectors are written whole.
pub(super) fn is_infinite_or_nan(value: &dyn Reflect) -> bool {
    let value = value.as_any();
    value.downcast_ref().is_some_and(|number: &f32| !number.is_finite())
        || value.downcast_ref().is_some_and(|vector: &Vec3| !vector.is_finite())
        || value.downcast_ref().is_some_and(|number: &f64| !number.is_finite())
        || value.downcast_ref().is_some_and(|vector: &Vec2| !vector.is_finite())
        || value.downcast_ref().is_some_and(|rotation: &Quat| !rotation.is_finite())
}

/// The name of a field that holds such a number. It is empty if no field has a name.
fn odd_field(value: &dyn PartialReflect) -> Option<&str> {
    if value.try_as_reflect().is_some_and(is_infinite_or_nan) {
        return Some("");
    }
    match value.reflect_ref() {
        ReflectRef::Struct(fields) => fields.iter_fields().find_map(|(name, field)| {
            odd_field(field).map(|inner| if inner.is_empty() { name } else { inner })
        }),
        ReflectRef::TupleStruct(fields) => fields.iter_fields().find_map(odd_field),
        ReflectRef::Tuple(fields) => fields.iter_fields().find_map(odd_field),
        ReflectRef::List(items) => items.iter().find_map(odd_field),
        ReflectRef::Array(items) => items.iter().find_map(odd_field),
        ReflectRef::Enum(variant) => {
            variant.iter_fields().find_map(|field| odd_field(field.value()))
        }
        _ => None,
    }
}

/// Checks that no resource is missing, and that the entities make trees.
pub(super) fn check_whole(saved: &Saved, types: &Types) -> Result<(), SaveError> {
    let refuse = |cause| Err(SaveError::Unreadable(cause));
    for resource in types.resources().filter(|resource| saved.lists(resource)) {
        let is_there = saved.resources.iter().any(|value| value.id() == resource.id);
        let may_be_absent = match &saved.absent {
            Some(absent) => absent.iter().any(|path| path == resource.path),
            None => !upgrade::ALWAYS_SAVED.contains(&resource.path),
        };
        if !is_there && !may_be_absent {
            return refuse(format!("`{}` is missing", resource.path));
        }
    }

    let mut parents = EntityHashMap::new();
    for entry in &saved.entities {
        if parents.insert(entry.id, entry.parent()).is_some() {
            return refuse(format!("the entity {} is there twice", entry.id.to_bits()));
        }
    }
    let mut rooted = EntityHashSet::new();
    for entry in &saved.entities {
        let line = core::iter::successors(Some(entry.id), |entity| *parents.get(entity)?);
        let line: Vec<_> =
            line.take_while(|entity| !rooted.contains(entity)).take(parents.len() + 2).collect();
        if line.len() > parents.len() + 1 {
            return refuse(format!(
                "the `ChildOf` of the entity {} leads in a circle",
                entry.id.to_bits()
            ));
        }
        rooted.extend(line);
    }
    Ok(())
}
