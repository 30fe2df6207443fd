//! Saved worlds.

use bevy::{
    asset::{AssetPath, LoadFromPath},
    world_serialization::{DynamicWorldBuilder, serde::WorldDeserializer},
};
use serde::de::DeserializeSeed;

use super::*;

const FIXTURE: &str = include_str!("../fixtures/world.scn.ron");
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

fn load(text: &str) -> App {
    let mut app = app_with(scene::plugin);
    // So that no entity gets its old id back.
    app.world_mut().spawn_batch(vec![(); 1000]);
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
        assert_quiet();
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
        let mut loaded = load(&save(&mut original));
        let victims = |app: &mut App| {
            app.placed::<Chunk>()
                .iter()
                .map(|(_, it)| it.victim)
                .collect::<std::collections::HashSet<_>>()
                .len()
        };
        assert_eq!(victims(&mut loaded), victims(&mut original));
        let [original, loaded] = [&mut original, &mut loaded].map(|app| {
            scene::play(app, SAVED_AFTER..200);
            scene::describe(app)
        });
        assert!(original.len() > 100 && original == loaded, "{space:?}");
        assert_quiet();
    }
}

#[test]
fn a_waiting_blast_keeps_its_owner_across_a_load() {
    let mut app = load(&save(&mut played(BlastSpace::TopDown, 60)));
    let (shattered, ship) = (app.record::<Shattered>(), app.find::<With<scene::Ship>>()[0]);
    app.update();
    assert!(shattered().iter().any(|event| event.blast.owner == Some(ship)));
}

/// Every later release must pass this with the fixture as it is.
#[test]
fn the_first_releases_saved_world_opens_whole() {
    let mut app = load(FIXTURE);
    // Whatever the fixture holds must come out again; a later release may add to it.
    let has_entity_id = |line: &str| {
        line.split(|c: char| !c.is_ascii_digit())
            .any(|digits| digits.starts_with("42949") && digits.len() == 10)
    };
    let again = save(&mut app);
    let mut again: Vec<_> = again.lines().map(str::trim).collect();
    for line in FIXTURE.lines().map(str::trim).filter(|line| !has_entity_id(line)) {
        let found = again.iter().position(|other| *other == line);
        again.swap_remove(found.unwrap_or_else(|| panic!("lost {line}")));
    }
    let rocks = app.count::<With<Rock>>();
    assert!(rocks > 0 && app.count::<With<Flight>>() > 0 && app.count::<With<Resting>>() > 0);
    assert!(app.frames(1).count::<With<Rock>>() > rocks / 2);
    scene::play(&mut app, SAVED_AFTER..120);
    assert_quiet();
}
