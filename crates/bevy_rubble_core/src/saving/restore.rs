//! Replaces the running game with one that has been read. Nothing here can fail.

use core::any::TypeId;

use bevy::{
    asset::ReflectAsset,
    ecs::{
        component::ComponentId,
        entity::{EntityHashMap, EntityHashSet, EntityMapper, SceneEntityMapper},
    },
    prelude::*,
};

use super::{
    art,
    memory::SaveMemory,
    pieces,
    placing::{Places, place},
    put::Putter,
    scenes,
    selection::{SavedType, Selection, Types},
    text::{Entry, Saved, Value},
    waiting::Awaited,
};
use crate::{model::state::StateRole, step::loading::Loads};

pub(super) fn restore(world: &mut World, selection: &Selection, types: &Types, mut saved: Saved) {
    let mut loads = world.resource_mut::<Loads>();
    loads.has_interrupted = true;
    loads.births.clear();

    let Places { mut map, new, new_scenes } = place(world, &saved, types);
    // A link that is there is left as it is.
    saved.entities.retain(|entry| {
        map.get(&entry.id).is_some_and(|entity| entry.link.is_none() || new.contains(entity))
    });
    let registry = world.resource::<AppTypeRegistry>().clone();
    let registry = &*registry.read();
    let is_own = saved.token == Some(world.resource::<SaveMemory>().token);
    let mut renumber = |mut mapper: &mut dyn EntityMapper| {
        for values in
            saved.entities.iter_mut().map(|entry| &mut entry.values).chain([&mut saved.resources])
        {
            values.retain(|value| !selection.left_out.contains(&value.id()));
            for value in values {
                if let Some(component) = registry.get_type_data::<ReflectComponent>(value.id()) {
                    component.map_entities(&mut *value.value, &mut mapper);
                }
            }
        }
    };
    // An id that the save says nothing of still means the same in its own world. In another it must
    // be of no entity.
    match is_own {
        true => renumber(&mut map),
        false => SceneEntityMapper::world_scope(&mut map, world, |_, mapper| renumber(mapper)),
    }
    for entry in &mut saved.entities {
        entry.id = map[&entry.id];
    }
    for (handle, value) in &saved.reused {
        if let Some((assets, value)) =
            registry.get_type_data::<ReflectAsset>(handle.type_id()).zip(value.0.as_ref())
        {
            art::store(world, assets, handle.type_id(), &***value, Some(handle));
        }
    }

    let covered = types.iter().filter(|own| saved.has_all_of(own)).collect();
    Restorer { putter: Putter { types, registry }, saved: &saved, covered, new: &new }.run(world);
    for root in new_scenes {
        scenes::spawn_if_disabled(world, root);
    }

    // Text has no glyphs until it has been laid out.
    let is_text = |value: &Value| value.value.reflect_short_type_path() == "Text2d";
    let has_text = saved
        .entities
        .iter()
        .any(|entry| new.contains(&entry.id) && entry.values.iter().any(is_text));
    let awaited = Awaited { files: saved.files, selection: selection.clone() };
    world.resource_mut::<Loads>().await_art = has_text || awaited.is_on_its_way(world);
    world.insert_resource(awaited);

    let mut memory = world.resource_mut::<SaveMemory>();
    memory.remember(saved.assets);
    if let Some(names) = memory.first_mention(saved.skipped) {
        warn!(
            "The saved game has types that this app does not know, and loads without them: {names}."
        );
    }
}

struct Restorer<'a> {
    putter: Putter<'a>,
    saved: &'a Saved,
    /// The types that the save has every value of. Any other value of one is removed.
    covered: Vec<&'a SavedType>,
    new: &'a EntityHashSet,
}

impl Restorer<'_> {
    fn run(&self, world: &mut World) {
        let entries = &self.saved.entities;
        self.put_resources(world);
        let derived = pieces::derived(world);
        let mut old_children = EntityHashSet::new();
        for entry in entries.iter().filter(|entry| !self.new.contains(&entry.id)) {
            let Ok(mut entity) = world.get_entity_mut(entry.id) else { continue };
            old_children.extend(entity.get::<Children>().into_iter().flatten());
            let mut going = self.extras(entity.as_readonly(), entry, |_| true);
            going.extend(derived.iter().filter(|&&id| entity.contains_id(id)));
            if entity.get().is_some_and(|child_of: &ChildOf| {
                entry.parent().is_some_and(|parent| parent != child_of.parent())
            }) {
                // First, or two entities that have changed places would be each other's parent for
                // a moment.
                going.extend(entity.world().component_id::<ChildOf>());
            }
            if !going.is_empty() {
                entity.remove_by_ids(&going);
            }
        }

        // Markers come last, so that their observers find the rest of the world in place.
        let markers = self.putter.types.iter().filter(|own| own.role == StateRole::Marker);
        let markers: Vec<_> = markers.map(|own| own.id).collect();
        for stage in core::iter::once(None).chain(markers.iter().copied().map(Some)) {
            for entry in entries {
                let is_due =
                    |value: &&Value| Some(value.id()).filter(|id| markers.contains(id)) == stage;
                for value in entry.values.iter().filter(is_due) {
                    self.putter.component(world, entry.id, value);
                }
            }
        }
        world.flush();

        let order: EntityHashMap<_> = entries.iter().map(|entry| entry.id).zip(0..).collect();
        for entry in entries {
            self.undo_observers(world, entry, &order, &old_children);
            if let Ok(entity) = world.get_entity_mut(entry.id) {
                pieces::finish(entity);
            }
        }
        for parent in entries.iter().filter_map(Entry::parent).collect::<EntityHashSet>() {
            if let Some(children) = world.get_mut::<Children>(parent) {
                sort_children(children, &order);
            }
        }
        world.flush();
        // Again, since hooks and observers have taken what was loaded for new.
        self.put_resources(world);
    }

    fn put_resources(&self, world: &mut World) {
        let resources = &self.saved.resources;
        for own in self.covered.iter().filter(|own| own.is_resource) {
            if let Some(id) =
                own.component.filter(|_| resources.iter().all(|value| value.id() != own.id))
            {
                world.remove_resource_by_id(id);
            }
        }
        for value in resources {
            self.putter.resource(world, value);
        }
    }

    /// The components that `entity` has, and did not have at the save.
    fn extras(
        &self,
        entity: EntityRef,
        entry: &Entry,
        counts: impl Fn(&SavedType) -> bool,
    ) -> Vec<ComponentId> {
        // Art that was loaded may require a `Transform`, and a scene that was made in code is never
        // saved.
        let stays = |id| id == TypeId::of::<Transform>() || id == TypeId::of::<WorldAssetRoot>();
        let is_extra = |own: &&&SavedType| {
            own.is_in(entity.archetype()) && counts(own) && !entry.has(own.id) && !stays(own.id)
        };
        self.covered.iter().filter(is_extra).filter_map(|own| own.component).collect()
    }

    /// The game's observers have taken a loaded entity for a new one. This takes back what they did
    /// to the saved types, and leaves whatever else they added.
    fn undo_observers(
        &self,
        world: &mut World,
        entry: &Entry,
        loaded: &EntityHashMap<u32>,
        old_children: &EntityHashSet,
    ) {
        let Ok(entity) = world.get_entity(entry.id) else { return };
        let archetype = entity.archetype();
        let is_observed = archetype.has_add_observer() || archetype.has_insert_observer();
        if entry.link.is_some() || !is_observed {
            return;
        }
        let added = self.extras(entity, entry, |own| own.role != StateRole::Art);
        let is_changed = |saved: &&Value| {
            let reflect = self.putter.registry.get_type_data::<ReflectComponent>(saved.id());
            let now = reflect.and_then(|reflect| reflect.reflect(entity));
            now.is_some_and(|now| {
                now.reflect_partial_eq(saved.value.as_partial_reflect()) != Some(true)
            })
        };
        let changed: Vec<_> = entry.values.iter().filter(is_changed).collect();
        let mut children: Vec<_> =
            entity.get::<Children>().into_iter().flatten().copied().collect();

        world.entity_mut(entry.id).remove_by_ids(&added);
        for value in changed {
            self.putter.component(world, entry.id, value);
        }
        // An observer that spawns children has doubled those that were loaded, so despawn the new
        // ones.
        if children.iter().any(|child| loaded.contains_key(child)) {
            children.retain(|child| !loaded.contains_key(child) && !old_children.contains(child));
            for child in children {
                world.try_despawn(child).ok();
            }
        }
    }
}

/// Puts the children that have a place in the `order` in that order, and leaves the others where
/// they are.
fn sort_children(mut children: Mut<Children>, order: &EntityHashMap<u32>) {
    let mut sorted: Vec<_> =
        children.iter().filter_map(|child| Some((*order.get(&child)?, child))).collect();
    if !sorted.is_sorted() {
        sorted.sort_unstable();
        let slots =
            children.collection_mut_risky().iter_mut().filter(|child| order.contains_key(*child));
        for (slot, (_, child)) in slots.zip(sorted) {
            *slot = child;
        }
    }
}
