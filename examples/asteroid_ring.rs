//! A chase camera flies through a planet's ring, and the ship shoots apart what is in its way.
//!
//! The arrow keys steer. It needs the `pbr` and `presets` features: run it with `--features pbr`.

use bevy::{core_pipeline::tonemapping::Tonemapping, prelude::*};
use bevy_goblyn_blast::prelude::*;
use bevy_rockfield::prelude::*;

/// The radius of the ring's middle, in metres.
const ORBIT: f32 = 290.;
const SPEED: f32 = 26.;
/// The kinds of rock, after plain stone.
const ICE: u32 = 1;
const RUST: u32 = 2;

#[derive(Component)]
struct Ship;

#[derive(Component)]
struct Beam;

pub(crate) fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, RockfieldPlugin::default(), GoblynBlastPlugin::default()))
        .insert_resource(BlastSettings::default().with_space(BlastSpace::Weightless3d))
        .insert_resource(ClearColor(Color::srgb(0.015, 0.015, 0.05)))
        .insert_resource(GlobalAmbientLight {
            color: Color::srgb(0.6, 0.7, 1.),
            brightness: 260.,
            ..default()
        })
        .add_systems(Startup, (spawn_ring, spawn_scene))
        .add_systems(Update, (fit_view, fly, shoot).chain())
        .run()
}

fn glow(color: Color) -> StandardMaterial {
    StandardMaterial { base_color: color, unlit: true, ..default() }
}

fn spawn_ring(mut commands: Commands) {
    let shape = ZoneShape::Ring {
        center: Vec3::ZERO,
        inner: ORBIT - 45.,
        outer: ORBIT + 45.,
        thickness: Some(6.),
    };
    let kind = |weight, radius| RockKind::new(weight).with_radius(radius);
    let ring = Rockfield::from_density(1.1e-3)
        .with_persistent(true)
        .with_seed(3)
        .with_range(170.)
        .with_any_direction(0.0..=1.0)
        .with_kinds([kind(4., 0.5..=3.0), kind(4., 0.3..=1.1), kind(1., 0.6..=2.0)])
        .with_zones([Zone::new(shape).with_edge(12.)])
        .with_elsewhere(0.);
    let stone = |tint| Look3d::default().with_tint(tint);
    let look = Look3d::default()
        .with_kind(ICE, stone(Color::srgb(0.6, 0.78, 0.95)))
        .with_kind(RUST, stone(Color::srgb(0.7, 0.36, 0.2)));

    let shards =
        Blastable::cut(14).with_outward_speed(3.0..=12.0).with_lifetime(2.).with_shrink(1.);
    commands.spawn((
        ring,
        look,
        BlastableRocks,
        shards.with_extra(Blastable::explosion().scaled(0.06).with_particles(true)),
    ));

    // Stars: still rocks that follow the camera. They are entities, since particles have no clear zone.
    let stars = Rockfield::new(200)
        .with_any_direction(0.0..=0.0)
        .with_parallax(0.)
        .with_range(990.)
        .with_radius(2.5..=6.0);
    let far_only = stars.with_clear_zone(Vec3::X * ORBIT, 600.);
    commands.spawn((far_only, Look::glow()));
}

fn spawn_scene(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let mut part = |mesh: Mesh, material: StandardMaterial| {
        (Mesh3d(meshes.add(mesh)), MeshMaterial3d(materials.add(material)))
    };
    let matt = |base_color| StandardMaterial { base_color, perceptual_roughness: 0.8, ..default() };
    commands.spawn(part(Sphere::new(200.).mesh().uv(96, 48), matt(Color::srgb(0.2, 0.42, 0.6))));
    commands.spawn((
        DirectionalLight::default(),
        Transform::from_xyz(3., 2., 0.3).looking_at(Vec3::ZERO, Vec3::Y),
    ));
    commands.spawn((
        Beam,
        part(Cuboid::new(0.14, 0.14, 1.).into(), glow(Color::srgb(0.1, 1.3, 0.9))),
        Visibility::Hidden,
    ));

    let dart = |radius, length| {
        Mesh::from(Cone::new(radius, length))
            .rotated_by(Quat::from_rotation_arc(Vec3::Y, Vec3::NEG_Z))
    };
    let parts = children![
        part(dart(0.42, 2.8), matt(Color::WHITE)),
        (
            part(dart(1.5, 1.6), matt(Color::srgb(0.9, 0.3, 0.15))),
            Transform::from_xyz(0., 0., 0.5).with_scale(Vec3::new(1., 0.1, 1.))
        ),
        (
            part(Sphere::new(0.2).into(), glow(Color::srgb(0.2, 0.8, 1.6))),
            Transform::from_xyz(0., 0., 1.35)
        ),
    ];
    commands.spawn((Ship, Transform::from_xyz(ORBIT, 5., 0.), Visibility::default(), parts));
    commands.spawn((
        Camera3d::default(),
        Tonemapping::AcesFitted,
        Transform::from_xyz(ORBIT, 7., 11.),
    ));
}

fn fly(
    time: Res<Time>,
    keys: Res<ButtonInput<KeyCode>>,
    mut ship: Single<&mut Transform, With<Ship>>,
    mut camera: Single<&mut Transform, (With<Camera>, Without<Ship>)>,
) {
    let (at, dt) = (ship.translation, time.delta_secs());
    let axis = |plus, minus| f32::from(keys.pressed(plus)) - f32::from(keys.pressed(minus));
    let steering = ship.right() * axis(KeyCode::ArrowRight, KeyCode::ArrowLeft)
        + ship.up() * axis(KeyCode::ArrowUp, KeyCode::ArrowDown);
    // Left to itself, it follows the ring.
    let ahead =
        Quat::from_rotation_y(0.25) * at.with_y(0.).normalize_or(Vec3::X) * ORBIT + Vec3::Y * 5.;
    let way = if steering == Vec3::ZERO { ahead - at } else { *ship.forward() + 0.6 * steering };
    // Its own up while it is steered, so that it can loop.
    let turned =
        ship.looking_to(way, if steering == Vec3::ZERO { Dir3::Y } else { ship.up() }).rotation;
    ship.rotation.smooth_nudge(&turned, 2., dt);
    ship.translation = at + ship.forward() * SPEED * dt;

    camera.translation.smooth_nudge(&ship.transform_point(Vec3::new(0., 3.4, 3.)), 5., dt);
    camera.look_at(
        ship.transform_point(Vec3::new(-7., -2., -25.)),
        ship.rotation * Vec3::new(-0.12, 1., 0.),
    );
}

type OnlyBeam = (With<Beam>, Without<Ship>, Without<Rock>);

/// Fires at the nearest rock ahead, twice a second.
fn shoot(
    mut commands: Commands,
    time: Res<Time>,
    ship: Single<&Transform, With<Ship>>,
    beam: Single<(&mut Transform, &mut Visibility), OnlyBeam>,
    rocks: Query<(Entity, &Rock, &Transform), With<RockId>>,
    mut since_shot: Local<f32>,
) {
    let (mut beam, mut visibility) = beam.into_inner();
    *since_shot += time.delta_secs();
    if *since_shot > 0.1 {
        *visibility = Visibility::Hidden;
    }
    let offsets = rocks
        .iter()
        .map(|(entity, rock, pose)| (entity, rock, pose.translation - ship.translation));
    let ahead = offsets.filter(|(_, rock, offset)| {
        rock.radius > 1.5 && offset.angle_between(*ship.forward()) < 0.4 && offset.length() < 40.
    });
    if let Some((rock, _, offset)) =
        ahead.min_by(|a, b| a.2.length().total_cmp(&b.2.length())).filter(|_| *since_shot > 0.5)
    {
        commands.trigger(Shatter::new(rock, Blast::new(ship.translation, 0.).with_speed(4.)));
        *beam = Transform::from_translation(ship.translation + offset / 2.)
            .looking_to(offset, Vec3::Y)
            .with_scale(Vec3::new(1., 1., offset.length()));
        (*visibility, *since_shot) = (Visibility::Visible, 0.);
    }
}

/// A tall window sees more above and below, so that the ship stays in it.
fn fit_view(window: Single<&Window>, mut projection: Single<&mut Projection>) {
    if let Projection::Perspective(lens) = &mut **projection {
        lens.fov = 2. * (0.58 * (0.75 * window.height() / window.width()).max(1.)).atan();
    }
}
