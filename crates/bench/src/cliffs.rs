//! Cases in which a small change to a world could cost far more than it should.

use bevy::prelude::*;
use bevy_goblyn_blast::prelude::*;
use bevy_rockfield::prelude::*;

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
    (-9..4009).for_each(|x| tiles.set(IVec2::new(x, -1), TerrainTile::Solid));
    let mut app = app_on(BlastSpace::SideView, tiles);
    for x in 0..4000 {
        let chunks = Blastable::new(THINGS / 4000).with_chunk_radius(3.);
        app.world_mut().trigger(ThrowChunks::at(Vec3::new(16. * x as f32, 4., 0.), chunks));
    }
    (0..20).for_each(|_| step(&mut app));
    move || {
        time(2 * THINGS, || {
            for tile in [TerrainTile::Solid, TerrainTile::Empty] {
                columns.iter().for_each(|&x| {
                    app.world_mut().resource_mut::<TileTerrain>().set(IVec2::new(x, 0), tile)
                });
                step(&mut app);
            }
        })
    }
}

/// A step of resting chunks, with something `more` in the world.
fn among_resting(more: impl Bundle, prepare: impl FnOnce(&mut App)) -> impl FnMut() -> f64 {
    let mut app = blast_app();
    prepare(&mut app);
    blast_crowd(app.world_mut(), THINGS, None);
    step(&mut app);
    slam(app.world_mut());
    app.world_mut().spawn((more, Transform::from_xyz(1e5, 0., 0.)));
    (0..40).for_each(|_| step(&mut app));
    move || time(8 * THINGS, || (0..8).for_each(|_| step(&mut app)))
}

/// The same, with a box that moves or does not.
fn beside_a_box(speed: f32) -> impl FnMut() -> f64 {
    among_resting(TerrainBox::new(Vec3::splat(50.)), move |app| {
        let lift =
            move |mut pose: Single<&mut Transform, With<TerrainBox>>| pose.translation.y += speed;
        app.add_systems(Step, lift.before(BlastSystems));
    })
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
    (0..20).for_each(|_| step(&mut app));
    time(THINGS * 30, || (0..30).for_each(|_| step(&mut app)))
}

/// A run of a system that makes so many short casts, for each of `things`.
fn casts(count: u32, things: u32) -> impl FnMut() -> f64 {
    let mut app = rock_app();
    let view = RockfieldView::Rect(Rect::from_center_size(Vec2::ZERO, VIEW));
    app.world_mut().spawn((Rockfield::new(THINGS).with_radius(0.5..=2.0).with_seed(1), view));
    (0..60).for_each(|_| step(&mut app));
    let cast = app.register_system(move |rocks: RockQuery| {
        let starts = (0..count).map(|index| spread(index).translation);
        starts.filter_map(|from| rocks.cast(from, from + Vec3::new(12., 9., 0.), 1.)).count()
    });
    move || time(things, || _ = std::hint::black_box(app.world_mut().run_system(cast)))
}

/// A whole step of a 3D camera's 2,600 rocks: in a thin belt, or all round it.
fn ranged(is_belt: bool) -> impl FnMut() -> f64 {
    let shape =
        ZoneShape::Ring { center: Vec3::ZERO, inner: 400., outer: 500., thickness: Some(20.) };
    let field = match is_belt {
        true => Rockfield::from_density(4.6e-4).with_zones([Zone::new(shape)]).with_elsewhere(0.),
        false => Rockfield::from_density(3.6e-7),
    };
    let mut app = rock_app();
    app.world_mut().spawn((Camera3d::default(), Transform::from_xyz(450., 0., 0.)));
    app.world_mut().spawn(
        field.with_radius(1.0..=2.0).with_any_direction(0.0..=5.0).with_range(1200.).with_seed(1),
    );
    (0..60).for_each(|_| step(&mut app));
    move || time(8 * count::<Rock>(&mut app), || (0..8).for_each(|_| step(&mut app)))
}

fn field_step(field: Rockfield, view: Vec2, orbit: Option<Orbit>) -> impl FnMut() -> f64 {
    let mut app = rock_app();
    let mut field = app
        .world_mut()
        .spawn((field.with_seed(1), RockfieldView::Rect(Rect::from_center_size(Vec2::ZERO, view))));
    orbit.into_iter().for_each(|orbit| _ = field.insert(orbit));
    (0..60).for_each(|_| step(&mut app));
    move || time(8 * count::<Rock>(&mut app), || (0..8).for_each(|_| step(&mut app)))
}

fn small_zones(zones: u32) -> impl FnMut() -> f64 {
    let zones = (0..zones).map(|index| Zone::disc(spread(index).translation, 60.).with_share(0.));
    field_step(Rockfield::new(THINGS).with_zones(zones), VIEW, None)
}

fn belt(width: f32) -> impl FnMut() -> f64 {
    let belt = Rockfield::from_density(2e-4)
        .with_zones([Zone::ring(Vec3::ZERO, 850., 2000.)])
        .with_elsewhere(0.);
    field_step(belt.with_persistent(true), Vec2::splat(width), None)
}

/// The frame in which a victim breaks into shards. It was spawned a second before.
fn shards(pictures: usize, side: u32, are_new: bool) -> impl FnMut() -> f64 {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, GoblynBlastPlugin::default()))
        .init_resource::<Assets<Image>>();
    let paint = move |app: &mut App| {
        let mut image = Image { data: Some(vec![255; 4 * (side * side) as usize]), ..default() };
        (image.texture_descriptor.size.width, image.texture_descriptor.size.height) = (side, side);
        app.world_mut().resource_mut::<Assets<Image>>().add(image)
    };
    let mut images: Vec<_> = (0..pictures).map(|_| paint(&mut app)).collect();
    let victim = Blastable::from_grid(ChunkGrid::new(4, 4, Vec2::splat(side as f32)))
        .with_look(Look::default().with_shards(true));
    move || {
        let breaks = images.iter_mut().map(|image| {
            if are_new {
                *image = paint(&mut app);
            }
            app.world_mut().trigger(ClearChunks);
            app.world_mut().spawn((Sprite::from(image.clone()), victim.clone()));
            app.update();
            std::thread::sleep(FRAME * 60 * u32::from(are_new));
            app.world_mut().trigger(gentle_blast());
            time(1, || app.update())
        });
        breaks.sum::<f64>() / pictures as f64
    }
}

/// A step of chunks in a closed tunnel 96 units high, seen from above.
fn tunnel(radius: f32, speed: f32) -> f64 {
    let mut tiles = TileTerrain::new(Vec2::ZERO, 32.);
    for (x, y) in (-60..=60).flat_map(|x: i32| (-1..=3).map(move |y| (x, y))) {
        if x.abs() == 60 || !(0..3).contains(&y) {
            tiles.set(IVec2::new(x, y), TerrainTile::Solid);
        }
    }
    let (mut app, at) = (app_on(BlastSpace::Weightless2d, tiles), Vec3::Y * 48.);
    let chunks = Blastable::new(100).with_chunk_radius(radius).with_bounce(0.95, 1.);
    app.world_mut().trigger(ThrowChunks::new(
        at,
        chunks,
        Blast::new(at, 0.).with_speed(speed).with_seed(1),
    ));
    step(&mut app);
    time(100 * 30, || (0..30).for_each(|_| step(&mut app)))
}

fn many_blasts(count: u32) -> f64 {
    let mut app = victims(count, Blastable::new(1));
    (0..BlastState::MAX_WAITING).for_each(|index| {
        app.world_mut().trigger(gentle_blast().with_source(spread(index * 7).translation))
    });
    time(BlastState::MAX_WAITING, || step(&mut app))
}

pub fn measure() {
    use_threads(1);
    report(
        ROUNDS,
        &mut [
            ("a magnet among resting chunks", &mut among_resting(ChunkMagnet::new(100.), |_| {})),
            ("resting chunks alone", &mut among_resting((), |_| {})),
            ("a moving box beside resting chunks", &mut beside_a_box(1.)),
            ("a still box beside resting chunks", &mut beside_a_box(0.)),
            ("chunks among 10,000 boxes", &mut || among_ledges(true)),
            ("chunks among tiles", &mut || among_ledges(false)),
            (
                "rocks that orbit",
                &mut field_step(Rockfield::new(THINGS), VIEW, Some(Orbit::new(Vec3::ZERO, 0.02))),
            ),
            ("rocks that do not", &mut field_step(Rockfield::new(THINGS), VIEW, None)),
            ("a RockQuery's index, for each rock", &mut casts(1, THINGS)),
            ("a short cast", &mut casts(THINGS, THINGS)),
            ("a thin 3D belt", &mut ranged(true)),
            ("as many 3D rocks all round", &mut ranged(false)),
            ("one tile edit", &mut edits(&[-5])),
            ("two tile edits far apart", &mut edits(&[-5, 4005])),
            ("two small zones", &mut small_zones(2)),
            ("200 small zones", &mut small_zones(200)),
            ("a belt", &mut belt(4200.)),
            ("a belt in a view 20 times as wide", &mut belt(84_000.)),
            ("shards of 90 pictures in turn", &mut shards(90, 300, false)),
            ("shards of 105 pictures in turn", &mut shards(105, 300, false)),
            ("a first cut of 1,000 pixels", &mut shards(1, 1000, true)),
            ("a first cut of 100 pixels", &mut shards(1, 100, true)),
            ("chunks that fit a tunnel", &mut || tunnel(40., 600.)),
            ("chunks too large for a tunnel", &mut || tunnel(160., 600.)),
            ("chunks at 1e9 units/s", &mut || tunnel(4., 1e9)),
            ("250,000 blasts on one victim", &mut || many_blasts(1)),
            ("250,000 blasts on 10,000 victims", &mut || many_blasts(10_000)),
        ],
    );
}
