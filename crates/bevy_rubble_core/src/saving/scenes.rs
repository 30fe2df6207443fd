//! The nodes of scenes from files. A node is known by its path of `Name`s from its root.
//!
//! A loaded scene spawns some frames later. Until then each node that the save names has a
//! *placeholder*, which then hands over to the node.

use bevy::{
    ecs::{
        change_detection::{MAX_CHANGE_AGE, Tick},
        component::ComponentCloneBehavior,
        entity::{EntityHashMap, EntityHashSet, SceneEntityMapper},
        relationship::RelationshipHookMode,
        world::DeferredWorld,
    },
    platform::collections::{HashMap, HashSet},
    prelude::*,
    world_serialization::{WorldInstance, WorldInstanceReady, WorldInstanceSpawner},
};

use super::selection::is_relationship_target;
use crate::step::entities::{entities_with, is_disabled, not_for_clones};

/// The nodes of this root's scene, with their paths, from the top down. Those that are gone stay in
/// the list.
#[derive(Component)]
#[component(clone_behavior = Custom(not_for_clones))]
pub(super) struct Nodes {
    pub scene: AssetId<WorldAsset>,
    pub list: Vec<SceneNode>,
    /// Whether these are placeholders.
    pub are_awaited: bool,
}

pub(super) struct SceneNode {
    pub path: String,
    pub entity: Entity,
}

/// The nodes of the scenes that have just spawned, by their roots. The game's commands for them may
/// still be waiting, so a load leaves them alone. It is a resource, so that it is filled before any
/// of those commands can be a load.
#[derive(Resource, Default)]
pub(super) struct Arrived(pub EntityHashMap<Nodes>);

impl Nodes {
    /// `None` unless they are of the scene that `root` has now.
    pub fn of(root: EntityRef<'_>) -> Option<&Self> {
        root.get::<Self>().filter(|nodes| {
            root.get::<WorldAssetRoot>().is_some_and(|scene| scene.id() == nodes.scene)
        })
    }

    pub fn gone(&self, world: &World) -> Vec<&str> {
        let gone = self.list.iter().filter(|node| world.get_entity(node.entity).is_err());
        gone.map(|node| node.path.as_str()).collect()
    }
}

pub(super) fn by_path(nodes: &[SceneNode]) -> HashMap<&str, Entity> {
    nodes.iter().map(|node| (node.path.as_str(), node.entity)).collect()
}

pub(super) fn has_scene_file(entity: EntityRef) -> bool {
    entity.get::<WorldAssetRoot>().is_some_and(|root| root.0.path().is_some())
}

/// Each node, with its root and its path.
pub(super) fn all_nodes(world: &World) -> EntityHashMap<(Entity, &str)> {
    let mut all = EntityHashMap::new();
    let settled =
        entities_with::<Nodes>(world).into_iter().filter_map(|root| Some((root, world.get(root)?)));
    let arrived = world.resource::<Arrived>().0.iter().map(|(&root, nodes)| (root, nodes));
    for (root, nodes) in settled.chain(arrived) {
        all.extend(nodes.list.iter().map(|node| (node.entity, (root, node.path.as_str()))));
    }
    all
}

/// The roots that have lost nodes.
pub(super) fn worn_roots(world: &World) -> impl Iterator<Item = Entity> {
    let is_worn = |&root: &Entity| {
        Nodes::of(world.entity(root)).is_some_and(|nodes| !nodes.gone(world).is_empty())
    };
    entities_with::<Nodes>(world).into_iter().filter(is_worn)
}

/// Notes a scene's nodes before the game's commands can despawn any.
pub(super) fn note_nodes(ready: On<WorldInstanceReady>, mut world: DeferredWorld) -> Option<()> {
    let root = world.get_entity(ready.entity).ok().filter(|&root| has_scene_file(root))?;
    let spawned =
        world.get_resource::<WorldInstanceSpawner>()?.iter_instance_entities(ready.instance_id);
    let spawned: EntityHashSet = spawned.collect();
    let tops = root.get::<Children>().into_iter().flatten().copied();
    let list = paths(&world, tops.collect(), |node| spawned.contains(&node));
    let nodes = Nodes { scene: root.get::<WorldAssetRoot>()?.id(), list, are_awaited: false };
    world.resource_mut::<Arrived>().0.insert(ready.entity, nodes);
    Some(())
}

/// The path of each node from the `tops` down. Siblings with one name are numbered.
fn paths(world: &World, tops: Vec<Entity>, is_node: impl Fn(Entity) -> bool) -> Vec<SceneNode> {
    let named = |above: &str, siblings: &[Entity]| {
        let mut nodes = Vec::new();
        let mut counts = HashMap::new();
        for &entity in siblings.iter().filter(|&&entity| is_node(entity)) {
            let name = world.get::<Name>(entity).map_or("", Name::as_str);
            let earlier = counts.entry(name).or_insert(0);
            let path = match *earlier {
                0 => format!("{above}/{name}"),
                _ => format!("{above}/{name}#{earlier}"),
            };
            *earlier += 1;
            nodes.push(SceneNode { path, entity });
        }
        nodes
    };
    let mut list = named("", &tops);
    for index in 0.. {
        let Some(node) = list.get(index) else { break };
        if let Some(children) = world.get::<Children>(node.entity) {
            list.extend(named(&node.path, children));
        }
    }
    list
}

/// Spawns the nodes of a `root` that are not there, and were not `gone` at the save, as their scene
/// has them.
pub(super) fn regrow(world: &mut World, root: Entity, nodes: &mut Nodes, gone: &HashSet<&str>) {
    let is_missing = |world: &World, node: &SceneNode| {
        world.get_entity(node.entity).is_err() && !gone.contains(node.path.as_str())
    };
    if !nodes.list.iter().any(|node| is_missing(world, node)) {
        return;
    }
    let registry = world.resource::<AppTypeRegistry>().clone();
    let scene = world.resource::<Assets<WorldAsset>>().get(nodes.scene);
    // A copy, since the game's observers may want the assets.
    let Some(Ok(WorldAsset { world: scene })) = scene.map(|scene| scene.clone_with(&registry))
    else {
        return;
    };
    let is_top = |node: &EntityRef| {
        !node.contains::<ChildOf>() && !node.contains::<bevy::ecs::resource::IsResource>()
    };
    let tops = scene.iter_entities().filter(is_top).map(|node| node.id());
    let originals = paths(&scene, tops.collect(), |_| true);
    let originals = by_path(&originals);

    let mut map = EntityHashMap::new();
    let mut missing = Vec::new();
    for node in &mut nodes.list {
        let Some(&original) = originals.get(node.path.as_str()) else { continue };
        if is_missing(world, node) {
            node.entity = world.spawn(ChildOf(root)).id();
            missing.push((scene.entity(original), node.entity));
        }
        map.insert(original, node.entity);
    }
    let registry = registry.read();
    SceneEntityMapper::world_scope(&mut map, world, |world, mapper| {
        for (original, node) in missing {
            let infos = original
                .archetype()
                .iter_components()
                .filter_map(|id| scene.components().get_info(id));
            for info in infos.filter(|info| !is_relationship_target(info)) {
                if !matches!(info.clone_behavior(), ComponentCloneBehavior::Ignore)
                    && let Some(reflect) =
                        info.type_id().and_then(|id| registry.get_type_data::<ReflectComponent>(id))
                    && let (Some(value), Ok(mut node)) =
                        (reflect.reflect(original), world.get_entity_mut(node))
                {
                    let hooks = RelationshipHookMode::Run;
                    reflect.apply_or_insert_mapped(
                        &mut node,
                        value.as_partial_reflect(),
                        &registry,
                        mapper,
                        hooks,
                    );
                }
            }
        }
    });
}

/// Has the scene of a disabled `root` spawned, which Bevy would pass over.
pub(super) fn spawn_if_disabled(world: &mut World, root: Entity) -> Option<()> {
    let entity = world.get_entity(root).ok().filter(|&root| is_disabled(world, root))?;
    let old = entity.get::<WorldInstance>().map(|instance| **instance);
    // Hide the change, or Bevy would spawn the scene again if the root were enabled at once.
    let long_ago = Tick::new(world.change_tick().get().wrapping_sub(MAX_CHANGE_AGE));
    let mut scene = world.get_mut::<WorldAssetRoot>(root)?;
    scene.set_last_changed(long_ago);
    let scene = scene.0.clone();
    let mut spawner = world.get_resource_mut::<WorldInstanceSpawner>()?;
    if let Some(old) = old {
        spawner.despawn_instance(old);
    }
    spawner.spawn_as_child(scene, root);
    Some(())
}
