//! One field for two cameras, which drift apart and meet again. Where they overlap, they see the same rocks.

use bevy::{
    camera::{ScalingMode, Viewport},
    prelude::*,
};
use bevy_rockfield::prelude::*;

pub(crate) fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, RockfieldPlugin::default()))
        .insert_resource(ClearColor(Color::srgb(0.04, 0.04, 0.1)))
        .add_systems(Startup, setup)
        .add_systems(Update, (split_window, fly))
        .run()
}

fn setup(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut colors: ResMut<Assets<ColorMaterial>>,
) {
    let hull =
        meshes.add(Triangle2d::new(Vec2::X * 26., Vec2::new(-18., 16.), Vec2::new(-18., -16.)));
    let scaling_mode = ScalingMode::AutoMin { min_width: 640., min_height: 640. };
    let views =
        [(0, Color::srgb(1., 0.55, 0.2)), (1, Color::srgb(0.3, 0.8, 1.))].map(|(order, color)| {
            let ship = (Mesh2d(hull.clone()), MeshMaterial2d(colors.add(color)));
            let ship = children![(ship, Transform::from_xyz(0., 0., 1.))];
            let camera = commands.spawn((
                Camera2d,
                Projection::from(OrthographicProjection {
                    scaling_mode,
                    ..OrthographicProjection::default_2d()
                }),
                Camera { order, ..default() },
                Visibility::default(),
                ship,
            ));
            RockfieldView::Camera(camera.id())
        });
    commands.spawn((Rockfield::new(30), RockfieldView::Union(views.into())));
    // UI goes to the camera of highest order, so this is the dividing line.
    commands.spawn((Node::default(), BackgroundColor(Color::WHITE)));
}

/// Side by side, or in a tall window one above the other.
fn split_window(
    window: Single<&Window>,
    mut cameras: Query<&mut Camera>,
    mut line: Single<&mut Node>,
) {
    let is_wide = window.width() > window.height();
    let along = if is_wide { UVec2::X } else { UVec2::Y };
    let half = window.physical_size() / (along + 1);
    (line.width, line.height) = if is_wide { (px(3), percent(100)) } else { (percent(100), px(3)) };
    for mut camera in cameras.iter_mut().filter(|_| half.min_element() > 0) {
        let physical_position = along * half * camera.order as u32;
        camera.viewport = Some(Viewport { physical_position, physical_size: half, ..default() });
    }
}

fn fly(time: Res<Time>, mut cameras: Query<(&Camera, &mut Transform)>) {
    let seconds = time.elapsed_secs();
    for (camera, mut transform) in &mut cameras {
        let side = if camera.order == 0 { 1. } else { -1. };
        transform.translation =
            Vec3::new(150. * seconds, side * (300. - 250. * (seconds / 2.).cos()), 0.);
    }
}
