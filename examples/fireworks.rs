//! A night of fireworks over a campfire. Click to send up one more.
//!
//! It needs `bevy_goblyn_blast`'s `presets` feature.

use bevy::{camera::ScalingMode, input::common_conditions::input_just_pressed, prelude::*};
use bevy_goblyn_blast::prelude::*;

/// The whole show: rockets, their trails, their stars, and the stars' trails.
const SHOW: &str = r##"(
    when: Every(0.55),
    blast: (speed: 900, speed_spread: 0.3, launch: Cone((0, 1), 38)),
    throws: (
        chunks: 1, chunk_radius: 7, drag: 1, lifetime: 1.1, particles: true,
        look: (art: Glow, additive: true, tint: "#ffe0a0"),
        emits: [
            (when: Moved(5), throws: (
                chunks: 1, chunk_radius: 4, outward_speed: (0, 35), drag: 3, lifetime: 0.7, lifetime_spread: 0.6,
                look: (art: Glow, additive: true, color_over_life: ["#ffe0a0", "#ff9030", "#c0301000"]),
            )),
            (when: Expires, throws: (
                chunks: 1, chunk_radius: 150, lifetime: 0.3,
                look: (art: Glow, additive: true, color_over_life: ["#fff0d090", "#ff904020", "#ff400000"]),
            )),
            (when: Expires, throws: (
                chunks: 80, chunk_radius: 8, outward_speed: (200, 420), drag: 2.2, lifetime: 1.8, lifetime_spread: 0.4,
                look: (art: Glow, additive: true, tints: ["#ff5070", "#ffd050", "#60c0ff", "#80ff90"], size_over_life: [1, 1, 0.8, 0]),
                emits: [(when: Moved(6), throws: (
                    chunks: 1, chunk_radius: 3.5, start_radius: 2, drag: 4, lifetime: 0.6, lifetime_spread: 0.5, priority: -1,
                    look: (art: Glow, additive: true, color_over_life: ["#ffffffc0", "#b090ff80", "#4040c000"]),
                ))],
            )),
        ],
    ),
)"##;

const GROUND: f32 = -300.;

pub(crate) fn main() -> AppExit {
    let night = BlastSettings::default()
        .with_space(BlastSpace::SideView)
        .with_floor(GROUND)
        .with_gravity(160.);
    App::new()
        .add_plugins((DefaultPlugins, GoblynBlastPlugin::default(), BatchPlugin))
        .insert_resource(night.with_wind(Vec3::X * 30.))
        .insert_resource(ClearColor(Color::srgb_u8(10, 10, 32)))
        .add_systems(Startup, setup)
        .add_systems(Update, click.run_if(input_just_pressed(MouseButton::Left)))
        .run()
}

fn setup(mut commands: Commands) -> Result {
    commands.spawn((ChunkEmitter::from_ron(SHOW)?, Transform::from_xyz(0., GROUND, 0.)));
    commands.spawn((
        ChunkEmitter::campfire().with_particles(true),
        Transform::from_xyz(-440., GROUND + 8., 1.),
    ));

    for angle in [-0.3, 0.3] {
        let pose =
            Transform::from_xyz(-440., GROUND + 8., 2.).with_rotation(Quat::from_rotation_z(angle));
        commands.spawn((Sprite::from_color(Color::srgb_u8(84, 46, 30), Vec2::new(84., 13.)), pose));
    }
    commands.spawn((
        Sprite::from_color(Color::srgb_u8(14, 26, 30), Vec2::new(9000., 2000.)),
        Transform::from_xyz(0., GROUND - 1000., 3.),
    ));
    let scaling_mode = ScalingMode::AutoMin { min_width: 1280., min_height: 720. };
    commands.spawn((
        Camera2d,
        Projection::from(OrthographicProjection {
            scaling_mode,
            ..OrthographicProjection::default_2d()
        }),
    ));
    Ok(())
}

fn click(
    mut commands: Commands,
    window: Single<&Window>,
    camera: Single<(&Camera, &GlobalTransform)>,
) {
    if let Some(Ok(at)) =
        window.cursor_position().map(|at| camera.0.viewport_to_world_2d(camera.1, at))
    {
        commands.trigger(ThrowChunks::at(
            Vec3::new(at.x, GROUND, 0.),
            Blastable::firework().with_particles(true),
        ));
    }
}
