//! Saved games from each release. Every later release must pass these with the fixtures as they are.
//!
//! The tests say what a loaded game means: what is in it, and what happens next.

use std::collections::HashSet;

use super::{levels, saved_games::load_images, *};

fn loaded(mut app: App, fixture: &str) -> App {
    levels::saver().load(app.world_mut(), fixture).unwrap();
    app
}

/// Each number in `fixture` that directly follows `name:`, in order of size.
fn numbers(fixture: &str, name: &str) -> Vec<f32> {
    let mut numbers: Vec<f32> = Vec::new();
    for after in fixture.split(&format!("{name}:")).skip(1) {
        let number = after.split([',', ')']).next().unwrap();
        numbers.extend(number.trim().parse::<f32>());
    }
    numbers.sort_by(f32::total_cmp);
    numbers
}

/// Asserts that `app` has each component of `fixture` that a game can name, and its rocks' and chunks' numbers.
fn assert_whole(app: &mut App, fixture: &str) {
    fn assert_count<C: Component + TypePath>(app: &mut App, fixture: &str) {
        let saved = fixture.matches(&format!("\"{}\":", C::type_path())).count();
        assert_eq!(app.count::<With<C>>(), saved, "{}", C::type_path());
    }
    assert_count::<Rockfield>(app, fixture);
    assert_count::<Rock>(app, fixture);
    assert_count::<Drift>(app, fixture);
    assert_count::<RockId>(app, fixture);
    assert_count::<RememberedRock>(app, fixture);
    assert_count::<Blastable>(app, fixture);
    assert_count::<Chunk>(app, fixture);
    assert_count::<ChunkTraits>(app, fixture);
    assert_count::<ChunkShape>(app, fixture);
    assert_count::<Flight>(app, fixture);
    assert_count::<Resting>(app, fixture);
    assert_count::<TerrainPath>(app, fixture);
    assert_count::<TerrainBox>(app, fixture);
    assert_count::<ChunkEmitter>(app, fixture);
    assert_count::<ChunkMagnet>(app, fixture);

    let mut variants: Vec<_> = app.placed::<Rock>().iter().map(|it| it.1.variant as f32).collect();
    variants.sort_by(f32::total_cmp);
    assert_eq!(variants, numbers(fixture, "variant"));
    let mut indices: Vec<_> = app.placed::<Chunk>().iter().map(|it| it.1.index as f32).collect();
    indices.sort_by(f32::total_cmp);
    assert_eq!(indices, numbers(fixture, "index"));
}

/// Plays `frames`, and asserts where the chunks that were loaded are on average, and how many are left.
/// The figures are those of the release that wrote the fixture, or of e540195 for older ones.
#[track_caller]
fn assert_goes_on(app: &mut App, frames: u32, left: usize, middle: [f32; 3]) {
    let mut chunks = app.find::<With<Chunk>>();
    app.frames(frames);
    chunks.retain(|&chunk| app.exists(chunk));
    let sum: Vec3 = chunks.iter().map(|&chunk| app.get::<Transform>(chunk).translation).sum();
    assert_eq!(chunks.len(), left);
    assert_near(sum / left as f32, middle, 0.01);
}

#[test]
fn a_world_of_format_1_opens_whole() {
    let fixture = include_str!("../fixtures/world.scn.ron");
    let mut app = loaded(app_with(scene::plugin), fixture);
    assert_whole(&mut app, fixture);
    let shattered = app.record::<Shattered>();
    let ship = app.find::<With<scene::Ship>>()[0];
    app.spawn((Blastable::new(1), Transform::from_xyz(-77., -290., 0.)));
    let rocks = app.count::<With<Rock>>();

    app.update();
    assert!(shattered().iter().any(|event| event.blast.owner == Some(ship)), "a waiting blast");
    assert!(app.count::<With<Rock>>() > rocks / 2);
    scene::play(&mut app, 62..120);
    scene::assert_no_faults();
}

#[test]
fn worlds_of_format_2_open_whole() {
    for fixture in
        [include_str!("../fixtures/v2/tiles.scn.ron"), include_str!("../fixtures/v2/hills.scn.ron")]
    {
        let mut app = loaded(app_with(scene::plugin), fixture);
        assert_whole(&mut app, fixture);
        let world = app.world();
        assert!(
            world.contains_resource::<TileTerrain>() != world.contains_resource::<HeightTerrain>()
        );

        let ids = |app: &mut App| -> HashSet<_> {
            let remembered = app.find::<(With<RockId>, With<RememberedRock>)>().into_iter();
            remembered.map(|rock| app.get::<RockId>(rock)).collect()
        };
        let destroyed = |app: &mut App| -> HashSet<_> {
            let fields = app.find::<With<Rockfield>>().into_iter();
            fields.flat_map(|field| app.get::<RockfieldState>(field).destroyed()).collect()
        };
        let remembered = ids(&mut app);
        let gone = destroyed(&mut app);
        assert!(!remembered.is_empty() && !gone.is_empty());
        scene::play(&mut app, 62..120);
        let now_gone = destroyed(&mut app);
        assert!(gone.is_subset(&now_gone) && remembered.is_subset(&(&ids(&mut app) | &now_gone)));
        assert!(app.placed::<RockId>().iter().all(|(_, id)| !gone.contains(id)));
        scene::assert_no_faults();
    }
}

fn assert_riders_ride(fixture: &str, left: usize, middle: [f32; 3]) {
    let mut app = loaded(levels::game(), fixture);
    assert_whole(&mut app, fixture);
    let riders = app.find::<(With<Resting>, With<ChunkShape>)>();
    let heights = |app: &App| -> Vec<_> {
        riders.iter().map(|&rider| app.get::<Transform>(rider).translation.y).collect()
    };
    let before = heights(&app);

    assert_goes_on(&mut app, 30, left, middle);
    assert!(riders.len() == 5 && app.count::<(With<ChunkShape>, With<Piece>)>() == 5);
    assert!(heights(&app).iter().zip(before).all(|(&now, before)| now > before + 18.));
    assert!(app.count::<(With<Flight>, With<Piece>)>() > 1 && app.count::<With<RockId>>() > 0);
}

#[test]
fn a_lift_of_format_3_opens_whole() {
    assert_riders_ride(include_str!("../fixtures/v3/lift.save.ron"), 8, [29.987, 85.849, 0.]);
}

#[cfg(feature = "pbr")]
#[test]
fn a_lift_of_format_3_with_meshes_opens_whole() {
    assert_riders_ride(
        include_str!("../fixtures/v3/lift_3d.save.ron"),
        8,
        [-1.75, 109.319, 28.066],
    );
}

/// Coins on their way to a magnet, a rocket with a trail, meteors with tails, shards, letters, stones that lie and
/// fly over a floor, and a `Shatter` that waits.
#[test]
fn loot_of_format_3_opens_whole() {
    const COIN: u32 = 1;
    const STONE: u32 = 2;
    const TRAIL: u32 = 3;
    const STAR: u32 = 4;
    const TAIL: u32 = 5;
    const WAITING: u32 = 6;

    let fixture = include_str!("../fixtures/v3/loot.save.ron");
    let mut app = levels::game();
    let _art = load_images(&mut app, ["art/ship.png"]);
    let mut app = loaded(app, fixture);
    assert_whole(&mut app, fixture);
    let collected = app.record::<ChunkCollected>();
    let of_kind = |app: &mut App, kind| -> Vec<Vec3> {
        app.placed::<Chunk>().iter().filter(|it| it.1.kind == kind).map(|it| it.0).collect()
    };
    let puffs = of_kind(&mut app, TRAIL).len();
    let tails = of_kind(&mut app, TAIL).len();
    let rocks: HashSet<_> = app.placed::<RockId>().iter().map(|it| it.1).collect();

    assert_goes_on(&mut app, 60, 45, [-36.865, -34.759, 0.]);
    assert_eq!(collected().iter().map(|it| it.kind).collect::<Vec<_>>(), [COIN; 5]);
    // That release's stones lay with their middles on the floor, and those that it threw still do.
    let stones = of_kind(&mut app, STONE);
    assert!(stones.len() == 6 && stones.iter().all(|at| at.y == -100.), "{stones:?}");
    assert!(of_kind(&mut app, TRAIL).len() > puffs && of_kind(&mut app, TAIL).len() > tails);
    assert_eq!([STAR, WAITING].map(|kind| of_kind(&mut app, kind).len()), [7, 4]);
    assert_eq!(app.count::<(With<Chunk>, Without<Sprite>)>(), 0);
    let stayed = app.placed::<RockId>().iter().filter(|it| rocks.contains(&it.1)).count();
    assert_eq!((stayed, app.count::<With<RockId>>()), (6, 6));
    assert_quiet();
}

/// The load has cut the art again, and each piece's meshes must fill the outline that was saved.
#[cfg(feature = "pbr")]
fn assert_meshes_fill_outlines(app: &mut App) {
    for piece in app.find::<With<ChunkShape>>() {
        let mut drawn = Vec::new();
        for follower in app.find::<With<DrawnFor>>() {
            if app.get::<DrawnFor>(follower).0 == piece {
                let meshes = app.world().resource::<Assets<Mesh>>();
                let mesh = meshes.get(app.get::<Mesh3d>(follower)).unwrap();
                drawn.extend(cutting_3d::triangles(mesh, app.get(follower)).concat());
            }
        }
        let pose = app.get::<Transform>(piece);
        for &corner in app.get::<ChunkShape>(piece).points() {
            assert!(drawn.iter().any(|point| point.distance(pose * corner) < 1e-3));
        }
    }
}

/// The pieces of a skinned model that was bent as it broke, in mid-flight, and a field round a 3D camera.
#[cfg(feature = "pbr")]
#[test]
fn pieces_of_a_posed_model_of_format_3_open_whole() {
    let fixture = include_str!("../fixtures/v3/posed.save.ron");
    let mut app = levels::game();
    app.spawn((Name::new("eye"), Camera3d::default()));
    let _art = cutting_3d::column_as_a_file(&mut app);
    let mut app = loaded(app, fixture);
    assert_whole(&mut app, fixture);
    let target = |app: &mut App| {
        let field = app.find::<With<Rockfield>>()[0];
        app.get::<RockfieldState>(field).target()
    };
    let rocks = target(&mut app);

    assert_goes_on(&mut app, 120, 6, [-0.196, -2.69, -0.091]);
    assert_eq!((app.count::<With<Resting>>(), target(&mut app)), (6, rocks));
    assert_meshes_fill_outlines(&mut app);
    assert_quiet();
}

fn shares(app: &mut App) -> Vec<f32> {
    app.placed::<Remainder>().iter().map(|(_, remainder)| remainder.share()).collect()
}

fn pieces_of_kind(app: &mut App, kind: u32) -> Vec<Entity> {
    let pieces = app.find::<With<ChunkShape>>().into_iter();
    pieces.filter(|&piece| app.get::<Chunk>(piece).kind == kind).collect()
}

/// A wall that has lost 2 of 12 pieces and has a torch, sliced halves, a scene that has lost its lid, a field of
/// particles, and a blast that waits.
#[test]
fn a_chipped_wall_halves_and_a_changed_scene_of_format_4_open_whole() {
    const HALF: u32 = 5;

    let fixture = include_str!("../fixtures/v4/wall.save.ron");
    let mut app = loaded(saved_scenes::game(), fixture);
    assert_eq!(shares(&mut app), [10. / 12.]);
    assert_eq!(app.world().resource::<BlastSettings>().max_particles, 1234);
    assert!(app.placed::<ChunkEmitter>()[0].1.follow);
    let field = app.find::<With<Rockfield>>()[0];
    assert!(app.get::<Rockfield>(field).particles);
    let wall = app.find::<With<Remainder>>()[0];
    let settings = app.get::<Blastable>(wall);
    assert!(settings.hollow && settings.particles && settings.pattern == CutPattern::Splinters);
    assert_eq!(settings.extras[0].look(), Some(&Look::ring().with_facing(Facing::Surface)));
    let halves = pieces_of_kind(&mut app, HALF);

    // The blast waits for the scene, for as many frames as that takes. The pieces are at rest long after.
    assert_goes_on(&mut app, 120, 7, [838.294, -88.896, 0.]);
    saved_scenes::wait_for(&mut app, "chest");
    assert_eq!(saved_scenes::census(&mut app), [1, 0, 0, 2, 3]);
    assert_eq!(shares(&mut app), [8. / 12.]);
    assert_eq!(app.world().get::<Children>(wall).unwrap().len(), 1, "a child shows the holes");
    assert!(
        halves.len() == 2 && halves.iter().all(|&half| app.world().get::<Piece>(half).is_some())
    );
    let of_wall = app.count::<With<ChunkShape>>();
    app.trigger(Shatter::new(wall, default())).frames(1);
    assert_eq!(app.count::<With<ChunkShape>>(), of_wall + 8);
    assert_quiet();
}

/// A wall with a red inside that has lost 1 of 8 pieces, and in flight: halves, an `Impact` and hollow splinters.
#[cfg(feature = "pbr")]
#[test]
fn a_chipped_mesh_and_pieces_of_each_pattern_of_format_4_open_whole() {
    let fixture = include_str!("../fixtures/v4/wall_3d.save.ron");
    let mut app = loaded(cutting_3d::app(), fixture);
    assert_whole(&mut app, fixture);
    assert_eq!([5, 6, 7].map(|kind| pieces_of_kind(&mut app, kind).len()), [2, 4, 3]);
    assert_goes_on(&mut app, 120, 10, [18.450, 0.222, -0.238]);
    assert_meshes_fill_outlines(&mut app);

    let wall = app.find::<With<Remainder>>()[0];
    let [outside, all] = chips_3d::standing(&app, wall);
    assert_eq!(shares(&mut app), [7. / 8.]);
    assert!((cutting_3d::area(&outside) - 10.936).abs() < 0.01);
    let openings: Vec3 = all.iter().map(|&[a, b, c]| (b - a).cross(c - a)).sum();
    assert_near(openings, [0.; 3], 1e-3);
    let inside = app.world().get::<Children>(wall).unwrap()[0];
    let material = app.get::<MeshMaterial3d<StandardMaterial>>(inside);
    let material = app.world().resource::<Assets<StandardMaterial>>().get(&material).unwrap();
    assert_eq!(material.base_color, Color::srgb(1., 0., 0.));
    assert_quiet();
}
