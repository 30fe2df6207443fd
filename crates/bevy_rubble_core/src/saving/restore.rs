//! Replaces the running game with one that has been read. Nothing here can fail.

use core::any::TypeId;

use bevy::{
    ecs::{
        entity::{EntityHashMap, EntityHashSet, SceneEntityMapper},
        relationship::RelationshipAccessor,
    },
    platform::collections::HashMap,
    prelude::*,
    reflect::TypeRegistry,
};

use super::{
    read::{Saved, Value},
    selection::{SavedType, roots},
};
use crate::{model::state::StateRole, step::entities::query_all};

pub(super) fn restore(world: &mut World, types: &[SavedType], mut saved: Saved) {
    for root in roots(world, types).into_iter().rev() {
        // A field takes its rocks with it, so some are gone already.
        world.try_despawn(root).ok();
    }
    world.flush();
    let registry = world.resource::<AppTypeRegistry>().clone();
    let registry = &*registry.read();
    renumber(world, &mut saved, registry);

    let covered: Vec<_> =
        types.iter().filter(|it| saved.covers.iter().any(|path| path == it.path)).collect();
    for resource in covered.iter().filter(|it| it.is_resource && !has(&saved.resources, it.id)) {
        world.remove_resource_by_id(resource.component);
    }
    for value in saved.resources.iter() {
        restore_resource(world, value, registry);
    }

    // Markers come last, so that their observers find the rest of the world in place.
    let markers: Vec<_> =
        types.iter().filter(|it| it.role == StateRole::Marker).map(|it| it.id).collect();
    let stages = core::iter::once(None).chain(markers.iter().copied().map(Some));
    for stage in stages {
        for (entity, values) in &saved.entities {
            let is_due = |it: &&Value| Some(type_of(it)).filter(|id| markers.contains(id)) == stage;
            for value in values.iter().filter(is_due) {
                insert(world, *entity, value, registry);
            }
        }
    }
    world.flush();
    let loaded: EntityHashSet = saved.entities.iter().map(|&(entity, _)| entity).collect();
    for (entity, values) in saved.entities {
        undo_observers(world, entity, values, &covered, &loaded, registry);
    }
    world.flush();
}

fn type_of(value: &Value) -> TypeId {
    value.value.as_any().type_id()
}

fn has(values: &[Value], id: TypeId) -> bool {
    values.iter().any(|value| type_of(value) == id)
}

/// Spawns the saved entities, empty, and makes every value name them. An entity that was named but not saved is
/// found by its `Name`, or else by its id.
fn renumber(world: &mut World, saved: &mut Saved, registry: &TypeRegistry) {
    let mut names = query_all::<(Entity, &Name)>(world);
    let names: HashMap<_, _> =
        names.iter(world).map(|(entity, name)| (name.to_string(), entity)).collect();
    let find = |(&old, name): (&Entity, &Option<String>)| {
        let same =
            world.get_entity(old).ok().filter(|it| it.get().map(Name::as_str) == name.as_deref());
        Some((old, same.map(|it| it.id()).or_else(|| names.get(name.as_deref()?).copied())?))
    };
    let mut map: EntityHashMap<_> = saved.links.iter().filter_map(find).collect();
    for (entity, _) in &mut saved.entities {
        let new = world.spawn_empty().id();
        map.insert(core::mem::replace(entity, new), new);
    }
    SceneEntityMapper::world_scope(&mut map, world, |_, mapper| {
        for value in
            saved.entities.iter_mut().flat_map(|(_, values)| values).chain(&mut saved.resources)
        {
            if let Some(component) = registry.get_type_data::<ReflectComponent>(type_of(value)) {
                component.map_entities(&mut *value.value, mapper);
            }
        }
    });
}

fn restore_resource(world: &mut World, value: &Value, registry: &TypeRegistry) {
    let Some(resource) = registry.get_type_data::<ReflectComponent>(type_of(value)) else { return };
    let id = resource.register_component(world);
    let holder = world.resource_entities().get(id).unwrap_or_else(|| world.spawn_empty().id());
    // A game that makes its looks in code has them in this run too, and with their art.
    let default =
        registry.get_type_data::<ReflectDefault>(type_of(value)).map(ReflectDefault::default);
    let is_set =
        |own: &dyn Reflect| default.is_some_and(|it| it.reflect_partial_eq(own) == Some(false));
    if !(value.has_lost_art && resource.reflect(world.entity(holder)).is_some_and(is_set)) {
        insert(world, holder, value, registry);
    }
}

fn insert(world: &mut World, entity: Entity, Value { value, .. }: &Value, registry: &TypeRegistry) {
    let Some(component) = registry.get_type_data::<ReflectComponent>(value.as_any().type_id())
    else {
        return;
    };
    let id = component.register_component(world);
    let relation = world.components().get_info(id).and_then(|info| info.relationship_accessor());
    let is_target = matches!(relation, Some(RelationshipAccessor::RelationshipTarget { .. }));
    let children = value.downcast_ref::<Children>().into_iter().flatten().copied();
    let children: Vec<_> = children.filter(|&child| world.get_entity(child).is_ok()).collect();
    // An observer may have despawned it.
    let Ok(mut entity) = world.get_entity_mut(entity) else { return };
    if !children.is_empty() {
        // Versions 1 and 2 have the order of children only here.
        entity.add_children(&children);
    } else if !is_target
        && value.downcast_ref::<ChildOf>().is_none_or(|parent| entity.get() != Some(parent))
    {
        component.insert(&mut entity, value.as_partial_reflect(), registry);
    }
}

/// The game's observers have taken a loaded entity for a new one. This takes back what they did to the saved
/// types, and leaves whatever else they added.
fn undo_observers(
    world: &mut World,
    entity: Entity,
    values: Vec<Value>,
    covered: &[&SavedType],
    loaded: &EntityHashSet,
    registry: &TypeRegistry,
) {
    let is_observed =
        |it: &EntityRef| it.archetype().has_add_observer() || it.archetype().has_insert_observer();
    let Some(observed) = world.get_entity(entity).ok().filter(is_observed) else { return };
    let is_added = |it: &&&SavedType| {
        // Art that was loaded may require a `Transform`.
        observed.contains_id(it.component)
            && !has(&values, it.id)
            && it.id != TypeId::of::<Transform>()
    };
    let added: Vec<_> = covered.iter().filter(is_added).map(|it| it.component).collect();
    let is_changed = |it: &&Value| {
        let now = registry
            .get_type_data::<ReflectComponent>(type_of(it))
            .and_then(|own| own.reflect(observed));
        !it.has_lost_art
            && now.is_some_and(|now| {
                now.reflect_partial_eq(it.value.as_partial_reflect()) != Some(true)
            })
    };
    let changed: Vec<_> = values.iter().filter(is_changed).collect();
    let children = observed.get::<Children>().into_iter().flatten().copied();
    let (saved_children, new_children): (Vec<_>, Vec<_>) =
        children.partition(|child| loaded.contains(child));

    world.entity_mut(entity).remove_by_ids(&added);
    for value in changed {
        insert(world, entity, value, registry);
    }
    // Or each load would add another set.
    for child in new_children.into_iter().take_while(|_| !saved_children.is_empty()) {
        world.try_despawn(child).ok();
    }
}
