//! Turns a crowd into a fountain: every three seconds, and wherever you click.

use std::time::Duration;

use bevy::{
    camera::ScalingMode, input::common_conditions::input_just_pressed, prelude::*,
    time::common_conditions::on_timer,
};
use bevy_goblyn_blast::prelude::*;

const MIDDLE: Vec3 = Vec3::new(0., -100., 0.);

pub(crate) fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, GoblynBlastPlugin::default()))
        .insert_resource(ClearColor(Color::srgb(0.2, 0.2, 0.3)))
        .add_systems(Startup, setup)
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

fn setup(mut commands: Commands) {
    let scaling_mode = ScalingMode::AutoMin { min_width: 900., min_height: 720. };
    commands.spawn((
        Camera2d,
        Projection::from(OrthographicProjection {
            scaling_mode,
            ..OrthographicProjection::default_2d()
        }),
    ));
}

fn crowd(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut colors: ResMut<Assets<ColorMaterial>>,
) {
    let disc = Mesh2d(meshes.add(Circle::new(14.)));
    let victim = Blastable::cut(5);
    let victim = victim.with_lifetime(3.).with_shrink(0.5);
    for n in (1..=120).map(|n| n as f32) {
        let spot = Vec2::from_angle(n * 2.4) * n.sqrt() * Vec2::new(26., 14.) + MIDDLE.xy();
        let color = Color::hsl(2. * n, 0.9, 0.65);
        commands.spawn((
            victim.clone(),
            Transform::from_translation(spot.extend(0.)),
            (disc.clone(), MeshMaterial2d(colors.add(color))),
        ));
    }
}

fn go_off(mut commands: Commands) {
    commands.trigger(Blast::new(MIDDLE, 400.).with_speed(900.));
    commands.trigger(ThrowChunks::at(MIDDLE, Blastable::explosion().with_particles(true)));
}

fn click(
    mut commands: Commands,
    window: Single<&Window>,
    camera: Single<(&Camera, &GlobalTransform)>,
) {
    let (camera, pose) = *camera;
    if let Some(Ok(at)) = window.cursor_position().map(|at| camera.viewport_to_world_2d(pose, at)) {
        commands.trigger(Blast::new(at.extend(0.), 100.).with_rethrow(true));
        commands.trigger(ThrowChunks::at(
            at.extend(1.),
            Blastable::explosion().scaled(0.6).with_particles(true),
        ));
    }
}
