//! Both plugins in 3D and in metres: meteors fall through a box, and shatter the crates that they hit.
//!
//! Run it with `--features pbr`.

use bevy::{
    core_pipeline::tonemapping::Tonemapping, prelude::*, time::common_conditions::on_timer,
};
use bevy_goblyn_blast::prelude::*;
use bevy_rockfield::prelude::*;

const CRATE: u32 = 0;
const STONE: u32 = 1;

/// A mesh of radius 1 and a material, for each kind of chunk.
#[derive(Resource)]
struct Models([(Mesh3d, MeshMaterial3d<StandardMaterial>); 2]);

fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, RockfieldPlugin::default(), GoblynBlastPlugin::default()))
        .insert_resource(
            BlastSettings::default()
                .with_space(BlastSpace::YUp)
                .with_gravity(9.8)
                .with_max_chunks(1500),
        )
        .insert_resource(ClearColor(Color::srgb(0.55, 0.7, 0.9)))
        .insert_resource(GlobalAmbientLight { brightness: 500., ..default() })
        .add_systems(Startup, (setup, stack_crates).chain())
        .add_systems(
            Update,
            (strike, stack_crates.run_if(on_timer(std::time::Duration::from_secs(6)))),
        )
        .add_observer(dress_rock)
        .add_observer(dress_chunk)
        .run()
}

fn setup(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) -> Result {
    let mut model = |mesh: Mesh, base_color| {
        let material = StandardMaterial { base_color, perceptual_roughness: 1., ..default() };
        (Mesh3d(meshes.add(mesh)), MeshMaterial3d(materials.add(material)))
    };
    let stone =
        Sphere::new(1.).mesh().ico(0)?.with_duplicated_vertices().with_computed_flat_normals();
    commands.insert_resource(Models([
        model(Cuboid::from_length(2.).into(), Color::srgb(0.8, 0.5, 0.2)),
        model(stone, Color::srgb(0.45, 0.42, 0.5)),
    ]));
    commands
        .spawn(model(Plane3d::new(Vec3::Y, Vec2::splat(200.)).into(), Color::srgb(0.3, 0.5, 0.25)));
    let from = |x, y, z| Transform::from_xyz(x, y, z).looking_at(Vec3::Y * 3.5, Vec3::Y);
    commands.spawn((
        DirectionalLight { illuminance: 4000., shadow_maps_enabled: true, ..default() },
        from(8., 20., 6.),
    ));
    commands.spawn((Camera3d::default(), Tonemapping::AcesFitted, from(0., 7., 20.)));

    let meteors =
        Rockfield::new(4).with_heading(Vec3::new(0.3, -1., 0.), 8.0..=14.0).with_radius(0.3..=0.7);
    let sky = RockfieldView::Box { center: Vec3::Y * 10., size: Vec3::new(18., 22., 12.) };
    commands.spawn((meteors.with_spin(1.0..=3.0), sky));
    Ok(())
}

fn stack_crates(
    mut commands: Commands,
    models: Res<Models>,
    standing: Query<&Transform, With<Blastable>>,
) {
    for index in 0..11 * 7 {
        let at = Vec3::new((index % 11 - 5) as f32 * 1.5, 0.4, (index / 11 - 3) as f32 * 1.5);
        if standing.iter().all(|other| other.translation != at) {
            let victim = Blastable::new(8)
                .with_kind(CRATE)
                .with_radius(0.4)
                .with_bounce(0.4, 0.6)
                .with_lifetime(5.)
                .with_shrink(1.);
            commands.spawn((
                victim,
                models.0[CRATE as usize].clone(),
                Transform::from_translation(at).with_scale(Vec3::splat(0.4)),
            ));
        }
    }
}

fn strike(mut commands: Commands, rocks: Query<(Entity, &Rock, &Transform)>) {
    for (entity, rock, pose) in
        rocks.iter().filter(|(_, rock, pose)| pose.translation.y < rock.radius)
    {
        let shards = Blastable::new(12)
            .with_kind(STONE)
            .with_radius(rock.radius)
            .with_lifetime(3.)
            .with_shrink(1.);
        commands.entity(entity).insert(shards);
        commands.trigger(Blast::new(pose.translation, 5. * rock.radius).with_speed(9.));
    }
}

/// A rock's own scale stays 1, so its mesh is a child.
fn dress_rock(
    add: On<Add, Rock>,
    mut commands: Commands,
    models: Res<Models>,
    rocks: Query<&Rock>,
) -> Result {
    let mesh = (
        models.0[STONE as usize].clone(),
        Transform::from_scale(Vec3::splat(rocks.get(add.entity)?.radius)),
    );
    commands.entity(add.entity).insert((Visibility::default(), children![mesh]));
    Ok(())
}

fn dress_chunk(
    add: On<Add, Chunk>,
    mut commands: Commands,
    models: Res<Models>,
    mut chunks: Query<(&Chunk, &mut Transform)>,
) -> Result {
    let (chunk, mut transform) = chunks.get_mut(add.entity)?;
    transform.scale = Vec3::splat(chunk.radius);
    commands.entity(add.entity).insert(models.0[chunk.kind as usize].clone());
    Ok(())
}
