//! One field for two cameras, which drift apart and meet again. Where they overlap, they see the same rocks.

use bevy::{camera::Viewport, prelude::*};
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
    let views =
        [(0, Color::srgb(1., 0.55, 0.2)), (1, Color::srgb(0.3, 0.8, 1.))].map(|(order, color)| {
            let ship = (Mesh2d(hull.clone()), MeshMaterial2d(colors.add(color)));
            let ship = children![(ship, Transform::from_xyz(0., 0., 1.))];
            let camera = commands.spawn((
                Camera2d,
                Camera { order, ..default() },
                Visibility::default(),
                ship,
            ));
            RockfieldView::Camera(camera.id())
        });
    commands.spawn((Rockfield::new(30), RockfieldView::Union(views.into())));
    // UI goes to the camera of highest order, so this is the dividing line.
    commands.spawn((
        Node { width: px(3), height: percent(100), ..default() },
        BackgroundColor(Color::WHITE),
    ));
}

fn split_window(window: Single<&Window>, mut cameras: Query<&mut Camera>) {
    let half = UVec2::new(window.physical_width() / 2, window.physical_height());
    for mut camera in cameras.iter_mut().filter(|_| half.min_element() > 0) {
        let physical_position = UVec2::X * half.x * camera.order as u32;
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
