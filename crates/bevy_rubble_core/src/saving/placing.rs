//! Gives each saved entity and link its entity in the world, and despawns what the save has no
//! place for.

use bevy::{
    ecs::entity::{EntityHashMap, EntityHashSet},
    platform::collections::HashSet,
    prelude::*,
};

use super::{
    matching,
    memory::SaveMemory,
    scenes::{self, Arrived, Nodes, SceneNode},
    selection::Types,
    text::{Entry, Saved},
};
use crate::step::entities::despawn_all;

#[derive(Default)]
pub(super) struct Places {
    /// From the ids in the save.
    pub map: EntityHashMap<Entity>,
    /// The entities that have been spawned, and have nothing yet.
    pub new: EntityHashSet,
    /// The roots whose scenes are yet to be asked for.
    pub new_scenes: Vec<Entity>,
}

pub(super) fn place(world: &mut World, saved: &Saved, types: &Types) -> Places {
    let nodes = scenes::all_nodes(world);
    let map = matching::find(world, saved, types, &nodes);
    let found: EntityHashSet = map.values().copied().collect();
    let mut unmatched = types.marked(world);
    // No save could bring a node back without its root.
    unmatched.retain(|entity| !found.contains(entity) && !nodes.contains_key(entity));
    drop(nodes);
    despawn_sparing(world, &unmatched, &found);

    let mut places = Places { map, ..default() };
    // The game's observers may have despawned more.
    places.map.retain(|_, entity| world.get_entity(*entity).is_ok());
    let needed = needed(saved);
    places.spawn_missing(world, needed.iter().copied().filter(|entry| entry.node.is_none()));

    let mut by_root = EntityHashMap::<Vec<_>>::new();
    for entry in &saved.entities {
        if let Some((root, path)) = &entry.node {
            by_root.entry(*root).or_default().push((path.as_str(), entry.id));
        }
    }
    for root in &saved.entities {
        places.find_nodes(world, root, by_root.remove(&root.id).unwrap_or_default(), &found);
    }
    // A node that its scene no longer has is a plain entity.
    places.spawn_missing(world, needed);

    world.resource_scope(|world, mut memory: Mut<SaveMemory>| {
        memory.origins.retain(|&entity, _| world.get_entity(entity).is_ok());
        if let Some(token) = saved.token {
            memory.note_origins(token, &places.map);
        }
    });
    places
}

/// The entries that must be in the world: those that are saved, with their ancestors and the roots
/// of their scenes.
fn needed(saved: &Saved) -> Vec<&Entry> {
    let entries = saved.entries_by_id();
    let mut next: Vec<_> = saved.entities.iter().filter(|entry| entry.link.is_none()).collect();
    let mut needed = EntityHashSet::new();
    while let Some(entry) = next.pop() {
        if needed.insert(entry.id) {
            let above = [entry.parent(), entry.node.as_ref().map(|&(root, _)| root)];
            next.extend(above.iter().flatten().filter_map(|entity| entries.get(entity)));
        }
    }
    saved.entities.iter().filter(|entry| needed.contains(&entry.id)).collect()
}

/// Despawns the `doomed`, but not those of their descendants that are `spared`.
pub(super) fn despawn_sparing(world: &mut World, doomed: &[Entity], spared: &EntityHashSet) {
    let mut seen: EntityHashSet = doomed.iter().copied().collect();
    let mut next = doomed.to_vec();
    let mut orphans = Vec::new();
    while let Some(entity) = next.pop() {
        for &child in world.get::<Children>(entity).into_iter().flatten().rev() {
            if spared.contains(&child) {
                orphans.push(child);
            } else if seen.insert(child) {
                next.push(child);
            }
        }
    }
    for orphan in orphans {
        if let Ok(mut orphan) = world.get_entity_mut(orphan) {
            orphan.remove::<ChildOf>();
        }
    }
    despawn_all::<Transform>(world, doomed);
    world.flush();
}

impl Places {
    fn spawn(&mut self, world: &mut World, id: Entity) -> Entity {
        let entity = world.spawn_empty().id();
        self.map.insert(id, entity);
        self.new.insert(entity);
        entity
    }

    fn spawn_missing<'a>(
        &mut self,
        world: &mut World,
        entries: impl IntoIterator<Item = &'a Entry>,
    ) {
        for entry in entries {
            if !self.map.contains_key(&entry.id) {
                self.spawn(world, entry.id);
            }
        }
    }

    /// Gives the scene of `entry` the nodes that it had, and finds those that are `wanted` by their
    /// paths.
    fn find_nodes(
        &mut self,
        world: &mut World,
        entry: &Entry,
        wanted: Vec<(&str, Entity)>,
        spared: &EntityHashSet,
    ) -> Option<()> {
        let scene = entry.get::<WorldAssetRoot>().filter(|scene| scene.0.path().is_some())?;
        let root = *self.map.get(&entry.id)?;
        let mut entity = world.get_entity_mut(root).ok()?;
        let is_same = entity.get() == Some(scene);
        if !is_same && wanted.is_empty() && entry.link.is_some() && !self.new.contains(&root) {
            // The game has since given it another scene, and nothing that is saved needs this one.
            return None;
        }
        if !is_same {
            entity.resource_mut::<Arrived>().0.remove(&root);
        }
        let has_arrived = entity.resource::<Arrived>().0.contains_key(&root);
        let (placeholders, real) = match entity.take::<Nodes>() {
            Some(nodes) if nodes.are_awaited => (nodes.list, None),
            nodes => (Vec::new(), nodes.filter(|_| !has_arrived)),
        };
        let placeholders: Vec<_> = placeholders.into_iter().map(|node| node.entity).collect();
        despawn_sparing(world, &placeholders, spared);

        let gone: HashSet<_> = entry.gone.iter().map(String::as_str).collect();
        let nodes = match real.filter(|nodes| is_same && nodes.scene == scene.id()) {
            Some(mut nodes) => {
                let doomed = nodes.list.iter().filter(|node| gone.contains(node.path.as_str()));
                let doomed: Vec<_> = doomed.map(|node| node.entity).collect();
                despawn_sparing(world, &doomed, spared);
                scenes::regrow(world, root, &mut nodes, &gone);
                let by_path = scenes::by_path(&nodes.list);
                let found = wanted
                    .into_iter()
                    .filter_map(move |(path, id)| Some((id, *by_path.get(path)?)));
                self.map.extend(found.filter(|&(_, node)| world.get_entity(node).is_ok()));
                nodes
            }
            None => {
                let mut list = Vec::new();
                for (path, id) in wanted {
                    list.push(SceneNode { path: path.into(), entity: self.spawn(world, id) });
                }
                for path in &entry.gone {
                    list.push(SceneNode { path: path.clone(), entity: Entity::PLACEHOLDER });
                }
                Nodes { scene: scene.id(), list, are_awaited: true }
            }
        };
        let mut entity = world.get_entity_mut(root).ok()?;
        if !is_same {
            entity.insert(scene.clone());
            self.new_scenes.push(root);
        }
        world.get_entity_mut(root).ok()?.insert(nodes);
        Some(())
    }
}
