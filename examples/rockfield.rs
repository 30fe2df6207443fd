//! Keeps 40 rocks in view while the camera wanders. The arrow keys steer it too.

use bevy::{camera::ScalingMode, prelude::*};
use bevy_rockfield::prelude::*;

pub(crate) fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, RockfieldPlugin::default()))
        .insert_resource(ClearColor(Color::srgb(0.04, 0.04, 0.1)))
        .add_systems(Startup, setup)
        .add_systems(Update, move_camera)
        .run()
}

fn setup(mut commands: Commands) {
    let scaling_mode = ScalingMode::AutoMin { min_width: 720., min_height: 720. };
    commands.spawn((
        Camera2d,
        Projection::from(OrthographicProjection {
            scaling_mode,
            ..OrthographicProjection::default_2d()
        }),
    ));
    commands.spawn(
        Rockfield::new(40)
            .with_velocity(Vec2::new(-120., -40.), Vec2::new(-40., 40.))
            .with_radius(12.0..=40.0),
    );
}

/// The field follows the camera by itself, so there is nothing to tell it.
fn move_camera(
    time: Res<Time>,
    keys: Res<ButtonInput<KeyCode>>,
    mut camera: Single<&mut Transform, With<Camera>>,
) {
    let held = |key| f32::from(keys.pressed(key));
    let steering = Vec2::new(
        held(KeyCode::ArrowRight) - held(KeyCode::ArrowLeft),
        held(KeyCode::ArrowUp) - held(KeyCode::ArrowDown),
    );
    let velocity = 80. * Vec2::from_angle(time.elapsed_secs() / 3.) + 600. * steering;
    camera.translation += velocity.extend(0.) * time.delta_secs();
}
