//! Seeded scenes against hashes of what they have always given.
//!
//! A seed must replay the same game in every release. Change a hash only to correct a wrong
//! result, and say which in the commit. The tests are built with `libm`, so that the hashes do
//! not depend on the platform's trigonometry.

use bevy::{camera::RenderTargetInfo, ecs::system::SystemParam, sprite::Anchor};

use super::*;

const SPACES: [BlastSpace; 5] = [
    BlastSpace::TopDown,
    BlastSpace::SideView,
    BlastSpace::YUp,
    BlastSpace::Weightless2d,
    BlastSpace::Weightless3d,
];

/// FNV-1a. The standard library's hasher may change between Rust versions.
pub fn hash(words: impl IntoIterator<Item = u32>) -> u64 {
    let bytes = words.into_iter().flat_map(u32::to_le_bytes);
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}

/// The bits of each rock's and chunk's pose and velocity, in an order of their own.
fn motion(app: &mut App) -> Vec<u32> {
    let mut things = (app.world_mut())
        .query_filtered::<(&Transform, Option<&Drift>, Option<&Flight>), Or<(With<Rock>, With<Chunk>)>>();
    let row = |(pose, drift, flight): (&Transform, Option<&Drift>, Option<&Flight>)| {
        let velocity = drift.map(|drift| drift.velocity).or(flight.map(|flight| flight.velocity));
        let vectors = [pose.translation, pose.scale, velocity.unwrap_or_default()];
        let numbers = vectors.iter().flat_map(Vec3::to_array).chain(pose.rotation.to_array());
        numbers.map(f32::to_bits).collect::<Vec<_>>()
    };
    let mut rows: Vec<_> = things.iter(app.world()).map(row).collect();
    assert!(rows.len() > 50, "only {} rocks and chunks", rows.len());
    rows.sort();
    rows.concat()
}

fn presences(app: &mut App) -> Vec<u32> {
    let mut all: Vec<_> = app.placed::<RockPresence>().iter().map(|it| it.1.0.to_bits()).collect();
    all.sort();
    assert!(all.iter().any(|&bits| bits != 1_f32.to_bits()));
    all
}

fn camera() -> Camera {
    let mut camera = Camera::default();
    camera.computed.target_info =
        Some(RenderTargetInfo { physical_size: UVec2::splat(600), scale_factor: 1. });
    camera
}

fn the_scripted_game(space: BlastSpace) -> Vec<u32> {
    let mut app = app_with(scene::plugin);
    scene::populate(&mut app, space, 60);
    let stage = |stage: u32| {
        scene::play(&mut app, 25 * stage..25 * (stage + 1));
        motion(&mut app)
    };
    (0..8).flat_map(stage).collect()
}

/// The game's victims are rocks. These are not, so a correction to rocks leaves them alone.
fn a_crowd_of_victims(space: BlastSpace) -> Vec<u32> {
    let mut app = app_with(GoblynBlastPlugin::default());
    app.insert_resource(RubbleRng::new(4))
        .insert_resource(BlastSettings::default().with_space(space).with_floor(-60.));
    for index in 1..=30u8 {
        let victim = match index % 3 {
            0 => Blastable::new(4).with_bounce(0.5, 0.8).with_height(9.),
            1 => Blastable::from_grid(default()).with_lifetime(1.).with_shrink(0.5),
            _ => Blastable::new(3).with_jitter(40.).with_spin(20.0..=90.0),
        };
        let at = Vec3::from([7, 11, 13].map(|side| f32::from(index % side) * 20. - 50.));
        app.spawn((victim, Transform::from_translation(at), VictimVelocity(at / 4.)));
    }
    app.trigger(Blast::new(Vec3::ZERO, 400.)).trigger(Blast::new(Vec3::X * 70., 90.).with_seed(3));
    let stage = |_| motion(app.frames(25).trigger(Blast::default().with_rethrow(true)));
    (0..5).flat_map(stage).collect()
}

/// Launches, flight settings, terrain, zones, persistence, 3D cameras and direct motion.
fn every_other_feature(space: BlastSpace) -> Vec<u32> {
    let mut app = app_with((scene::plugin, DirectMotionPlugin));
    scene::populate(&mut app, space, 60);
    scene::add_effects_and_terrain(&mut app);
    scene::add_the_rest(&mut app);

    let eye = app.spawn((camera(), Camera3d::default()));
    let around = Rockfield::from_density(3e-7).with_range(400.).with_any_direction(0.0..=150.0);
    for settings in [around.clone().with_persistent(true), around] {
        app.spawn((settings, RockfieldView::Camera(eye)));
    }

    let stage = |stage: u32| {
        scene::act_on_the_rest(&mut app, stage);
        let mut pose = app.edit::<Transform>(eye);
        pose.rotate_y(0.7);
        pose.translation += Vec3::new(30., 10., -60.);
        scene::play(&mut app, 25 * stage..25 * (stage + 1));
        [motion(&mut app), presences(&mut app)].concat()
    };
    let words = (0..8).flat_map(stage).collect();
    assert!(app.count::<With<RememberedRock>>() > 0 && app.count::<With<TerrainPath>>() > 0);
    scene::assert_no_faults();
    words
}

/// Belts with nothing around them, under each kind of camera, in a fixed step. It has the order in which
/// the game hears of rocks, too.
fn belts_under_cameras(space: BlastSpace) -> Vec<u32> {
    let mut app = app_with(RockfieldPlugin::new(FixedUpdate));
    app.insert_resource(RubbleRng::new(5)).init_resource::<Heard>();
    app.add_observer(|add: On<Add, Rock>, rocks: Query<&Rock>, mut heard: ResMut<Heard>| {
        heard.0.extend(rocks.get(add.entity).map(|rock| rock.variant));
    });
    app.add_observer(|left: On<RockLeft>, rocks: Query<&Rock>, mut heard: ResMut<Heard>| {
        heard.0.extend(rocks.get(left.entity).map(|rock| !rock.variant));
    });
    let orthographic = Projection::Orthographic(OrthographicProjection::default_3d());
    let (eye, density) = match space {
        BlastSpace::YUp => (app.spawn((camera(), Camera3d::default())), 4e-6),
        BlastSpace::Weightless3d => {
            let tilted = Transform::from_rotation(Quat::from_rotation_x(-0.5));
            (app.spawn((camera(), Camera3d::default(), orthographic, tilted)), 4e-6)
        }
        _ => (app.spawn((camera(), Camera2d)), 1e-3),
    };
    let belt = Rockfield::from_density(density)
        .with_radius(4.0..=9.0)
        .with_zones([Zone::ring(Vec3::ZERO, 150., 400.).with_edge(60.)])
        .with_elsewhere(0.)
        .with_wind(Vec3::X * 20.)
        .with_parallax(if space == BlastSpace::SideView { 0.6 } else { 1. });
    let persistent = app.spawn(belt.clone().with_persistent(true).with_seed(3));
    let ordinary =
        app.spawn(belt.with_prewarm(space != BlastSpace::Weightless2d).with_refill(true));

    let stage = |stage: u32| {
        let mut pose = app.edit::<Transform>(eye);
        pose.translation += Vec3::new(40., -20., 0.);
        if space != BlastSpace::Weightless3d {
            pose.rotation = Quat::from_rotation_z(0.2 * stage as f32);
        }
        match stage {
            1 => app.edit::<RockfieldState>(persistent).set_clock(3600.),
            2 => _ = app.trigger(ClearRocks::new(ordinary)),
            3 => app.edit::<Camera>(eye).is_active = false,
            4 => app.edit::<Camera>(eye).is_active = true,
            5 => app.edit::<Rockfield>(persistent).seed = Some(4),
            6 => _ = app.trigger(RestartRockfield::new(ordinary)),
            _ => {}
        }
        app.edit::<Rockfield>(persistent).wind.y += 5.;
        [motion(app.frames(20)), presences(&mut app)].concat()
    };
    let mut words: Vec<_> = (0..8).flat_map(stage).collect();
    words.append(&mut app.world_mut().resource_mut::<Heard>().0);
    assert_quiet();
    words
}

#[derive(Resource, Default)]
struct Heard(Vec<u32>);

/// A game's own terrain: all that is below a slope.
#[derive(SystemParam)]
struct Slope<'w>(Res<'w, BlastSettings>);

impl Terrain for Slope<'_> {
    fn sweep(&self, from: Vec3, to: Vec3, radius: f32) -> Option<TerrainHit> {
        let normal = Vec3::new(0.28, 0.96, 0.);
        let [start, end] = [from, to].map(|point| point.dot(normal) - self.0.floor - radius);
        (end < 0. && end < start).then(|| TerrainHit::new(start / (start - end), normal))
    }
}

/// Chunks with a parent, on tiles that then go, and on a game's own terrain, with their landings in order.
fn terrains_that_come_and_go(space: BlastSpace) -> Vec<u32> {
    let play = |mut app: App| {
        app.insert_resource(RubbleRng::new(6))
            .insert_resource(BlastSettings::default().with_space(space).with_floor(-200.));
        let mut tiles = TileTerrain::new(Vec2::ZERO, 40.);
        for x in -40..40 {
            tiles.set(IVec2::new(x, -3), TerrainTile::Solid);
        }
        let parent = app.insert_resource(tiles).spawn(Transform::from_xyz(30., 10., 0.));
        let chunks = Blastable::new(40).with_bounce(0.4, 0.6).with_lifetime(9.);
        let chunks = chunks.clone().with_extra(chunks.with_drag(1.));
        app.trigger(ThrowChunks::new(Vec3::Y * 50., chunks, default())).update();
        for chunk in app.find::<With<Chunk>>() {
            if app.get::<Chunk>(chunk).index.is_multiple_of(3) {
                app.insert(chunk, ChildOf(parent));
            }
        }
        let mut words = Vec::new();
        for frame in 0..200 {
            if frame == 120 {
                app.world_mut().remove_resource::<TileTerrain>();
            }
            let mut landings = app.frames(1).world_mut().resource_mut::<Messages<ChunkLanded>>();
            words.extend(landings.drain().map(|landed| landed.speed.to_bits()));
            if frame % 40 == 39 {
                words.extend(motion(&mut app));
            }
        }
        words
    };
    let own = (GoblynBlastPlugin::default(), TerrainPlugin::<Slope>::default());
    [play(app_with(GoblynBlastPlugin::default())), play(app_with(own))].concat()
}

/// What the looks make of rocks, cut pieces, shards, curves and fades.
fn sprites(space: BlastSpace) -> Vec<u32> {
    let mut app = app_with(scene::both());
    app.init_resource::<Assets<Image>>()
        .insert_resource(RubbleRng::new(7))
        .insert_resource(BlastSettings::default().with_space(space));
    let kinds = [RockKind::new(2.), RockKind::new(1.).with_look(Look::coins())];
    let field = Rockfield::new(200).with_kinds(kinds);
    let field = field.with_zones([Zone::disc(Vec3::X * 300., 150.).with_share(0.3)]);
    let shards = Look::default().with_shards(true).with_victim_tint(false);
    let puff = Look::smoke().with_size_over_life(EasingCurve::new(1., 3., EaseFunction::Linear));
    let victim = Blastable::from_grid(default())
        .with_lifetime(1.)
        .with_fade(0.8)
        .with_extra(Blastable::from_grid(default()).with_look(shards))
        .with_extra(Blastable::new(2).with_lifetime(1.).with_look(puff));
    let look = Look::default().with_tint(LinearRgba::rgb(1., 0.5, 0.25));
    app.spawn((field, RockfieldView::Rect(scene::SCREEN), look, BlastableRocks, victim));
    app.frames(2).trigger(Blast::new(Vec3::ZERO, 300.));
    let stage = |_| {
        let world = app.frames(15).world_mut();
        let row = |(pose, sprite, anchor): (&Transform, &Sprite, &Anchor)| {
            let cell = sprite.rect.unwrap();
            let pairs =
                [pose.translation.xy(), sprite.custom_size.unwrap(), anchor.0, cell.min, cell.max];
            let numbers = pairs
                .iter()
                .flat_map(Vec2::to_array)
                .chain(sprite.color.to_linear().to_f32_array());
            numbers.map(f32::to_bits).collect::<Vec<_>>()
        };
        let mut rows: Vec<_> =
            world.query::<(&Transform, &Sprite, &Anchor)>().iter(world).map(row).collect();
        assert!(rows.len() > 40);
        rows.sort();
        rows.concat()
    };
    (0..3).flat_map(stage).collect()
}

/// `web/src/checks.rs` calls this in WebAssembly.
#[cfg_attr(test, test)]
pub fn every_scene_has_its_hash() {
    let hashes = [
        the_scripted_game,
        a_crowd_of_victims,
        every_other_feature,
        belts_under_cameras,
        terrains_that_come_and_go,
        sprites,
    ]
    .map(|scene| SPACES.map(|space| format!("{:016x}", hash(scene(space)))).join(" "));
    let pinned = [
        "94df13fd7c19200f debaa1b8a4a31731 2702aedcd4560c35 6b753408ceab6379 fc063eed924b2976",
        "e6402e921ce79277 c47baff9789be3c3 a0218fa8ba6a4cf4 b4dcfb1301946cc8 a7d77d60128ab4c5",
        "c40eda834e2e7e6e 00e2b22a7587cb08 18be859d74556d12 bec518e114bdcc7a 6c83ca97a28d49fc",
        "b321cd8aa141dcfb 785f0a95b37d650e 8f7eed15355ca3ff b92b4b8c2194b43c 17e61aecf54c0ff1",
        "5e2839d11adb4c75 01461d13494e3380 f7bd9316ce587968 52ed7c6758250dcf 9b0c392645a6fdb8",
        "2f886fe3a1002657 ff8fb086906d68fb a2c1b34c1f3fbffd e995a4807cb2e407 a2c1b34c1f3fbffd",
    ];
    assert_eq!(hashes, pinned);
}
