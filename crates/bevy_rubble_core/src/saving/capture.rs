//! Turns a world into text, with a line for each entity.

use core::any::TypeId;

use bevy::{
    ecs::{
        archetype::{Archetype, ArchetypeId},
        entity::{EntityHashMap, EntityHashSet, EntityIndexSet},
    },
    platform::collections::HashMap,
    prelude::*,
};

use super::{
    engine,
    error::{SaveError, VERSION},
    memory::SaveMemory,
    pieces,
    scenes::{self, Nodes},
    selection::{Reason, SavedType, Selection, Types, is_relationship_target},
    write::Writer,
};
use crate::{
    model::{stand_ins::StandIn, state::StateRole, warnings::Warnings},
    step::poses::ancestors,
};

/// What a link is found by, or spawned with.
const OF_A_LINK: [&str; 5] = ["Name", "Transform", "ChildOf", "Visibility", "WorldAssetRoot"];

pub(super) fn capture(world: &mut World, selection: &Selection) -> Result<String, SaveError> {
    let types = selection.types(world)?;
    let registry = world.resource::<AppTypeRegistry>().clone();
    let registry = registry.read();
    let mut capture = Capture {
        world,
        types: &types,
        writer: Writer::new(world, &registry),
        nodes: scenes::all_nodes(world),
        by_archetype: default(),
        optional: default(),
        failed: default(),
    };
    let text = capture.text()?;

    let mut lost = capture.failed.iter().map(ToString::to_string).collect::<Vec<_>>();
    for &archetype in capture.by_archetype.keys() {
        lost.extend(unreflected(world, &world.archetypes()[archetype], &types, selection));
    }
    world.resource::<Warnings>().once_if(
        capture.writer.has_lost_art.get(),
        "Some art is not saved, since it was made in code and is kept only on the GPU, is over the limit of 64 MiB, or \
         is not reflected. In a new run, what uses it will have its kind's art or be a plain box.",
    );
    let assets = capture.writer.assets.take();
    drop(capture);
    let mut memory = world.resource_mut::<SaveMemory>();
    memory.remember(assets);
    if let Some(names) = memory.first_mention(lost) {
        warn!(
            "Some components are not saved: {names}. Each needs `#[reflect(Component)]`, registering, and fields that \
             can be serialized. Or name it with `without_component`."
        );
    }
    Ok(text)
}

/// The names of the components in `archetype` that should be among the `types`, and are not.
fn unreflected(
    world: &World,
    archetype: &Archetype,
    types: &Types,
    selection: &Selection,
) -> Vec<String> {
    let is_known = |id| types.get(id).is_some() || selection.left_out.contains(&id);
    let infos = archetype.iter_components().filter_map(|id| world.components().get_info(id));
    let unknown =
        infos.filter(|info| !info.type_id().is_some_and(is_known) && !is_relationship_target(info));
    unknown
        .map(|info| info.name().to_string())
        .filter(|name| engine::is_games(name) || engine::rank(name).is_some())
        .collect()
}

/// The entities to save, with children in order and after their parents. A scene's nodes are left
/// out unless they are marked, since their root spawns them again.
pub(super) fn saved_entities<T>(
    world: &World,
    types: &Types,
    nodes: &EntityHashMap<T>,
) -> EntityIndexSet {
    let marked = types.marked(world);
    let mut on_the_way = EntityHashSet::new();
    let mut next = Vec::new();
    for &entity in &marked {
        let new = ancestors(world, entity).take_while(|&above| on_the_way.insert(above));
        next.extend(
            new.filter(|&above| world.get::<ChildOf>(above).is_none()).map(|top| (top, false)),
        );
    }

    let marked = EntityHashSet::from_iter(marked);
    let mut saved = EntityIndexSet::new();
    next.reverse();
    while let Some((entity, is_within)) = next.pop() {
        let is_marked = marked.contains(&entity);
        if is_marked || is_within && !nodes.contains_key(&entity) {
            saved.insert(entity);
        }
        let is_within = is_within || is_marked;
        let children = world.get::<Children>(entity).into_iter().flatten().rev();
        let children = children.filter(|&&child| world.get::<StandIn>(child).is_none());
        next.extend(
            children
                .filter(|&child| is_within || on_the_way.contains(child))
                .map(|&child| (child, is_within)),
        );
    }
    saved
}

struct Capture<'a> {
    world: &'a World,
    types: &'a Types,
    writer: Writer<'a>,
    /// Each node of a scene, with its root and its path.
    nodes: EntityHashMap<(Entity, &'a str)>,
    /// The types of each archetype that has been saved.
    by_archetype: HashMap<ArchetypeId, Vec<&'a SavedType>>,
    /// The optional types that have been written, and those that could not be.
    optional: Vec<&'static str>,
    failed: Vec<&'static str>,
}

impl Capture<'_> {
    fn text(&mut self) -> Result<String, SaveError> {
        let world = self.world;
        let mut resources = String::new();
        let mut absent = Vec::new();
        for saved in self.types.resources() {
            match saved.resource(world) {
                Some(value) => {
                    self.writer.entry(&mut resources, value)?;
                    resources.push('\n');
                }
                None => absent.push(saved.path),
            }
        }

        let saved = saved_entities(world, self.types, &self.nodes);
        let mut entities = String::new();
        for &entity in &saved {
            self.write_entity(&mut entities, world.entity(entity))?;
        }
        let links = self.links(&saved)?;

        let token = world.resource::<SaveMemory>().token;
        let covers = self
            .types
            .iter()
            .filter(|saved| saved.is_resource || saved.role != StateRole::Art)
            .map(|saved| saved.path);
        let covers: Vec<_> = covers.collect();
        let Self { optional, failed, writer, .. } = self;
        optional.extend(writer.asset_types.take());
        let faults = writer.faults.borrow();
        let shared = writer.shared.borrow().concat();
        Ok(format!(
            "(\nversion: {VERSION},\ntoken: {token},\ncovers: {covers:?},\nabsent: {absent:?},\noptional: {optional:?},\n\
             unsaved: {failed:?},\nfaults: {:?},\nshared: [\n{shared}],\nresources: {{\n{resources}}},\n\
             entities: {{\n{links}{entities}}},\n)\n",
            Vec::from_iter(faults.iter())
        ))
    }

    fn write_entity(&mut self, text: &mut String, entity: EntityRef) -> Result<(), SaveError> {
        self.start_line(text, entity);
        *text += "components:{";
        let (mut left_out, kept) = pieces::what_to_save(self.world, entity);
        if !scenes::has_scene_file(entity) {
            // What a scene made in code has spawned is saved as it is.
            left_out.push(TypeId::of::<WorldAssetRoot>());
        }
        let archetype = entity.archetype();
        let own =
            self.by_archetype.entry(archetype.id()).or_insert_with(|| self.types.of(archetype));
        for saved in own.iter().filter(|saved| !left_out.contains(&saved.id)) {
            let Some(value) = saved.reflect.reflect(entity) else { continue };
            let outcome = self.writer.entry(text, value);
            if !saved.is_optional() {
                outcome?;
                continue;
            }
            let list = if outcome.is_ok() { &mut self.optional } else { &mut self.failed };
            if !list.contains(&saved.path) {
                list.push(saved.path);
            }
        }
        if let Some(kept) = kept {
            self.writer.entry(text, &*kept)?;
        }
        *text += "}),\n";
        Ok(())
    }

    fn start_line(&self, text: &mut String, entity: EntityRef) {
        text.extend([&*entity.id().to_bits().to_string(), ":("]);
        // `ChildOf` writes itself, so the writer does not see the parent.
        self.writer.named.borrow_mut().extend(entity.get().map(ChildOf::parent));
        if let Some(&(root, path)) = self.nodes.get(&entity.id()) {
            self.writer.named.borrow_mut().insert(root);
            *text += &format!("node:({},{path:?}),", root.to_bits());
        }
        if let Some(gone) = Nodes::of(entity).map(|nodes| nodes.gone(self.world)) {
            *text += &format!("gone:{gone:?},");
        }
    }

    /// The entities that are named but not `saved`, with their ancestors, and the scenes that have
    /// lost nodes.
    fn links(&self, saved: &EntityIndexSet) -> Result<String, SaveError> {
        self.writer.named.borrow_mut().extend(scenes::worn_roots(self.world));
        let mut lines = Vec::new();
        // Each link may name more.
        for index in 0.. {
            let Some(&named) = self.writer.named.borrow().get_index(index) else { break };
            let Some(entity) =
                self.world.get_entity(named).ok().filter(|_| !saved.contains(&named))
            else {
                continue;
            };
            let own = self.types.of(entity.archetype());
            let kinds = own
                .iter()
                .filter(|saved| saved.role == StateRole::Art || saved.reason != Reason::Plugin);
            let mut text = String::new();
            self.start_line(&mut text, entity);
            text += &format!(
                "link:{:?},components:{{",
                kinds.map(|saved| saved.path).collect::<Vec<_>>()
            );
            for value in own.iter().filter_map(|saved| saved.reflect.reflect(entity)) {
                let is_wanted = OF_A_LINK.contains(&value.reflect_short_type_path())
                    && (!value.is::<WorldAssetRoot>() || scenes::has_scene_file(entity));
                if is_wanted {
                    self.writer.entry(&mut text, value)?;
                }
            }
            lines.push((ancestors(self.world, named).count(), named.index_u32(), text + "}),\n"));
        }
        lines.sort_unstable();
        Ok(lines.into_iter().map(|(.., line)| line).collect())
    }
}
