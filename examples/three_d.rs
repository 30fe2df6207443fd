//! Both plugins in 3D and in metres: meteors fall on hills and a barn, and shatter the crates, barrels and pines that they hit.
//!
//! It needs the `pbr` and `presets` features: run it with `--features pbr`.

use std::time::Duration;

use bevy::{
    core_pipeline::{prepass::DepthPrepass, tonemapping::Tonemapping},
    mesh::VertexAttributeValues,
    prelude::*,
    time::common_conditions::on_timer,
};
use bevy_goblyn_blast::prelude::*;
use bevy_rockfield::prelude::*;

const SKY: Color = Color::srgb(0.62, 0.76, 0.92);
const BARN: Vec3 = Vec3::new(-3.6, 0., -2.2);

/// Each sort of prop, as meshes with their materials and poses.
#[derive(Resource)]
struct Props([Vec<(Mesh3d, MeshMaterial3d<StandardMaterial>, Transform)>; 3]);

pub(crate) fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, RockfieldPlugin::default(), GoblynBlastPlugin::default()))
        .insert_resource(HeightTerrain::from_fn(
            Rect::new(-60., -60., 60., 60.),
            UVec2::splat(121),
            hills,
        ))
        .insert_resource(ClearColor(SKY))
        .insert_resource(GlobalAmbientLight { color: SKY, brightness: 700., ..default() })
        .add_systems(Startup, (setup, build_barn, build_props, place_props).chain())
        .add_systems(Update, (fit_view, place_props.run_if(on_timer(Duration::from_secs(6)))))
        .add_observer(strike)
        .run()
}

fn hills(xz: Vec2) -> f32 {
    let far_ridge = 7. * ((-xz.y - 10.) / 25.).clamp(0., 1.) * (0.7 + 0.3 * (xz.x / 8.).cos());
    1.5 * (xz.x / 3.7).sin() * (xz.y / 4.3).cos() + far_ridge
}

fn matt(base_color: Color) -> StandardMaterial {
    StandardMaterial { base_color, perceptual_roughness: 1., ..default() }
}

/// An explosion, a shock ring, and an unseen chunk that drops to leave a scorch mark on the slope where it lands.
fn impact() -> Blastable {
    let soot =
        Look::smoke().with_tint(Color::srgba(0.05, 0.04, 0.03, 0.8)).with_facing(Facing::Surface);
    let scorch =
        Blastable::new(1).with_chunk_radius(0.9).with_gravity_scale(0.).with_spin(0.0..=0.0);
    let scorch = scorch.with_lifetime(12.).with_fade(4.).with_look(soot);
    let ember = Blastable::new(1).with_chunk_radius(0.05).with_gravity_scale(9.).with_lifetime(1.);
    Blastable::explosion()
        .with_extra(Blastable::shockwave())
        .scaled(0.02)
        .with_extra(
            ember.with_look(Look::none()).with_emitter(ChunkEmitter::new(EmitWhen::Lands, scorch)),
        )
        .with_particles(true)
}

fn setup(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let meteors =
        Rockfield::new(3).with_heading(Vec3::new(0.3, -1., 0.), 8.0..=14.0).with_radius(0.4..=0.8);
    let sky = RockfieldView::Box { center: Vec3::Y * 8., size: Vec3::new(16., 22., 9.) };
    let gravel = Blastable::cut(10)
        .with_outward_speed(2.0..=5.0)
        .with_bounce(0.3, 0.5)
        .with_lifetime(4.)
        .with_shrink(1.);
    commands.spawn((
        meteors.with_spin(1.0..=3.0),
        sky,
        Look3d::default(),
        (BlastableRocks, RocksHitTerrain),
        gravel.with_tough(true).with_extra(impact()),
    ));

    let mut ground = Plane3d::new(Vec3::Y, Vec2::splat(60.)).mesh().subdivisions(119).build();
    if let Some(VertexAttributeValues::Float32x3(points)) =
        ground.attribute_mut(Mesh::ATTRIBUTE_POSITION)
    {
        for [x, y, z] in points.iter_mut() {
            *y = hills(Vec2::new(*x, *z));
        }
    }
    commands.spawn((
        Mesh3d(meshes.add(ground.with_duplicated_vertices().with_computed_flat_normals())),
        MeshMaterial3d(materials.add(matt(Color::srgb(0.3, 0.52, 0.24)))),
    ));

    let from = |x, y, z| Transform::from_xyz(x, y, z).looking_at(Vec3::Y * 1.2, Vec3::Y);
    commands.spawn((
        DirectionalLight { illuminance: 6000., shadow_maps_enabled: true, ..default() },
        from(16., 14., 6.),
    ));
    let haze = DistanceFog {
        color: SKY,
        falloff: FogFalloff::Linear { start: 25., end: 90. },
        ..default()
    };
    let mut camera =
        commands.spawn((Camera3d::default(), Tonemapping::AcesFitted, haze, from(0., 5.5, 14.)));
    // With a depth prepass, smoke meets the ground softly. WebGL2 cannot have one.
    camera.insert_if(DepthPrepass, || cfg!(not(target_family = "wasm")));
}

/// Each wall and roof is a unit cube, scaled.
fn build_barn(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let cube = meshes.add(Cuboid::default());
    let place = Transform::from_translation(BARN).with_rotation(Quat::from_rotation_y(0.35));
    let [wall, roof] = [0xe8dcc0, 0x9c4434].map(|hex| materials.add(matt(Color::srgb_u32(hex))));
    let mut build = |material: &Handle<StandardMaterial>, at: Vec3, size: Vec3, tilt: f32| {
        let pose = place
            * Transform::from_translation(at)
                .with_rotation(Quat::from_rotation_z(tilt))
                .with_scale(size);
        commands.spawn((
            Mesh3d(cube.clone()),
            MeshMaterial3d(material.clone()),
            pose,
            TerrainBox::new(Vec3::ONE),
        ));
    };
    build(&wall, vec3(0., 0.5, -1.6), vec3(3.6, 4., 0.2), 0.);
    for side in [-1., 1.] {
        build(&wall, vec3(1.8 * side, 0.5, 0.), vec3(0.2, 4., 3.4), 0.);
        build(&roof, vec3(1.1 * side, 2.85, 0.), vec3(2.5, 0.16, 4.), -0.42 * side);
    }
}

/// These stand in for glTF scenes, which break in the same way.
fn build_props(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let mut part = |mesh: Mesh, [red, green, blue]: [u8; 3], at: Vec3| {
        let mesh = mesh.with_duplicated_vertices().with_computed_flat_normals();
        (
            Mesh3d(meshes.add(mesh)),
            MeshMaterial3d(materials.add(matt(Color::srgb_u8(red, green, blue)))),
            Transform::from_translation(at),
        )
    };
    let drum = |top, bottom, height| {
        ConicalFrustum { radius_top: top, radius_bottom: bottom, height }
            .mesh()
            .resolution(10)
            .build()
    };
    let wood = [214, 150, 80];
    let dark_wood = [140, 86, 48];
    let iron = [90, 96, 112];
    let needles = [36, 110, 72];

    let mut wooden_box = vec![part(Cuboid::from_length(1.).into(), wood, Vec3::Y * 0.5)];
    wooden_box.extend(
        [0.08, 0.94].map(|y| part(Cuboid::new(1.08, 0.16, 1.08).into(), dark_wood, Vec3::Y * y)),
    );
    let corners = [(1., 1.), (1., -1.), (-1., 1.), (-1., -1.)];
    wooden_box.extend(corners.map(|(x, z)| {
        part(Cuboid::new(0.16, 0.7, 0.16).into(), dark_wood, Vec3::new(0.46 * x, 0.51, 0.46 * z))
    }));
    let barrel = vec![
        part(drum(0.52, 0.4, 0.6), [190, 60, 48], Vec3::Y * 0.3),
        part(drum(0.4, 0.52, 0.6), [190, 60, 48], Vec3::Y * 0.9),
        part(drum(0.49, 0.47, 0.08), iron, Vec3::Y * 0.28),
        part(drum(0.47, 0.49, 0.08), iron, Vec3::Y * 0.92),
    ];
    let mut pine = vec![part(drum(0.14, 0.2, 0.9), dark_wood, Vec3::Y * 0.35)];
    pine.extend(
        [(0.85, 1.2), (0.65, 1.8), (0.45, 2.35)]
            .map(|(radius, y)| part(drum(0.02, radius, 1.1), needles, Vec3::Y * y)),
    );
    commands.insert_resource(Props([wooden_box, barrel, pine]));
}

fn place_props(
    mut commands: Commands,
    props: Res<Props>,
    standing: Query<&Transform, With<Blastable>>,
) {
    let victim = Blastable::cut(16)
        .with_outward_speed(1.0..=3.0)
        .with_bounce(0.3, 0.5)
        .with_lifetime(9.)
        .with_fade(1.);
    for index in 0..7 * 4 {
        let xz = Vec2::new((index % 7) as f32 - 3., (index / 7) as f32 - 1.5) * 2.4
            + Vec2::from_angle(2.4 * index as f32) * 0.4;
        let at = Vec3::new(xz.x, hills(xz) - 0.1, xz.y);
        if xz.distance(BARN.xz()) > 3. && standing.iter().all(|other| other.translation != at) {
            let pose =
                Transform::from_translation(at).with_rotation(Quat::from_rotation_y(index as f32));
            commands.spawn((
                victim.clone(),
                pose,
                Visibility::default(),
                Children::spawn(props.0[index % 3].clone()),
            ));
        }
    }
}

/// Meteors are tough, so only the terrain breaks them.
fn strike(shattered: On<Shattered>, mut commands: Commands, rocks: Query<&Rock>) {
    if let Ok(rock) = rocks.get(shattered.entity) {
        commands.trigger(
            Blast::new(shattered.position, 3. * rock.radius).with_speed(5.5).with_min_angle(40.),
        );
    }
}

/// A tall window sees as far to each side as a wide one.
fn fit_view(window: Single<&Window>, mut projection: Single<&mut Projection>) {
    if let Projection::Perspective(lens) = &mut **projection {
        lens.fov = 2. * (0.55 * (window.height() / window.width()).max(0.75)).atan();
    }
}
