//! The simulation through a save and a load.

use std::collections::HashSet;

use bevy::{
    asset::{AssetPath, LoadFromPath},
    world_serialization::{DynamicWorldBuilder, serde::WorldDeserializer},
};
use serde::de::DeserializeSeed;

use super::*;

/// The frame after which the scene is saved: chunks fly and rest, and blasts wait.
const SAVED_AFTER: u32 = 62;

fn save(app: &mut App) -> String {
    let entities = app.find::<Or<(With<Transform>, With<Rockfield>)>>();
    let registry = app.world().resource::<AppTypeRegistry>().read();
    let world = DynamicWorldBuilder::from_world(app.world(), &registry)
        .deny_all_resources()
        .allow_resource::<BlastSettings>()
        .allow_resource::<BlastState>()
        .allow_resource::<RubbleRng>()
        .allow_resource::<TileTerrain>()
        .allow_resource::<HeightTerrain>()
        .deny_component::<GlobalTransform>()
        .deny_component::<TransformTreeChanged>()
        .extract_entities(entities.into_iter())
        .extract_resources()
        .build();
    world.serialize(&registry).unwrap()
}

struct NoAssets;

impl LoadFromPath for NoAssets {
    fn load_from_path_erased(
        &mut self,
        _: std::any::TypeId,
        path: AssetPath<'static>,
    ) -> UntypedHandle {
        panic!("the simulation should not refer to {path}")
    }
}

fn new_game() -> App {
    let mut app = app_with(scene::plugin);
    // So that no entity gets its old id back.
    app.world_mut().spawn_batch(vec![(); 1000]);
    app
}

fn load_with_rubble_save(text: &str) -> App {
    let mut app = new_game();
    RubbleSave::default().load(app.world_mut(), text).unwrap();
    app
}

fn load(text: &str) -> App {
    let mut app = new_game();
    let registry = app.world().resource::<AppTypeRegistry>().clone();
    let reader =
        WorldDeserializer { type_registry: &registry.read(), load_from_path: &mut NoAssets };
    let world = reader.deserialize(&mut ron::Deserializer::from_str(text).unwrap()).unwrap();
    world.write_to_world(app.world_mut(), &mut default()).unwrap();
    app
}

fn played(space: BlastSpace, rocks: u32) -> App {
    let mut app = app_with(scene::plugin);
    scene::populate(&mut app, space, rocks);
    scene::play(&mut app, 0..SAVED_AFTER);
    app
}

#[test]
fn a_world_saved_in_mid_flight_continues_bit_for_bit() {
    for space in
        [BlastSpace::TopDown, BlastSpace::SideView, BlastSpace::YUp, BlastSpace::Weightless2d]
    {
        let mut original = played(space, 60);
        assert!(original.count::<With<Flight>>() > 0);
        let mut loaded = load(&save(&mut original));
        let [original, loaded] = [&mut original, &mut loaded].map(|app| {
            scene::play(app, SAVED_AFTER..200);
            scene::describe(app)
        });
        assert!(original.len() > 100 && original == loaded, "{space:?}");
        scene::assert_no_faults();
    }
}

#[test]
fn a_world_with_terrain_and_every_sort_of_chunk_continues_bit_for_bit() {
    for space in [BlastSpace::TopDown, BlastSpace::SideView, BlastSpace::YUp] {
        let mut original = app_with(scene::plugin);
        scene::populate(&mut original, space, 60);
        scene::add_effects_and_terrain(&mut original);
        scene::play(&mut original, 0..SAVED_AFTER);
        assert!(original.count::<(With<TerrainPath>, With<ChunkTraits>)>() > 0);
        let mut by_bevy = load(&save(&mut original));
        let text = RubbleSave::default().with_entities::<scene::Ship>().save(original.world_mut());
        let mut loaded = load_with_rubble_save(&text.unwrap());
        let victims = |app: &mut App| {
            app.placed::<Chunk>().iter().map(|(_, it)| it.victim).collect::<HashSet<_>>().len()
        };
        assert_eq!(victims(&mut loaded), victims(&mut original));
        let [original, loaded, by_bevy] = [&mut original, &mut loaded, &mut by_bevy].map(|app| {
            scene::play(app, SAVED_AFTER..200);
            scene::describe(app)
        });
        assert!(original.len() > 100 && original == loaded && original == by_bevy, "{space:?}");
        scene::assert_no_faults();
    }
}

#[test]
fn a_waiting_blast_keeps_its_owner_across_a_load() {
    let mut app = load(&save(&mut played(BlastSpace::TopDown, 60)));
    let (shattered, ship) = (app.record::<Shattered>(), app.find::<With<scene::Ship>>()[0]);
    app.update();
    assert!(shattered().iter().any(|event| event.blast.owner == Some(ship)));
}
