//! What a load leaves for later frames: files that are still loading, and scenes that have yet to spawn.

use bevy::{
    asset::{RecursiveDependencyLoadState, UntypedAssetId},
    ecs::{
        entity::{EntityHashMap, EntityHashSet, EntityMapper},
        entity_disabling::Disabled,
    },
    platform::collections::HashMap,
    prelude::*,
    reflect::ReflectFromReflect,
    world_serialization::WorldInstanceSpawner,
};

use super::{
    capture::saved_entities,
    placing::despawn_sparing,
    put::Putter,
    scenes::{self, Arrived, Nodes},
    selection::{Reason, SavedType, Selection},
    text::Value,
};
use crate::{
    model::state::StateRole,
    step::{
        entities::{entities_with, is_disabled},
        loading::Loads,
    },
};

/// What the last load asked for.
#[derive(Resource, Default)]
pub(super) struct Awaited {
    pub files: Vec<UntypedHandle>,
    pub selection: Selection,
}

impl Awaited {
    pub fn is_on_its_way(&self, world: &World) -> bool {
        let Some(server) = world.get_resource::<AssetServer>() else { return false };
        let is_loading = |id: UntypedAssetId| {
            let state = server.get_load_states(id);
            state.is_some_and(|(own, _, all)| {
                !own.is_failed() && matches!(all, RecursiveDependencyLoadState::Loading)
            })
        };
        let will_spawn = |root| {
            let nodes = world
                .get::<Nodes>(root)
                .filter(|nodes| nodes.are_awaited && !is_disabled(world, world.entity(root)));
            let scenes = world
                .get_resource::<Assets<WorldAsset>>()
                .filter(|_| world.contains_resource::<WorldInstanceSpawner>());
            nodes.zip(scenes).is_some_and(|(nodes, scenes)| scenes.contains(nodes.scene))
        };
        let files = self.files.iter().map(UntypedHandle::id);
        #[cfg(feature = "sprites")]
        let files = files.chain(world.resource::<crate::looks::art::ArtWatch>().files());
        files.into_iter().any(is_loading)
            || entities_with::<Nodes>(world).into_iter().any(will_spawn)
    }
}

/// It runs last in a frame, so that looks have seen what has come.
pub(super) fn watch_files(mut commands: Commands, loads: Res<Loads>, awaited: Res<Awaited>) {
    if loads.await_art || !awaited.files.is_empty() {
        commands.queue(|world: &mut World| {
            if !world.resource::<Awaited>().is_on_its_way(world) {
                world.resource_mut::<Loads>().await_art = false;
                world.resource_mut::<Awaited>().files.clear();
            }
        });
    }
}

/// Takes placeholders out from under a root whose scene is about to spawn, or the game's observers would take them for nodes.
pub(super) fn make_way(
    mut commands: Commands,
    scenes: If<Res<Assets<WorldAsset>>>,
    roots: Query<(Entity, &Nodes), Allow<Disabled>>,
    parents: Query<&ChildOf, Allow<Disabled>>,
) {
    let awaited = roots.iter().filter(|(_, nodes)| nodes.are_awaited);
    for (root, nodes) in awaited.filter(|(_, nodes)| scenes.contains(nodes.scene)) {
        for &(_, placeholder) in &nodes.list {
            if parents.get(placeholder) == Ok(&ChildOf(root)) {
                commands.entity(placeholder).try_remove::<ChildOf>();
            }
        }
    }
}

/// It is a system, so that the game's observers of the scene have had their say.
pub(super) fn watch_scenes(mut commands: Commands, arrived: Res<Arrived>) {
    if !arrived.0.is_empty() {
        commands.queue(|world: &mut World| _ = hand_over(world));
    }
}

/// Gives the nodes that have arrived what their placeholders have, and has whatever names those name them.
fn hand_over(world: &mut World) -> Option<()> {
    let mut arrived = Vec::new();
    for (root, nodes) in core::mem::take(&mut world.resource_mut::<Arrived>().0) {
        match world.get_entity_mut(root) {
            Ok(entity) if entity.get::<Nodes>().is_some_and(|old| old.are_awaited) => {
                arrived.push((root, nodes))
            }
            Ok(mut entity) => _ = entity.insert(nodes),
            Err(_) => {}
        }
    }
    arrived.first()?;
    let types = world.resource::<Awaited>().selection.types(world).ok()?;
    let holders = saved_entities(world, &types, &scenes::all_nodes(world));
    let mut heirs = Heirs::default();
    let mut gone = Vec::new();
    for (root, nodes) in arrived {
        let mut root = world.entity_mut(root);
        let Some(awaited) = root.take::<Nodes>() else { continue };
        let by_path: HashMap<_, _> = nodes.list.iter().cloned().collect();
        for (path, placeholder) in &awaited.list {
            match by_path.get(path).filter(|&&node| root.world().get_entity(node).is_ok()) {
                Some(&node) if root.world().get_entity(*placeholder).is_ok() => {
                    _ = heirs.0.insert(*placeholder, node)
                }
                node => gone.extend(node),
            }
        }
        root.insert(nodes);
    }

    let registry = world.resource::<AppTypeRegistry>().clone();
    let registry = &*registry.read();
    let putter = Putter { types: &types, registry };
    let resources =
        types.resources().filter_map(|own| world.resource_entities().get(own.component?));
    for holder in holders.into_iter().chain(resources.collect::<Vec<_>>()) {
        let Ok(entity) = world.get_entity(holder) else { continue };
        let heir = heirs.0.get(&holder).copied();
        let mut values = Vec::new();
        for own in types.of(entity.archetype()) {
            let copier = registry.get_type_data::<ReflectFromReflect>(own.id);
            let Some(mut value) =
                own.reflect.reflect(entity).and_then(|value| copier?.from_reflect(value))
            else {
                continue;
            };
            own.reflect.map_entities(&mut *value, &mut heirs);
            if core::mem::take(&mut heirs.1) || heir.is_some() {
                values.push(Value::new(value));
            }
        }
        // The game may have made a node a victim that was one no longer.
        let is_lacking = |own: &&SavedType| {
            own.reason == Reason::Plugin
                && own.role == StateRole::Marker
                && !own.is_in(entity.archetype())
        };
        let lacking: Vec<_> =
            types.iter().filter(is_lacking).filter_map(|own| own.component).collect();
        if let Some(mut node) = heir.and_then(|node| world.get_entity_mut(node).ok()) {
            node.remove_by_ids(&lacking);
        }
        for value in &values {
            putter.component(world, heir.unwrap_or(holder), value);
        }
    }

    for (&placeholder, &node) in &heirs.0 {
        let children = world.get::<Children>(placeholder).into_iter().flatten().copied();
        let children: Vec<_> = children.filter(|child| !heirs.0.contains_key(child)).collect();
        if let Ok(mut node) = world.get_entity_mut(node) {
            node.add_children(&children);
        }
    }
    let nodes: EntityHashSet = heirs.0.values().copied().collect();
    gone.extend(heirs.0.keys());
    despawn_sparing(world, &gone, &nodes);
    Some(())
}

/// The node of each placeholder, and whether one has been asked for.
#[derive(Default)]
struct Heirs(EntityHashMap<Entity>, bool);

impl EntityMapper for Heirs {
    fn get_mapped(&mut self, entity: Entity) -> Entity {
        let node = self.0.get(&entity).copied();
        self.1 |= node.is_some();
        node.unwrap_or(entity)
    }

    fn set_mapped(&mut self, _: Entity, _: Entity) {}
}
