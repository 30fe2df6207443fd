//! Saves rocks, victims and chunks with Bevy's world serialization, and loads them again.

use std::collections::BTreeSet;

use avian2d::prelude::{AngularVelocity, LinearVelocity};
use bevy::{
    ecs::entity_disabling::Disabled,
    prelude::*,
    world_serialization::{DynamicWorldBuilder, serde::WorldDeserializer},
};
use bevy_goblyn_blast::prelude::*;
use bevy_rockfield::prelude::*;
use serde::de::DeserializeSeed;

/// Add a marker for whatever else a view, a `CutFrom` or a blast's `owner` names.
type Saved = Or<(With<Rockfield>, With<Rock>, With<Blastable>, With<Chunk>)>;

/// The top of each hierarchy that has something to save. A child's pose means nothing without it.
fn roots(world: &mut World) -> BTreeSet<Entity> {
    let mut saved = world.query_filtered::<Entity, (Saved, Allow<Disabled>)>();
    let mut parents = world.query_filtered::<&ChildOf, Allow<Disabled>>();
    let parents = parents.query(world);
    saved.iter(world).map(|entity| parents.root_ancestor(entity)).collect()
}

/// The simulation as RON text. Allow your own components too, but not `Sprite` or `Piece`.
pub fn save(world: &mut World) -> Result<String> {
    let roots = roots(world);
    let mut children = world.query_filtered::<&Children, Allow<Disabled>>();
    let children = children.query(world);
    let descendants = roots.iter().flat_map(|&root| children.iter_descendants(root));
    let registry = world.resource::<AppTypeRegistry>().read();
    let saved = DynamicWorldBuilder::from_world(world, &registry)
        .deny_all()
        .allow_component::<Transform>()
        .allow_component::<ChildOf>()
        .allow_component::<Children>()
        .allow_component::<Disabled>()
        .allow_resource::<RubbleRng>()
        // Rocks.
        .allow_component::<Rockfield>()
        .allow_component::<RockfieldView>()
        .allow_component::<RockfieldState>()
        .allow_component::<Rock>()
        .allow_component::<Drift>()
        .allow_component::<RockPresence>()
        .allow_component::<RockId>()
        .allow_component::<RockTrack>()
        .allow_component::<RememberedRock>()
        // Blasts.
        .allow_resource::<BlastSettings>()
        .allow_resource::<BlastState>()
        .allow_component::<Blastable>()
        .allow_component::<VictimVelocity>()
        .allow_component::<VictimFloor>()
        .allow_component::<CutFrom>()
        .allow_component::<Chunk>()
        .allow_component::<Flight>()
        .allow_component::<Resting>()
        .allow_component::<ChunkTraits>()
        .allow_component::<TerrainPath>()
        .allow_component::<BlastableRocks>()
        .allow_component::<ShatteredRock>()
        // Leave these out if your level builds them.
        .allow_resource::<TileTerrain>()
        .allow_resource::<HeightTerrain>()
        // Only for games that hand rocks or chunks to avian, which then has their velocities.
        .allow_component::<LinearVelocity>()
        .allow_component::<AngularVelocity>()
        .extract_entities(roots.iter().copied().chain(descendants))
        .extract_resources();
    Ok(saved.build().serialize(&registry)?)
}

/// Replaces the simulation with a saved one. Text that cannot be read changes nothing.
pub fn load(world: &mut World, text: &str) -> Result {
    let registry = world.resource::<AppTypeRegistry>().clone();
    let mut assets = world.resource::<AssetServer>().clone();
    let reader = WorldDeserializer { type_registry: &registry.read(), load_from_path: &mut assets };
    let saved = reader.deserialize(&mut ron::Deserializer::from_str(text)?)?;
    for root in roots(world) {
        // A field takes its rocks with it, so some are gone already.
        world.try_despawn(root).ok();
    }
    saved.write_to_world(world, &mut default())?;
    world.flush();
    Ok(())
}
