//! The camera, the light and the floor.

use bevy::{
    camera::ScalingMode, core_pipeline::tonemapping::Tonemapping,
    light::CascadeShadowConfigBuilder, prelude::*,
};
use bevy_goblyn_blast::prelude::*;

use super::files::{Scene, Subject};

const SKY: Color = Color::srgb_u8(27, 25, 50);
const GROUND: Color = Color::srgb_u8(62, 58, 96);

pub struct Gesture {
    pub drag: Vec2,
    pub zoom: f32,
}

/// How the visitor has moved the camera: in 2D by a share of the scale, and in 3D by two angles.
#[derive(Resource)]
pub struct Eye {
    moved: Vec2,
    zoom: f32,
}

#[derive(Component)]
struct Backdrop;

pub fn plugin(app: &mut App) {
    app.insert_resource(GlobalAmbientLight { brightness: 500., ..default() }).add_systems(
        Update,
        (build.run_if(resource_exists_and_changed::<Scene>), aim.run_if(resource_exists::<Eye>))
            .chain(),
    );
}

fn build(
    mut commands: Commands,
    scene: Res<Scene>,
    old: Query<Entity, With<Backdrop>>,
    (mut meshes, mut materials): (ResMut<Assets<Mesh>>, ResMut<Assets<StandardMaterial>>),
    mut built_for: Local<Option<(BlastSpace, f32, bool)>>,
) {
    let size = scene.scale;
    let is_field = scene.plays == Subject::Rockfield;
    if built_for.replace((scene.space(), size, is_field)) == *built_for {
        return;
    }
    for entity in old.iter() {
        commands.entity(entity).despawn();
    }
    commands.insert_resource(Eye { moved: Vec2::ZERO, zoom: 1. });
    commands.insert_resource(ClearColor(if scene.space() == BlastSpace::TopDown {
        GROUND
    } else {
        SKY
    }));
    if !scene.is_3d() {
        let scaling_mode = ScalingMode::AutoMin { min_width: size, min_height: size };
        commands.spawn((
            Backdrop,
            Camera2d,
            Msaa::Off,
            Projection::from(OrthographicProjection {
                scaling_mode,
                ..OrthographicProjection::default_2d()
            }),
        ));
        if scene.has_floor() {
            commands.spawn((
                Backdrop,
                Sprite::from_color(GROUND, Vec2::splat(400. * size)),
                Transform::from_xyz(0., -200. * size, -50.),
            ));
        }
        return;
    }
    let lens = PerspectiveProjection { near: size / 100., far: 400. * size, ..default() };
    let haze = DistanceFog {
        color: SKY,
        falloff: FogFalloff::Linear { start: 3. * size, end: 9. * size },
        ..default()
    };
    commands
        .spawn((Backdrop, Camera3d::default(), Projection::from(lens), Tonemapping::None))
        .insert_if(haze, || !is_field);
    commands.spawn((
        Backdrop,
        DirectionalLight {
            illuminance: 3200.,
            shadow_maps_enabled: scene.has_floor(),
            shadow_depth_bias: size / 300.,
            ..default()
        },
        CascadeShadowConfigBuilder {
            num_cascades: 1,
            minimum_distance: size / 100.,
            maximum_distance: 4. * size,
            ..default()
        }
        .build(),
        Transform::from_xyz(2., 4., 3.).looking_at(Vec3::ZERO, Vec3::Y),
    ));
    if scene.has_floor() {
        let matt = StandardMaterial { perceptual_roughness: 1., ..GROUND.into() };
        commands.spawn((
            Backdrop,
            Mesh3d(meshes.add(Plane3d::new(Vec3::Y, Vec2::splat(50. * size)))),
            MeshMaterial3d(materials.add(matt)),
        ));
    }
}

pub fn look(
    In(Gesture { drag, zoom }): In<Gesture>,
    window: Single<&Window>,
    eye: Option<ResMut<Eye>>,
    scene: Option<Res<Scene>>,
) {
    let (Some(mut eye), Some(scene)) = (eye, scene) else { return };
    let share = drag / window.size().min_element();
    let lowest = if scene.has_floor() { 0.35 } else { 1.8 };
    eye.zoom = (eye.zoom * zoom).clamp(0.15, 6.);
    eye.moved = match scene.is_3d() {
        true => {
            (eye.moved - 3. * share).clamp(Vec2::new(f32::MIN, -1.2), Vec2::new(f32::MAX, lowest))
        }
        false => eye.moved + Vec2::new(-share.x, share.y) * eye.zoom,
    };
}

fn aim(
    eye: Res<Eye>,
    scene: Res<Scene>,
    window: Single<&Window>,
    mut camera: Single<&mut Transform, With<Camera>>,
) {
    let height = match (scene.has_floor(), scene.plays == Subject::Rockfield) {
        (true, _) if !scene.is_3d() => 0.36,
        (true, _) => 0.22,
        (false, true) => 0.,
        (false, false) => 0.15,
    };
    let middle = Vec3::Y * height * scene.scale;
    **camera = if scene.is_3d() {
        let turn = Quat::from_euler(EulerRot::YXZ, 0.5 + eye.moved.x, eye.moved.y - 0.3, 0.);
        let distance = 1.1 * scene.scale * eye.zoom * (window.height() / window.width()).max(1.);
        Transform::from_translation(middle + turn * Vec3::Z * distance).with_rotation(turn)
    } else {
        Transform::from_translation(middle + eye.moved.extend(0.) * scene.scale)
            .with_scale(Vec3::new(eye.zoom, eye.zoom, 1.))
    };
}
