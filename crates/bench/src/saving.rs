//! `RubbleSave`, against Bevy's world serialization of the same chunks without their look.

use bevy::{
    prelude::*,
    world_serialization::{DynamicWorldBuilder, serde::WorldDeserializer},
};
use bevy_goblyn_blast::prelude::*;
use serde::de::DeserializeSeed;

use crate::{THINGS, report, scenes::*, time};

const ROUNDS: usize = 5;

fn app() -> App {
    let mut app = blast_app();
    app.add_plugins(AssetPlugin::default()).init_resource::<Assets<Image>>();
    app
}

fn save_with_bevy(app: &mut App) -> String {
    let chunks = all::<Chunk>(app);
    let registry = app.world().resource::<AppTypeRegistry>().read();
    let saved = DynamicWorldBuilder::from_world(app.world(), &registry).deny_all();
    let saved =
        saved.allow_component::<Transform>().allow_component::<Chunk>().allow_component::<Flight>();
    saved.extract_entities(chunks.into_iter()).build().serialize(&registry).unwrap()
}

fn load_with_bevy(world: &mut World, text: &str) {
    let (registry, mut assets) =
        (world.resource::<AppTypeRegistry>().clone(), world.resource::<AssetServer>().clone());
    let reader = WorldDeserializer { type_registry: &registry.read(), load_from_path: &mut assets };
    let saved = reader.deserialize(&mut ron::Deserializer::from_str(text).unwrap()).unwrap();
    saved.write_to_world(world, &mut default()).unwrap();
}

pub fn measure() {
    use_threads(1);
    let [mut ours, mut theirs] = [(); 2].map(|()| {
        let (mut app, chunks) = (app(), Blastable::new(THINGS).with_look(Look::smoke()));
        app.world_mut().trigger(ThrowChunks::new(Vec3::ZERO, chunks, gentle_blast()));
        step(&mut app);
        app.world_mut().run_schedule(PostUpdate);
        assert_eq!(count::<Piece>(&mut app), THINGS);
        app
    });
    let saver = RubbleSave::default();
    let (our_text, their_text) =
        (saver.save(ours.world_mut()).unwrap(), save_with_bevy(&mut theirs));
    let load = |load: &dyn Fn(&mut World)| {
        let mut app = app();
        let nanos = time(THINGS, || load(app.world_mut()));
        assert_eq!(count::<Flight>(&mut app), THINGS);
        nanos
    };
    report(
        ROUNDS,
        &mut [
            ("save", &mut || time(THINGS, || _ = saver.save(ours.world_mut()))),
            ("Bevy's save", &mut || time(THINGS, || _ = save_with_bevy(&mut theirs))),
            ("load", &mut || load(&|world| saver.load(world, &our_text).unwrap())),
            ("Bevy's load", &mut || load(&|world| load_with_bevy(world, &their_text))),
            ("bytes", &mut || our_text.len() as f64 / f64::from(THINGS)),
            ("Bevy's bytes", &mut || their_text.len() as f64 / f64::from(THINGS)),
        ],
    );
}
