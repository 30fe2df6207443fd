//! Seeded scenes against hashes of what they have always given.
//!
//! A seed must replay the same game in every release. Change a hash only to correct a wrong
//! result, and say which in the commit. The tests are built with `libm`, so that the hashes do
//! not depend on the platform's trigonometry.

use bevy::camera::RenderTargetInfo;

use super::*;

const SPACES: [BlastSpace; 5] = [
    BlastSpace::TopDown,
    BlastSpace::SideView,
    BlastSpace::YUp,
    BlastSpace::Weightless2d,
    BlastSpace::Weightless3d,
];

/// FNV-1a. The standard library's hasher may change between Rust versions.
fn hash(words: impl IntoIterator<Item = u32>) -> u64 {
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

    let mut camera = Camera::default();
    camera.computed.target_info =
        Some(RenderTargetInfo { physical_size: UVec2::splat(600), scale_factor: 1. });
    let eye = app.spawn((camera, Camera3d::default()));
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
        let presences = app.placed::<RockPresence>().into_iter().map(|(_, it)| it.0.to_bits());
        let mut presences: Vec<_> = presences.collect();
        presences.sort();
        assert!(presences.iter().any(|&bits| bits != 1_f32.to_bits()));
        [motion(&mut app), presences].concat()
    };
    let words = (0..8).flat_map(stage).collect();
    assert!(app.count::<With<RememberedRock>>() > 0 && app.count::<With<TerrainPath>>() > 0);
    assert_quiet();
    words
}

/// `web/src/checks.rs` calls this in WebAssembly.
#[cfg_attr(test, test)]
pub fn every_scene_has_its_hash() {
    let hashes = [the_scripted_game, a_crowd_of_victims, every_other_feature]
        .map(|scene| SPACES.map(|space| format!("{:016x}", hash(scene(space)))).join(" "));
    let pinned = [
        "2c367bb7b5a7a86b 655afd2dfe2cb189 4be44a73b477c0ca e1909cbbda0a6bd3 77b06c2c453f3816",
        "a78f50b56c188eb7 0d9daa4d5f913c66 9da4c9a3a6903573 4ba31cc8ec278047 e02f6dfac18ab10f",
        "ffb1bce53788b9c1 56e00650c936d89f af76998a380ab2db 9550c2e8c6b3589d 9589bdced2b44543",
    ];
    assert_eq!(hashes, pinned);
}
