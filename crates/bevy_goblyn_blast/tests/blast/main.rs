//! Blasts, through the public API.

mod bad_input;
mod balls;
mod boxes;
mod chunks;
mod emitters;
mod extras;
mod forces;
mod fountain;
mod idle_settings;
mod launches;
#[cfg(feature = "sprites")]
mod looks;
mod magnets;
mod odd_entities;
mod spaces;
mod terrain;
mod tracking;
mod victims;

use bevy::prelude::*;
use bevy_goblyn_blast::prelude::*;
use rubble_testkit::*;

fn app() -> App {
    app_in(default())
}

fn app_in(settings: BlastSettings) -> App {
    let mut app = app_with(GoblynBlastPlugin::default());
    app.insert_resource(settings).update();
    app
}

/// At the origin, with speed 600 and angle scale 3.
fn blast() -> Blast {
    Blast::new(Vec3::ZERO, 400.).with_speed(600.).with_angle_scale(3.).with_seed(7)
}

fn at(x: f32, y: f32) -> Transform {
    Transform::from_xyz(x, y, 0.)
}

/// Shatters `victim` with `blast`, and returns the new chunks in order of index.
fn shatter(app: &mut App, victim: impl Bundle, blast: Blast) -> Vec<Entity> {
    let old = app.find::<With<Chunk>>();
    app.spawn(victim);
    let mut chunks = app.trigger(blast).frames(1).find::<With<Chunk>>();
    chunks.retain(|chunk| !old.contains(chunk));
    chunks.sort_by_key(|&chunk| app.get::<Chunk>(chunk).index);
    chunks
}

fn settle(app: &mut App) -> &mut App {
    for _ in 0..10_000 {
        if app.count::<With<Flight>>() == 0 {
            return app;
        }
        app.update();
    }
    panic!("chunks are still flying");
}

/// Throws chunks from `at`, and returns them in order of index.
fn throw(app: &mut App, at: Vec3, chunks: Blastable, blast: Blast) -> Vec<Entity> {
    let old = app.find::<With<Chunk>>();
    let mut new = app
        .trigger(ThrowChunks::new(at, chunks, blast.with_seed(7)))
        .frames(1)
        .find::<With<Chunk>>();
    new.retain(|chunk| !old.contains(chunk));
    new.sort_by_key(|&chunk| app.get::<Chunk>(chunk).index);
    new
}

fn space(space: BlastSpace) -> BlastSettings {
    BlastSettings::default().with_space(space)
}

fn landings(app: &mut App) -> Vec<ChunkLanded> {
    app.world_mut().resource_mut::<Messages<ChunkLanded>>().drain().collect()
}

fn position(app: &App, entity: Entity) -> Vec3 {
    app.get::<Transform>(entity).translation
}
