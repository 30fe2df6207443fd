//! Puts one saved value in the world.

use bevy::{prelude::*, reflect::TypeRegistry};

use super::{
    selection::{Reason, Types, is_relationship_target},
    text::Value,
};
use crate::model::state::StateRole;

#[derive(Clone, Copy)]
pub(super) struct Putter<'a> {
    pub types: &'a Types,
    pub registry: &'a TypeRegistry,
}

impl Putter<'_> {
    /// An observer may have despawned the entity.
    pub fn component(self, world: &mut World, entity: Entity, saved: &Value) -> Option<()> {
        let value = &*saved.value;
        let reflect = self.registry.get_type_data::<ReflectComponent>(saved.id())?;
        let id = reflect.register_component(world);
        let info = world.components().get_info(id)?;
        let is_mutable = info.mutable();
        if is_relationship_target(info) {
            // Formats 1 and 2 have the order of children only here.
            let children = value.downcast_ref::<Children>()?.iter();
            let children: Vec<_> = children
                .filter(|&child| child != entity && world.get_entity(child).is_ok())
                .collect();
            world.get_entity_mut(entity).ok()?.add_children(&children);
            return Some(());
        }
        if let Some(child_of) = value.downcast_ref::<ChildOf>() {
            world.get_entity(child_of.parent()).ok()?;
        }

        let mut entity = world.get_entity_mut(entity).ok()?;
        let kind = self.types.get(saved.id());
        if let Some(old) = reflect.reflect(entity.as_readonly()) {
            let keeps_art = saved.has_lost_art
                && kind.is_some_and(|kind| kind.role == StateRole::Art && !kind.is_resource);
            // The plugins' own types are replaced whole, as in a rollback, so that none of their
            // caches is left.
            let is_plugins = kind.is_some_and(|kind| kind.reason == Reason::Plugin);
            if keeps_art
                || !is_plugins && old.reflect_partial_eq(value.as_partial_reflect()) == Some(true)
            {
                return Some(());
            }
            if !is_plugins
                && is_mutable
                && set_fields(&mut *reflect.reflect_mut(&mut entity)?, value).is_some()
            {
                return Some(());
            }
        }
        reflect.insert(&mut entity, value.as_partial_reflect(), self.registry);
        Some(())
    }

    pub fn resource(self, world: &mut World, saved: &Value) -> Option<()> {
        let reflect = self.registry.get_type_data::<ReflectComponent>(saved.id())?;
        let id = reflect.register_component(world);
        let holder = world.resource_entities().get(id).unwrap_or_else(|| world.spawn_empty().id());
        if saved.has_lost_art
            && self.types.get(saved.id()).is_some_and(|kind| kind.role == StateRole::Art)
            && let Some(old) = reflect.reflect(world.entity(holder))
            && let Some(default) = self.registry.get_type_data::<ReflectDefault>(saved.id())
            && default.default().reflect_partial_eq(old) == Some(false)
        {
            // A game that makes its looks in code has them in this run too, and with their art.
            return Some(());
        }
        self.component(world, holder, saved)
    }
}

/// Sets a struct's reflected fields, and leaves those that are never saved.
fn set_fields(old: &mut dyn Reflect, new: &dyn Reflect) -> Option<()> {
    let is_camera = new.reflect_type_path() == "bevy_camera::camera::Camera";
    let old = old.reflect_mut().as_struct().ok()?;
    let new = new.reflect_ref().as_struct().ok()?;
    // What a camera has computed is of this run's window.
    for (name, field) in new.iter_fields().filter(|&(name, _)| !(is_camera && name == "computed")) {
        old.field_mut(name)?.try_as_reflect_mut()?.set(field.reflect_clone().ok()?).ok()?;
    }
    Some(())
}
