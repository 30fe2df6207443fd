//! The world being tuned, and the camera that looks at it.

use bevy::{
    camera::ScalingMode,
    input::{common_conditions::input_just_pressed, mouse::AccumulatedMouseScroll},
    prelude::*,
};
use bevy_goblyn_blast::prelude::*;
use bevy_rockfield::prelude::*;

use super::{
    knobs::{Tuning, VIEW},
    panel,
};

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn).add_systems(
        Update,
        (
            (
                apply.run_if(resource_changed::<Tuning>),
                click.run_if(input_just_pressed(MouseButton::Left)),
            )
                .chain(),
            move_camera,
            toggle_gizmos.run_if(input_just_pressed(KeyCode::KeyG)),
            restart.run_if(input_just_pressed(KeyCode::KeyR)),
        ),
    );
}

#[derive(Component)]
struct Eye;

/// The field fills a smaller camera that draws nothing, so that its edges can be watched.
fn spawn(mut commands: Commands, tuning: Res<Tuning>) {
    let eye = commands.spawn((Eye, rubble_demo_shell::screen_camera(1280.))).id();
    let scaling_mode = ScalingMode::Fixed { width: VIEW.x, height: VIEW.y };
    let watched = commands.spawn((
        (Camera { is_active: false, order: -1, ..default() }, Camera2d, ChildOf(eye)),
        Projection::Orthographic(OrthographicProjection {
            scaling_mode,
            ..OrthographicProjection::default_2d()
        }),
        Transform::from_xyz(panel::WIDTH / 2., 40., 0.),
    ));
    let view = RockfieldView::Camera(watched.id());
    commands.spawn((tuning.settings().field, view, BlastableRocks));
}

fn apply(mut commands: Commands, tuning: Res<Tuning>, field: Single<(Entity, &Rockfield)>) {
    let ((field, old), settings) = (*field, tuning.settings());
    // Rocks that stand still never come in through the edges.
    let restarts = (settings.field.no_overlap || old.no_overlap) && *old != settings.field;
    commands.entity(field).insert((settings.field, settings.victim));
    if restarts {
        commands.trigger(RestartRockfield::new(field));
    }
    commands.insert_resource(settings.world);
}

fn click(
    mut commands: Commands,
    tuning: Res<Tuning>,
    window: Single<&Window>,
    scale: Res<UiScale>,
    eye: Single<(&Camera, &GlobalTransform), With<Eye>>,
) {
    let cursor = window.cursor_position().filter(|cursor| cursor.x > panel::WIDTH * scale.0);
    let Some(Ok(at)) = cursor.map(|cursor| eye.0.viewport_to_world_2d(eye.1, cursor)) else {
        return;
    };
    commands.trigger(tuning.settings().blast.with_source(at.extend(0.)));
}

fn move_camera(
    time: Res<Time>,
    keys: Res<ButtonInput<KeyCode>>,
    scroll: Res<AccumulatedMouseScroll>,
    mut eye: Single<&mut Transform, With<Eye>>,
) {
    let dt = time.delta_secs();
    let pan =
        eye.rotation * (rubble_demo_shell::steering(&keys).extend(0.) * eye.scale * 600. * dt);
    eye.translation += pan;
    eye.rotate_z(
        (f32::from(keys.pressed(KeyCode::KeyQ)) - f32::from(keys.pressed(KeyCode::KeyE))) * dt,
    );
    let zoom = (eye.scale.x * 0.9_f32.powf(scroll.delta.y.clamp(-1., 1.))).clamp(0.2, 8.);
    eye.scale = Vec3::new(zoom, zoom, 1.);
}

fn toggle_gizmos(mut store: ResMut<GizmoConfigStore>) {
    store.config_mut::<RockfieldGizmos>().0.enabled ^= true;
    store.config_mut::<BlastGizmos>().0.enabled ^= true;
}

fn restart(mut commands: Commands, field: Single<Entity, With<Rockfield>>) {
    commands.trigger(RestartRockfield::new(*field));
    commands.trigger(ClearChunks);
}
