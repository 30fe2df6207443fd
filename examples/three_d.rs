//! Both plugins in 3D and in metres: meteors fall on hills, and shatter the crates that they hit.
//!
//! It needs both plugins' `pbr` feature: run it with `--features pbr`.

use std::time::Duration;

use bevy::{
    core_pipeline::tonemapping::Tonemapping, mesh::VertexAttributeValues, prelude::*,
    time::common_conditions::on_timer,
};
use bevy_goblyn_blast::prelude::*;
use bevy_rockfield::prelude::*;

const SKY: Color = Color::srgb(0.62, 0.76, 0.92);
/// The `kind` of a crate's chunks.
const PLANK: u32 = 1;

#[derive(Resource)]
struct Crate(Mesh3d, MeshMaterial3d<StandardMaterial>);

pub(crate) fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, RockfieldPlugin::default(), GoblynBlastPlugin::default()))
        .insert_resource(BlastSettings::default().with_space(BlastSpace::YUp).with_gravity(9.8))
        .insert_resource(HeightTerrain::from_fn(
            Rect::new(-60., -60., 60., 60.),
            UVec2::splat(121),
            hills,
        ))
        .insert_resource(ClearColor(SKY))
        .insert_resource(GlobalAmbientLight { color: SKY, brightness: 700., ..default() })
        .add_systems(Startup, (setup, stack_crates).chain())
        .add_systems(Update, (strike, stack_crates.run_if(on_timer(Duration::from_secs(6)))))
        .run()
}

fn hills(xz: Vec2) -> f32 {
    let far_ridge = 7. * ((-xz.y - 10.) / 25.).clamp(0., 1.) * (0.7 + 0.3 * (xz.x / 8.).cos());
    1.5 * (xz.x / 3.7).sin() * (xz.y / 4.3).cos() + far_ridge
}

fn setup(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let meteors =
        Rockfield::new(3).with_heading(Vec3::new(0.3, -1., 0.), 8.0..=14.0).with_radius(0.4..=0.8);
    let sky = RockfieldView::Box { center: Vec3::Y * 8., size: Vec3::new(20., 22., 12.) };
    let gravel = Blastable::new(14)
        .with_outward_speed(1.0..=4.0)
        .with_bounce(0.3, 0.5)
        .with_lifetime(4.)
        .with_shrink(1.);
    commands.spawn((
        meteors.with_spin(1.0..=3.0),
        sky,
        Look3d::default(),
        BlastableRocks,
        gravel.with_tough(true),
    ));
    commands.insert_resource(ChunkLooks3d(
        Look3d::default().with_kind(PLANK, Look3d::meshes([meshes.add(Cuboid::new(4., 0.8, 1.6))])),
    ));

    let mut paint = |base_color| {
        MeshMaterial3d(materials.add(StandardMaterial {
            base_color,
            perceptual_roughness: 1.,
            ..default()
        }))
    };
    commands.insert_resource(Crate(
        Mesh3d(meshes.add(Cuboid::from_length(0.9))),
        paint(Color::srgb(0.85, 0.5, 0.2)),
    ));
    let mut ground = Plane3d::new(Vec3::Y, Vec2::splat(60.)).mesh().subdivisions(119).build();
    if let Some(VertexAttributeValues::Float32x3(points)) =
        ground.attribute_mut(Mesh::ATTRIBUTE_POSITION)
    {
        points.iter_mut().for_each(|[x, y, z]| *y = hills(Vec2::new(*x, *z)));
    }
    commands.spawn((
        Mesh3d(meshes.add(ground.with_duplicated_vertices().with_computed_flat_normals())),
        paint(Color::srgb(0.3, 0.52, 0.24)),
    ));

    let from = |x, y, z| Transform::from_xyz(x, y, z).looking_at(Vec3::Y * 2., Vec3::Y);
    commands.spawn((
        DirectionalLight { illuminance: 6000., shadow_maps_enabled: true, ..default() },
        from(16., 14., 6.),
    ));
    let haze = DistanceFog {
        color: SKY,
        falloff: FogFalloff::Linear { start: 25., end: 90. },
        ..default()
    };
    commands.spawn((Camera3d::default(), Tonemapping::AcesFitted, haze, from(0., 7., 19.)));
}

fn stack_crates(
    mut commands: Commands,
    look: Res<Crate>,
    standing: Query<&Transform, With<Blastable>>,
) {
    let victim = Blastable::new(8)
        .with_kind(PLANK)
        .with_radius(0.45)
        .with_chunk_radius(0.13)
        .with_outward_speed(1.0..=3.0);
    let victim = victim.with_bounce(0.4, 0.6).with_lifetime(5.).with_fade(1.);
    for index in 0..9 * 6 {
        let xz = Vec2::new((index % 9 - 4) as f32, (index / 9) as f32 - 2.5) * 2.;
        let at = Vec3::new(xz.x, hills(xz) + 0.35, xz.y);
        if standing.iter().all(|other| other.translation != at) {
            let pose =
                Transform::from_translation(at).with_rotation(Quat::from_rotation_y(index as f32));
            commands.spawn((victim.clone(), look.0.clone(), look.1.clone(), pose));
        }
    }
}

/// Meteors are tough, so only the ground breaks them.
fn strike(mut commands: Commands, rocks: Query<(Entity, &Rock, &Transform)>) {
    for (entity, rock, pose) in rocks
        .iter()
        .filter(|(_, rock, pose)| pose.translation.y < hills(pose.translation.xz()) + rock.radius)
    {
        let blast =
            Blast::new(pose.translation, 4. * rock.radius).with_speed(8.).with_min_angle(40.);
        commands.entity(entity).insert(VictimVelocity(Vec3::ZERO));
        commands.trigger(Shatter::new(entity, blast.clone().with_speed(4.)));
        commands.trigger(blast);
    }
}
