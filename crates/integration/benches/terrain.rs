//! Chunks among tiles, against free flight and against avian's bodies: `cargo bench -p rubble_integration`.
//!
//! It is here and not in `rubble_bench`, since avian changes the features of Bevy's maths for every other row.

use std::time::Instant;

use avian2d::prelude::*;
use bevy::prelude::*;
use bevy_goblyn_blast::prelude::*;
use rubble_testkit::*;

const TILE: f32 = 32.;
const CELLS: IVec2 = IVec2::new(400, 224);
/// Steps after the launch. Chunks have spread by the first, and are still bouncing at the last.
const TIMED: std::ops::Range<u32> = 30..90;

/// Runs of tiles, each a first cell and a size: a room's walls, and a ledge in every 12 by 8 cells.
fn level() -> impl Iterator<Item = (IVec2, IVec2)> {
    let walls = [
        (IVec2::ZERO, CELLS.with_y(1)),
        (IVec2::Y * (CELLS.y - 1), CELLS.with_y(1)),
        (IVec2::ZERO, CELLS.with_x(1)),
        (IVec2::X * (CELLS.x - 1), CELLS.with_x(1)),
    ];
    let ledge = |index: i32| {
        (IVec2::new(index % 32 * 12 + index / 32 % 2 * 6 + 4, index / 32 * 8 + 8), IVec2::new(5, 1))
    };
    walls.into_iter().chain((0..32 * 27).map(ledge))
}

/// An app on one thread, in which `chunks` have been thrown from a thousand places.
fn battle<M>(chunks: u32, plugins: impl bevy::app::Plugins<M>) -> App {
    let mut app = app_with((GoblynBlastPlugin::default(), plugins));
    let settings = BlastSettings::default().with_space(BlastSpace::SideView).with_floor(-1e6);
    app.insert_resource(settings.with_max_chunks(chunks)).set_frame(1. / 60.);
    app.insert_resource(Time::<Fixed>::from_hz(60.));
    let debris = Blastable::new(chunks / 1000).with_chunk_radius(4.).with_bounce(0.6, 0.9);
    for index in 0..1000 {
        let at = (IVec2::new(index % 40 * 9 + 20, index / 40 * 8 + 12).as_vec2() * TILE).extend(0.);
        let blast = Blast::new(at, 0.).with_speed(0.).with_seed(1);
        app.trigger(ThrowChunks::new(at, debris.clone().with_outward_speed(200.0..=900.0), blast));
    }
    app
}

/// The mean nanoseconds of a frame, for each chunk that is moving in it.
fn measure(mut app: App) -> f64 {
    app.frames(TIMED.start);
    let mut nanos = 0;
    let mut moving = 0;
    for _ in TIMED {
        moving += app.count::<(With<Chunk>, Without<Resting>)>();
        let start = Instant::now();
        app.update();
        nanos += start.elapsed().as_nanos();
    }
    nanos as f64 / moving as f64
}

fn among_tiles() -> App {
    let mut tiles = TileTerrain::new(Vec2::ZERO, TILE);
    for (first, size) in level() {
        for i in 0..size.element_product() {
            tiles.set(first + IVec2::new(i % size.x, i / size.x), TerrainTile::Solid);
        }
    }
    let mut app = battle(100_000, ());
    app.insert_resource(tiles);
    app
}

/// Bodies that hit the level but not each other, as chunks do.
fn as_bodies() -> App {
    let physics = PhysicsPlugins::default().with_length_unit(TILE);
    let mut app = battle(10_000, (TransformPlugin, physics, rubble_integration::physics::plugin));
    app.insert_resource(Gravity(Vec2::NEG_Y * 1800.)).add_observer(
        |add: On<Add, Chunk>, mut commands: Commands| {
            commands.entity(add.entity).insert(CollisionLayers::new(2, 1));
        },
    );
    for (first, size) in level() {
        let size = size.as_vec2() * TILE;
        let corner = first.as_vec2() * TILE;
        let pose = Transform::from_translation((corner + size / 2.).extend(0.));
        app.spawn((
            RigidBody::Static,
            Collider::rectangle(size.x, size.y),
            Restitution::new(0.6),
            pose,
        ));
    }
    app
}

fn main() {
    bevy::tasks::ComputeTaskPool::get_or_init(|| {
        bevy::tasks::TaskPoolBuilder::new().num_threads(1).build()
    });
    let rounds = [(); 5]
        .map(|()| [measure(among_tiles()), measure(battle(100_000, ())), measure(as_bodies())]);
    let [tiles, free, bodies] = [0, 1, 2].map(|case| {
        let mut samples = rounds.map(|round| round[case]);
        samples.sort_by(f64::total_cmp);
        samples[2]
    });
    println!(
        "| terrain | ns a thing | against | ns a thing | ratio | target |\n|---|--:|---|--:|--:|---|"
    );
    println!(
        "| chunks among tiles | {tiles:.2} | free flight | {free:.2} | {:.3} | at most 6 |",
        tiles / free
    );
    println!(
        "| chunks among tiles | {tiles:.2} | 10,000 avian bodies | {bodies:.2} | {:.3} | at most 0.05 |",
        tiles / bodies
    );
}
