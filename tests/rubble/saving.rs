//! The simulation through a save and a load, and the released formats.

use std::collections::{HashMap, HashSet};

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

/// Loads `fixture`, and checks that whatever it holds comes out again. A later release may add to it.
fn open_whole(fixture: &str) -> App {
    _ = check_whole(load(fixture), fixture);
    check_whole(load_with_rubble_save(fixture), fixture)
}

fn check_whole(mut app: App, fixture: &str) -> App {
    // Loading gives entities new ids. The low half of an id is its index, inverted.
    let has_entity_id = |line: &str| {
        let numbers = line.split(|c: char| !c.is_ascii_digit()).flat_map(str::parse::<u64>);
        numbers.map(|bits| !(bits as u32)).any(|index| index < 1 << 16)
    };
    let (again, mut counts) = (save(&mut app), HashMap::<_, u32>::new());
    again.lines().for_each(|line| *counts.entry(line.trim()).or_default() += 1);
    for line in fixture.lines().map(str::trim).filter(|line| !has_entity_id(line)) {
        let count = counts.get_mut(line).filter(|count| **count > 0);
        *count.unwrap_or_else(|| panic!("lost {line}")) -= 1;
    }
    app
}

/// Every later release must pass this with the fixture as it is.
#[test]
fn the_first_releases_saved_world_opens_whole() {
    let mut app = open_whole(include_str!("../fixtures/world.scn.ron"));
    let rocks = app.count::<With<Rock>>();
    assert!(rocks > 0 && app.count::<With<Flight>>() > 0 && app.count::<With<Resting>>() > 0);
    assert!(app.frames(1).count::<With<Rock>>() > rocks / 2);
    scene::play(&mut app, SAVED_AFTER..120);
    scene::assert_no_faults();
}

/// Every later release must pass this with the fixtures as they are.
#[test]
fn the_second_formats_saved_worlds_open_whole() {
    for fixture in
        [include_str!("../fixtures/v2/tiles.scn.ron"), include_str!("../fixtures/v2/hills.scn.ron")]
    {
        let mut app = open_whole(fixture);
        assert!(app.count::<(With<TerrainPath>, With<ChunkTraits>)>() > 0);
        let ids = |app: &mut App| -> HashSet<_> {
            let remembered = app.find::<(With<RockId>, With<RememberedRock>)>().into_iter();
            remembered.map(|rock| app.get::<RockId>(rock)).collect()
        };
        let destroyed = |app: &mut App| -> HashSet<_> {
            let fields = app.find::<With<Rockfield>>().into_iter();
            fields.flat_map(|field| app.get::<RockfieldState>(field).destroyed()).collect()
        };
        let (remembered, gone) = (ids(&mut app), destroyed(&mut app));
        assert!(!remembered.is_empty() && !gone.is_empty());

        scene::play(&mut app, SAVED_AFTER..120);
        let now_gone = destroyed(&mut app);
        assert!(gone.is_subset(&now_gone) && remembered.is_subset(&(&ids(&mut app) | &now_gone)));
        assert!(app.placed::<RockId>().iter().all(|(_, id)| !gone.contains(id)));
        scene::assert_no_faults();
    }
}
