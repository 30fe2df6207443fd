//! What a load leaves for later frames: files that are still loading, and scenes that have yet to
//! spawn.

use bevy::{
    asset::{RecursiveDependencyLoadState, UntypedAssetId},
    ecs::{
        component::ComponentId,
        entity::{EntityHashMap, EntityHashSet, EntityIndexSet, EntityMapper},
        entity_disabling::Disabled,
    },
    prelude::*,
    reflect::ReflectFromReflect,
    world_serialization::WorldInstanceSpawner,
};

use super::{
    capture::saved_entities,
    placing::despawn_sparing,
    put::Putter,
    scenes::{self, Arrived, Nodes},
    selection::{Reason, SavedType, Selection, Types},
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

/// Ends the wait for art once it has all come. This runs last in a frame, so that looks have seen
/// what has come.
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

/// Takes placeholders out from under a root whose scene is about to spawn, or the game's observers
/// would take them for nodes.
pub(super) fn make_way(
    mut commands: Commands,
    scenes: If<Res<Assets<WorldAsset>>>,
    roots: Query<(Entity, &Nodes), Allow<Disabled>>,
    parents: Query<&ChildOf, Allow<Disabled>>,
) {
    let awaited = roots.iter().filter(|(_, nodes)| nodes.are_awaited);
    for (root, nodes) in awaited.filter(|(_, nodes)| scenes.contains(nodes.scene)) {
        for placeholder in nodes.list.iter().map(|node| node.entity) {
            if parents.get(placeholder) == Ok(&ChildOf(root)) {
                commands.entity(placeholder).try_remove::<ChildOf>();
            }
        }
    }
}

/// Hands over to the scenes that have spawned. This is a system, so that the game's observers of
/// them run first.
pub(super) fn watch_scenes(mut commands: Commands, arrived: Res<Arrived>) {
    if !arrived.0.is_empty() {
        commands.queue(|world: &mut World| _ = hand_over(world));
    }
}

/// Replaces each placeholder whose scene has spawned by its node, the *heir*.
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
    let mut heirs = EntityHashMap::new();
    let mut gone = Vec::new();
    for (root, nodes) in arrived {
        let Some(placeholders) = world.entity_mut(root).take::<Nodes>() else { continue };
        let by_path = scenes::by_path(&nodes.list);
        let exists = |entity| world.get_entity(entity).is_ok();
        for placeholder in &placeholders.list {
            let node = by_path.get(placeholder.path.as_str()).copied();
            let Some(node) = node.filter(|&node| exists(node)) else { continue };
            if exists(placeholder.entity) {
                heirs.insert(placeholder.entity, node);
            } else {
                gone.push(node);
            }
        }
        drop(by_path);
        world.entity_mut(root).insert(nodes);
    }

    pass_on_values(world, &types, holders, &heirs);
    pass_on_children(world, &heirs);
    let nodes: EntityHashSet = heirs.values().copied().collect();
    gone.extend(heirs.keys());
    despawn_sparing(world, &gone, &nodes);
    Some(())
}

/// Copies each placeholder's components to its heir. Where one of the `holders` or a resource
/// refers to a placeholder, it is made to refer to the heir.
fn pass_on_values(
    world: &mut World,
    types: &Types,
    mut holders: EntityIndexSet,
    heirs: &EntityHashMap<Entity>,
) {
    let registry = world.resource::<AppTypeRegistry>().clone();
    let registry = &*registry.read();
    let putter = Putter { types, registry };
    holders
        .extend(types.resources().filter_map(|own| world.resource_entities().get(own.component?)));
    for holder in holders {
        let Ok(entity) = world.get_entity(holder) else { continue };
        let heir = heirs.get(&holder).copied();
        let mut values = Vec::new();
        for own in types.of(entity.archetype()) {
            let copier = registry.get_type_data::<ReflectFromReflect>(own.id);
            let Some(mut value) =
                own.reflect.reflect(entity).and_then(|value| copier?.from_reflect(value))
            else {
                continue;
            };
            let mut mapper = ToHeirs { heirs, has_mapped: false };
            own.reflect.map_entities(&mut *value, &mut mapper);
            if mapper.has_mapped || heir.is_some() {
                values.push(Value::new(value));
            }
        }
        if let Some(heir) = heir {
            // The game's observers may have given the new node a `Blastable` that it had lost
            // before the save.
            let lacking = markers_lacking(entity, types);
            if let Ok(mut node) = world.get_entity_mut(heir) {
                node.remove_by_ids(&lacking);
            }
        }
        for value in &values {
            putter.component(world, heir.unwrap_or(holder), value);
        }
    }
}

/// The plugins' markers that `entity` does not have.
fn markers_lacking(entity: EntityRef, types: &Types) -> Vec<ComponentId> {
    let is_lacking = |own: &&SavedType| {
        own.reason == Reason::Plugin
            && own.role == StateRole::Marker
            && !own.is_in(entity.archetype())
    };
    types.iter().filter(is_lacking).filter_map(|own| own.component).collect()
}

fn pass_on_children(world: &mut World, heirs: &EntityHashMap<Entity>) {
    for (&placeholder, &node) in heirs {
        let children = world.get::<Children>(placeholder).into_iter().flatten().copied();
        let children: Vec<_> = children.filter(|child| !heirs.contains_key(child)).collect();
        if let Ok(mut node) = world.get_entity_mut(node) {
            node.add_children(&children);
        }
    }
}

/// Maps each placeholder to its heir, and notes whether it has met one.
struct ToHeirs<'a> {
    heirs: &'a EntityHashMap<Entity>,
    has_mapped: bool,
}

impl EntityMapper for ToHeirs<'_> {
    fn get_mapped(&mut self, entity: Entity) -> Entity {
        let heir = self.heirs.get(&entity).copied();
        self.has_mapped |= heir.is_some();
        heir.unwrap_or(entity)
    }

    fn set_mapped(&mut self, _: Entity, _: Entity) {}
}
