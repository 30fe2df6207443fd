//! Turns a crowd into a fountain: every three seconds, and wherever you click.

use std::time::Duration;

use bevy::{
    input::common_conditions::input_just_pressed, prelude::*, time::common_conditions::on_timer,
};
use bevy_goblyn_blast::prelude::*;

pub(crate) fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, GoblynBlastPlugin::default()))
        .insert_resource(ClearColor(Color::srgb(0.2, 0.33, 0.27)))
        .add_systems(Startup, |mut commands: Commands| _ = commands.spawn(Camera2d))
        .add_systems(
            Update,
            crowd.run_if(
                not(any_with_component::<Blastable>).and_then(not(any_with_component::<Flight>)),
            ),
        )
        .add_systems(Update, go_off.run_if(on_timer(Duration::from_secs(3))))
        .add_systems(Update, click.run_if(input_just_pressed(MouseButton::Left)))
        .run()
}

fn crowd(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut colors: ResMut<Assets<ColorMaterial>>,
) {
    let look = (
        Mesh2d(meshes.add(Circle::new(11.))),
        MeshMaterial2d(colors.add(Color::srgb(0.9, 0.7, 0.4))),
    );
    for n in 1..=120 {
        let spot = Vec2::from_angle(n as f32 * 2.4) * 16. * (n as f32).sqrt();
        let victim = Blastable::new(4).with_bounce(0.4, 0.7).with_lifetime(3.).with_shrink(0.5);
        commands.spawn((victim, Transform::from_translation(spot.extend(0.)), look.clone()));
    }
}

fn go_off(mut commands: Commands) {
    commands.trigger(Blast::new(Vec3::ZERO, 400.).with_speed(800.));
}

fn click(
    mut commands: Commands,
    window: Single<&Window>,
    camera: Single<(&Camera, &GlobalTransform)>,
) {
    let (camera, pose) = *camera;
    if let Some(Ok(at)) = window.cursor_position().map(|at| camera.viewport_to_world_2d(pose, at)) {
        commands.trigger(Blast::new(at.extend(0.), 100.).with_rethrow(true));
    }
}
