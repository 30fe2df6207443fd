//! Turns a world into text, with a line for each entity.

use bevy::{
    ecs::entity::{EntityHashSet, EntityIndexSet},
    prelude::*,
    world_serialization::{WorldInstance, WorldInstanceSpawner},
};

use super::{
    art::left_out,
    error::{SaveError, VERSION},
    selection::{SavedType, roots},
    write::Writer,
};
use crate::model::{state::StateRole, warnings::Warnings};

pub(super) fn capture(world: &World, types: &[SavedType]) -> Result<String, SaveError> {
    let registry = world.resource::<AppTypeRegistry>().read();
    let writer = Writer::new(world, &registry);
    let entities = hierarchies(world, types);

    let mut body = String::from("resources: {\n");
    for saved in types.iter().filter(|saved| saved.is_resource) {
        let holder = world.resource_entities().get(saved.component);
        if let Some(value) =
            holder.and_then(|holder| saved.reflect.reflect(world.get_entity(holder).ok()?))
        {
            writer.entry(&mut body, value)?;
            body.push('\n');
        }
    }
    body += "},\nentities: {\n";
    for entity in entities.iter().filter_map(|&entity| world.get_entity(entity).ok()) {
        body += &format!("{}:(components:{{", entity.id().to_bits());
        let left_out = left_out(entity);
        let own = types
            .iter()
            .filter(|it| entity.contains_id(it.component) && !left_out.contains(&it.id));
        for value in own.filter_map(|saved| saved.reflect.reflect(entity)) {
            writer.entry(&mut body, value)?;
        }
        body += "}),\n";
    }
    body += "},\n)\n";

    if writer.has_lost_art.get() {
        world.resource::<Warnings>().once(
            "Some art is not saved, since it was made in code and has no path. What uses it will load with its \
             colour, and with its kind's art or as a plain box. Load the art from a file to keep it.",
        );
    }
    Ok(header(world, types, &entities, writer) + &body)
}

fn header(world: &World, types: &[SavedType], saved: &EntityIndexSet, writer: Writer) -> String {
    let covered = types.iter().filter(|it| it.role != StateRole::Art).map(|it| it.path);
    let mut text =
        format!("(\nversion: {VERSION},\ncovers: {:?},\nlinks: {{\n", covered.collect::<Vec<_>>());
    let named = writer.named.into_inner().into_iter().filter(|entity| !saved.contains(entity));
    for entity in named.filter_map(|entity| world.get_entity(entity).ok()) {
        text += &format!("{}: {:?},\n", entity.id().to_bits(), entity.get().map(Name::as_str));
    }
    text += "},\nshared: [\n";
    let mut shared: Vec<_> = writer.shared.into_inner().into_iter().collect();
    shared.sort_by_key(|&(_, place)| place);
    for (value, _) in shared.iter() {
        text.extend(["{", value, "},\n"]);
    }
    text + "],\n"
}

/// The entities to save, with children in order and after their parents. What a scene spawned is left out, since
/// its root will spawn that again.
fn hierarchies(world: &World, types: &[SavedType]) -> EntityIndexSet {
    let mut all = roots(world, types);
    let mut from_scenes = EntityHashSet::new();
    let mut next = 0;
    while let Some(&entity) = all.get_index(next) {
        if let (Some(instance), Some(spawner)) =
            (world.get::<WorldInstance>(entity), world.get_resource::<WorldInstanceSpawner>())
            && world.get::<WorldAssetRoot>(entity).is_some_and(|root| root.0.path().is_some())
        {
            from_scenes.extend(spawner.iter_instance_entities(**instance));
        }
        let children = world.get::<Children>(entity).into_iter().flatten();
        all.extend(children.filter(|&child| !from_scenes.contains(child)));
        next += 1;
    }
    all
}
