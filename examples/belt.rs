//! A belt that orbits, and is a place: shoot some rocks apart, fly off, and come back to find them gone.
//!
//! The arrow keys fly and space fires; until you press one, it flies itself. It needs
//! `bevy_goblyn_blast`'s `presets` feature.

use bevy::{camera::ScalingMode, prelude::*};
use bevy_goblyn_blast::prelude::*;
use bevy_rockfield::prelude::*;

const BELT: (f32, f32) = (440., 720.);
/// A shot is a chunk of this kind.
const SHOT: u32 = 1;
const SHOT_SPEED: f32 = 900.;

#[derive(Component, Default)]
struct Ship {
    velocity: Vec2,
    /// Seconds until it can fire again.
    reloading: f32,
    has_pilot: bool,
}

/// Points from the ship to the station, once the belt is out of sight.
#[derive(Component)]
struct Compass;

pub(crate) fn main() -> AppExit {
    App::new()
        .add_plugins((
            DefaultPlugins,
            RockfieldPlugin::default(),
            GoblynBlastPlugin::default(),
            BatchPlugin,
        ))
        .insert_resource(BlastSettings::default().with_space(BlastSpace::Weightless2d))
        .insert_resource(ClearColor(Color::srgb_u8(9, 10, 26)))
        .add_systems(Startup, (spawn_fields, spawn_ship_and_station))
        .add_systems(Update, (fly, point_home, hit_rocks, count_kills).chain())
        .add_observer(|shattered: On<Shattered>, mut commands: Commands| {
            commands.trigger(ThrowChunks::at(
                shattered.position,
                Blastable::explosion().scaled(0.45).with_particles(true),
            ));
        })
        .run()
}

fn spawn_fields(mut commands: Commands, mut window: Single<&mut Window>) {
    window.title = "The arrow keys fly, and space fires".into();
    let kind = |weight, radius, tint| {
        RockKind::new(weight).with_radius(radius).with_look(Look::default().with_tint(tint))
    };
    let belt = Rockfield::from_density(2.8e-4)
        .with_persistent(true)
        .with_seed(7)
        .with_any_direction(0.0..=7.0)
        .with_spin(-0.4..=0.4)
        .with_depth(-1.0..=0.0)
        .with_kinds([
            kind(6., 10.0..=34.0, Color::srgb(0.95, 0.85, 0.8)),
            kind(3., 7.0..=20.0, Color::srgb(0.85, 1.3, 1.7)),
            kind(1., 6.0..=12.0, Color::srgb(1.9, 1.45, 0.4)),
        ])
        .with_zones([
            Zone::ring(Vec3::ZERO, BELT.0, BELT.1).with_edge(140.),
            Zone::disc(Vec3::ZERO, 280.).with_share(0.),
        ])
        .with_elsewhere(0.01);
    let shards = Blastable::cut(6);
    commands.spawn((
        belt,
        Orbit::new(Vec3::ZERO, -0.06),
        BlastableRocks,
        shards.with_outward_speed(60.0..=190.0).with_lifetime(1.2).with_shrink(0.7),
    ));

    // Persistent too, so that the constellations stay.
    let stars =
        Rockfield::from_density(2e-4).with_persistent(true).with_velocity(Vec2::ZERO, Vec2::ZERO);
    let stars = stars.with_radius(1.5..=4.5).with_parallax(0.1).with_depth(-5.0..=-5.0);
    commands.spawn((stars, Look::glow().with_tint(Color::srgb(0.7, 0.75, 1.))));
}

fn spawn_ship_and_station(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut colors: ResMut<Assets<ColorMaterial>>,
) {
    let mut part = |mesh: Mesh, hex| {
        (Mesh2d(meshes.add(mesh)), MeshMaterial2d(colors.add(Color::srgb_u32(hex))))
    };
    let station = [
        part(Rectangle::new(330., 44.).into(), 0x27508c),
        part(Rectangle::new(350., 8.).into(), 0x8890a8),
        part(Rectangle::new(8., 170.).into(), 0x8890a8),
        part(Annulus::new(72., 94.).into(), 0xc4cadc),
        part(Annulus::new(81., 85.).into(), 0xffc860),
        part(RegularPolygon::new(30., 6).into(), 0xe4e8f4),
        part(Circle::new(12.).into(), 0x40c8e8),
    ];
    for (layer, part) in (0u8..).zip(station) {
        commands.spawn((
            part,
            Transform::from_xyz(0., 0., f32::from(layer) / 10. - 3.)
                .with_rotation(Quat::from_rotation_z(0.4)),
        ));
    }
    let wing = |side: f32| {
        Triangle2d::new(Vec2::X * 24., Vec2::new(-16., 15. * side), Vec2::X * -8.).into()
    };
    let wings = children![part(wing(1.), 0xf4f4ff), part(wing(-1.), 0xff7a48)];
    commands.spawn((
        Ship::default(),
        Transform::from_xyz(300., 0., 1.),
        Visibility::default(),
        wings,
    ));

    let needle = Triangle2d::new(Vec2::X * 22., Vec2::new(-12., 16.), Vec2::new(-12., -16.));
    commands.spawn((Compass, part(needle.into(), 0x50ff70), Visibility::Hidden));

    let scaling_mode = ScalingMode::AutoMin { min_width: 900., min_height: 900. };
    commands.spawn((
        Camera2d,
        Projection::Orthographic(OrthographicProjection {
            scaling_mode,
            ..OrthographicProjection::default_2d()
        }),
    ));
    commands.spawn((Text::default(), Node { margin: UiRect::all(px(12)), ..default() }));
}

fn fly(
    mut commands: Commands,
    time: Res<Time>,
    keys: Res<ButtonInput<KeyCode>>,
    ship: Single<(&mut Ship, &mut Transform)>,
    mut camera: Single<&mut Transform, (With<Camera>, Without<Ship>)>,
) {
    let ((mut ship, mut pose), dt) = (ship.into_inner(), time.delta_secs());
    let axis = |plus, minus| f32::from(keys.pressed(plus)) - f32::from(keys.pressed(minus));
    let mut thrust = Vec2::new(
        axis(KeyCode::ArrowRight, KeyCode::ArrowLeft),
        axis(KeyCode::ArrowUp, KeyCode::ArrowDown),
    );
    ship.has_pilot |= keys.get_pressed().next().is_some();
    if !ship.has_pilot {
        // Round the belt, so that each lap passes the gaps that the last one left.
        let at = pose.translation.xy();
        thrust = at.normalize_or(Vec2::X).rotate(Vec2::new((500. - at.length()) / 150., 1.));
    }
    ship.velocity.smooth_nudge(&(thrust.normalize_or_zero() * 330.), 2., dt);
    pose.translation += ship.velocity.extend(0.) * dt;
    if thrust != Vec2::ZERO {
        pose.rotation.smooth_nudge(&Quat::from_rotation_z(thrust.to_angle()), 9., dt);
    }
    camera.translation.smooth_nudge(&pose.translation, 4., dt);

    ship.reloading -= dt;
    if ship.reloading < 0. && (keys.pressed(KeyCode::Space) || !ship.has_pilot) {
        ship.reloading = 0.25;
        let look = Look::sparks().with_tint(Color::srgb(0.5, 1., 0.9)).with_additive(true);
        let shot = Blastable::new(1)
            .with_kind(SHOT)
            .with_chunk_radius(22.)
            .with_face_velocity(true)
            .with_look(look);
        commands.trigger(
            ThrowChunks::at(pose.translation, shot.with_lifetime(0.5))
                .with_velocity(pose.right() * SHOT_SPEED),
        );
    }
}

fn point_home(
    ship: Single<&Transform, (With<Ship>, Without<Compass>)>,
    compass: Single<(&mut Transform, &mut Visibility), With<Compass>>,
) {
    let (mut pose, mut visibility) = compass.into_inner();
    let home = -ship.translation.xy();
    let is_far = home.length() > BELT.1 + 250.;
    *visibility = if is_far { Visibility::Inherited } else { Visibility::Hidden };
    pose.translation = ship.translation + home.normalize_or_zero().extend(0.) * 130.;
    pose.rotation = Quat::from_rotation_z(home.to_angle());
}

/// The field remembers each rock that goes, so there is nothing to tell it.
fn hit_rocks(
    mut commands: Commands,
    time: Res<Time>,
    belt: Single<Entity, With<BlastableRocks>>,
    chunks: Query<(Entity, &Chunk, &Transform)>,
    (rocks, sizes): (RockQuery, Query<&Rock>),
) {
    for (shot, _, pose) in chunks.iter().filter(|(_, chunk, _)| chunk.kind == SHOT) {
        let (at, step) = (pose.translation, pose.right() * SHOT_SPEED * time.delta_secs());
        let Some(hit) = rocks.in_field(*belt).cast(at - step, at, 6.) else { continue };
        commands.entity(shot).despawn();
        if sizes.get(hit.entity).is_ok_and(|rock| rock.radius > 20.) {
            commands.trigger(SplitRock::new(hit.entity, 3));
            commands.trigger(ThrowChunks::at(at, Blastable::sparks()));
        } else {
            commands.trigger(Shatter::new(hit.entity, Blast::new(at, 0.).with_speed(90.)));
        }
    }
}

fn count_kills(belt: Single<&RockfieldState, With<BlastableRocks>>, mut text: Single<&mut Text>) {
    text.0 = format!("{} rocks gone for good", belt.destroyed().len());
}
