//! Awkward worlds of chunks and blasts, each against an easy twin.

use bevy::prelude::*;
use bevy_goblyn_blast::prelude::*;

use crate::{THINGS, report, scenes::*, time};

const ROUNDS: usize = 5;

fn app_on(space: BlastSpace, tiles: TileTerrain) -> App {
    let mut app = blast_app();
    app.insert_resource(BlastSettings::default().with_space(space).with_max_chunks(THINGS))
        .insert_resource(tiles);
    app
}

/// A step with edits high above a long floor of resting chunks.
fn edits(columns: &'static [i32]) -> impl FnMut() -> f64 {
    let mut tiles = TileTerrain::new(Vec2::ZERO, 16.);
    for x in -9..4009 {
        tiles.set(IVec2::new(x, -1), TerrainTile::Solid);
    }
    let mut app = app_on(BlastSpace::SideView, tiles);
    for x in 0..4000 {
        let chunks = Blastable::new(THINGS / 4000).with_chunk_radius(3.);
        app.world_mut().trigger(ThrowChunks::at(Vec3::new(16. * x as f32, 4., 0.), chunks));
    }
    steps(&mut app, 20);
    move || {
        time(2 * THINGS, || {
            for tile in [TerrainTile::Solid, TerrainTile::Empty] {
                for &x in columns.iter() {
                    app.world_mut().resource_mut::<TileTerrain>().set(IVec2::new(x, 0), tile);
                }
                step(&mut app);
            }
        })
    }
}

/// A step of resting chunks like `chunk`, among whatever `prepare` adds.
fn among_resting(
    count: u32,
    chunk: Blastable,
    prepare: impl FnOnce(&mut App),
) -> impl FnMut() -> f64 {
    let mut app = victims(count / 100, chunk.with_chunks(100));
    app.world_mut().trigger(gentle_blast());
    step(&mut app);
    slam(app.world_mut());
    prepare(&mut app);
    steps(&mut app, 80);
    move || time(8 * count, || steps(&mut app, 8))
}

/// Magnets just past some `corners` of the chunks.
fn magnets(corners: &'static [f32]) -> impl FnMut() -> f64 {
    among_resting(THINGS, default(), move |app| {
        for corner in corners {
            let position = (VIEW * 0.4 * corner).extend(0.);
            app.world_mut().spawn((ChunkMagnet::new(100.), Transform::from_translation(position)));
        }
    })
}

fn beside_a_lift() -> impl FnMut() -> f64 {
    among_resting(THINGS, default(), |app| {
        let lift = |mut pose: Single<&mut Transform, With<TerrainBox>>| pose.translation.y += 1.;
        app.add_systems(Step, lift.before(BlastSystems));
        app.world_mut()
            .spawn((TerrainBox::new(Vec3::splat(50.)), Transform::from_xyz(1e5, 0., 0.)));
    })
}

/// The first second of 100 chunks that start inside so many boxes.
fn inside_boxes(boxes: u32) -> f64 {
    let mut app = blast_app();
    app.insert_resource(
        BlastSettings::default().with_space(BlastSpace::SideView).with_floor(-500.),
    );
    for index in 0..boxes {
        let pose = Transform::from_translation(spread(index).translation / 100.);
        app.world_mut().spawn((TerrainBox::new(Vec3::splat(200.)), pose));
    }
    step(&mut app);
    let chunks = Blastable::new(100).with_chunk_radius(4.).with_outward_speed(0.0..=200.0);
    app.world_mut().trigger(ThrowChunks::at(Vec3::ZERO, chunks));
    time(100, || steps(&mut app, 60))
}

/// A step in which twelve chunks are thrown among 100,000 that rest.
fn trickle(budget: u32) -> impl FnMut() -> f64 {
    among_resting(THINGS, default(), move |app| {
        let throw = |mut commands: Commands| {
            commands.trigger(ThrowChunks::at(Vec3::ZERO, Blastable::new(12)))
        };
        app.add_systems(Step, throw.before(BlastSystems));
        app.world_mut().resource_mut::<BlastSettings>().max_chunks = budget;
    })
}

/// Small blasts among tough victims, and perhaps one more, whose mask spares them all.
fn small_blasts(count: u32, odd_one: Option<Blast>) -> impl FnMut() -> f64 {
    let mut app = victims(THINGS, Blastable::new(1).with_tough(true).with_groups(1));
    move || {
        time(THINGS, || {
            let small = (0..count).map(|index| Blast::new(spread(index * 97).translation, 10.));
            for blast in small.chain(odd_one.clone().map(|blast| blast.with_mask(2))) {
                app.world_mut().trigger(blast);
            }
            step(&mut app);
        })
    }
}

fn throws(from_one_point: bool) -> f64 {
    let mut app = blast_app();
    time(1000, || {
        for index in 0..1000 {
            let at = if from_one_point { Vec3::ZERO } else { spread(index).translation };
            let blast = gentle_blast().with_speed(spread(index).translation.x.abs());
            app.world_mut().trigger(ThrowChunks::new(at, Blastable::new(1), blast));
        }
        step(&mut app);
    })
}

fn kill(share_a_parent: bool) -> f64 {
    let mut app = victims(THINGS, Blastable::new(1));
    if share_a_parent {
        let victims = all::<Blastable>(&mut app);
        app.world_mut().spawn(Transform::default()).add_children(&victims);
    }
    app.world_mut().trigger(gentle_blast());
    time(THINGS, || step(&mut app))
}

/// A step of chunks that bounce among 10,000 ledges, as boxes or as tiles.
fn among_ledges(are_boxes: bool) -> f64 {
    let mut tiles = TileTerrain::new(Vec2::ZERO, 32.);
    let corners = || {
        (0..10_000).map(|index| IVec2::new(index % 100 * 8 + index / 100 % 2 * 4, index / 100 * 6))
    };
    for cell in corners()
        .flat_map(|corner| (0..4).map(move |x| corner + IVec2::X * x))
        .filter(|_| !are_boxes)
    {
        tiles.set(cell, TerrainTile::Solid);
    }
    let mut app = app_on(BlastSpace::SideView, tiles);
    for corner in corners().map(|corner| corner.as_vec2().extend(0.) * 32.) {
        let size = Vec3::new(128., 32., 0.);
        if are_boxes {
            app.world_mut()
                .spawn((TerrainBox::new(size), Transform::from_translation(corner + size / 2.)));
        }
        let chunks = Blastable::new(THINGS / 10_000)
            .with_chunk_radius(4.)
            .with_bounce(0.8, 0.9)
            .with_outward_speed(200.0..=900.0);
        app.world_mut().trigger(ThrowChunks::at(corner + Vec3::Y * 120., chunks));
    }
    steps(&mut app, 20);
    time(THINGS * 30, || steps(&mut app, 30))
}

/// A step of chunks in a closed tunnel 96 units high, seen from above.
fn tunnel(radius: f32) -> f64 {
    let mut tiles = TileTerrain::new(Vec2::ZERO, 32.);
    for (x, y) in (-60..=60).flat_map(|x: i32| (-1..=3).map(move |y| (x, y))) {
        if x.abs() == 60 || !(0..3).contains(&y) {
            tiles.set(IVec2::new(x, y), TerrainTile::Solid);
        }
    }
    let mut app = app_on(BlastSpace::Weightless2d, tiles);
    let at = Vec3::Y * 48.;
    let chunks = Blastable::new(100).with_chunk_radius(radius).with_bounce(0.95, 1.);
    app.world_mut().trigger(ThrowChunks::new(at, chunks, Blast::new(at, 0.).with_seed(1)));
    step(&mut app);
    time(100 * 30, || steps(&mut app, 30))
}

fn many_blasts(count: u32) -> f64 {
    let mut app = victims(count, Blastable::new(1));
    for index in 0..BlastState::MAX_WAITING {
        app.world_mut().trigger(gentle_blast().with_source(spread(index * 7).translation));
    }
    time(BlastState::MAX_WAITING, || step(&mut app))
}

/// A step of an emitter whose chunks leave trails, which are nested `depth` deep. Any depth fills the budget.
fn trails(depth: u32) -> impl FnMut() -> f64 {
    const BUDGET: u32 = 10_000;
    let spark = Blastable::new(1).with_lifetime(2.).with_outward_speed(100.0..=200.0);
    let mut throws = spark.clone();
    for _ in 0..depth {
        throws = spark.clone().with_emitter(ChunkEmitter::new(EmitWhen::Every(0.01), throws));
    }
    let mut app = blast_app();
    app.insert_resource(slow_fall(BUDGET).with_space(BlastSpace::Weightless2d));
    app.world_mut().spawn(ChunkEmitter::new(EmitWhen::Every(0.04), throws));
    steps(&mut app, 150);
    move || time(8 * BUDGET, || steps(&mut app, 8))
}

pub fn measure() {
    use_threads(1);
    let dust = ChunkEmitter::new(EmitWhen::Lands, Blastable::new(1).with_lifetime(0.1));
    report(
        ROUNDS,
        &mut [
            ("one magnet", &mut magnets(&[1.])),
            ("two magnets in opposite corners", &mut magnets(&[1., -1.])),
            ("resting chunks", &mut among_resting(10_000, default(), |_| {})),
            (
                "resting chunks with a Lands emitter",
                &mut among_resting(10_000, Blastable::default().with_emitter(dust), |_| {}),
            ),
            ("chunks inside 30", &mut || inside_boxes(30)),
            ("chunks inside 300 overlapping boxes", &mut || inside_boxes(300)),
            ("a moving box beside resting chunks", &mut beside_a_lift()),
            ("chunks among 10,000 boxes", &mut || among_ledges(true)),
            ("chunks among tiles", &mut || among_ledges(false)),
            ("one tile edit", &mut edits(&[-5])),
            ("two tile edits far apart", &mut edits(&[-5, 4005])),
            ("chunks that fit a tunnel", &mut || tunnel(40.)),
            ("chunks too large for a tunnel", &mut || tunnel(160.)),
            ("a full budget of 100,000", &mut trickle(THINGS)),
            ("as many, with room", &mut trickle(2 * THINGS)),
            ("one trail", &mut trails(1)),
            ("trails nested three deep", &mut trails(3)),
            ("one blast", &mut small_blasts(1, None)),
            ("1,000 blasts", &mut small_blasts(1000, None)),
            (
                "1,000 blasts and a huge one",
                &mut small_blasts(1000, Some(Blast::new(Vec3::ZERO, 1e5))),
            ),
            ("250,000 blasts on one victim", &mut || many_blasts(1)),
            ("250,000 blasts on 10,000 victims", &mut || many_blasts(10_000)),
            ("1,000 throws from one point", &mut || throws(true)),
            ("1,000 throws apart", &mut || throws(false)),
            ("victims with one parent", &mut || kill(true)),
            ("victims with none", &mut || kill(false)),
        ],
    );
}
