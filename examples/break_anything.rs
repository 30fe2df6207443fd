//! One line breaks whatever is drawn: a robot of sprites, a word and a mesh. Click one, or wait.
//!
//! It needs `bevy_goblyn_blast`'s `text` feature.

use bevy::{camera::ScalingMode, input::common_conditions::input_just_pressed, prelude::*};
use bevy_goblyn_blast::prelude::*;

const FLOOR: f32 = -200.;

/// Runs while the victims stand, and then breaks them all. The first click puts it out for good.
#[derive(Resource)]
struct Fuse(Timer);

pub(crate) fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, GoblynBlastPlugin::default()))
        .insert_resource(
            BlastSettings::default().with_space(BlastSpace::SideView).with_floor(FLOOR),
        )
        .insert_resource(ClearColor(Color::srgb_u8(28, 26, 52)))
        .insert_resource(Fuse(Timer::from_seconds(5., TimerMode::Repeating)))
        .add_systems(Startup, set_stage)
        .add_systems(
            Update,
            build.run_if(not(any_with_component::<Blastable>.or_else(any_with_component::<Chunk>))),
        )
        .add_systems(Update, burn.run_if(any_with_component::<Blastable>))
        .add_systems(Update, click.run_if(input_just_pressed(MouseButton::Left)))
        .run()
}

fn block(color: Color, [x, y, z]: [f32; 3], [width, height]: [f32; 2]) -> impl Bundle {
    (Sprite::from_color(color, Vec2::new(width, height)), Transform::from_xyz(x, y, z))
}

fn set_stage(mut commands: Commands) {
    let scaling_mode = ScalingMode::AutoMin { min_width: 1200., min_height: 640. };
    commands.spawn((
        Camera2d,
        Projection::from(OrthographicProjection {
            scaling_mode,
            ..OrthographicProjection::default_2d()
        }),
    ));
    commands.spawn(block(Color::srgb_u8(58, 52, 96), [0., FLOOR - 1000., -1.], [9000., 2000.]));
}

fn build(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut colors: ResMut<Assets<ColorMaterial>>,
) {
    let victim = Blastable::cut(28)
        .with_outward_speed(120.0..=320.0)
        .with_spin(-5.0..=5.0)
        .with_bounce(0.35, 0.6)
        .with_lifetime(2.5)
        .with_fade(0.5);
    let at = |x, height| Transform::from_xyz(x, FLOOR + height, 0.);

    let (steel, shade, light) =
        (Color::srgb_u8(120, 190, 230), Color::srgb_u8(70, 120, 175), Color::srgb_u8(255, 220, 90));
    let robot = children![
        block(steel, [0., 135., 0.1], [130., 120.]),
        block(Color::srgb_u8(240, 90, 100), [0., 145., 0.2], [56., 40.]),
        block(steel, [0., 240., 0.1], [96., 76.]),
        block(light, [-22., 246., 0.2], [20., 20.]),
        block(light, [22., 246., 0.2], [20., 20.]),
        block(shade, [0., 219., 0.2], [50., 8.]),
        block(shade, [0., 240., 0.], [14., 130.]),
        block(shade, [-86., 138., 0.], [30., 104.]),
        block(shade, [86., 138., 0.], [30., 104.]),
        block(shade, [-34., 40., 0.], [38., 80.]),
        block(shade, [34., 40., 0.], [38., 80.]),
    ];
    commands.spawn((victim.clone(), at(-400., 0.), Visibility::default(), robot));

    commands.spawn((
        victim.clone(),
        at(0., 150.),
        Text2d::new("RUBBLE"),
        TextFont::from_font_size(130.),
        TextColor(light),
    ));

    let wheel = Annulus::new(60., 130.).mesh().resolution(12).build();
    let hues = (0..wheel.count_vertices())
        .map(|index| Color::hsl(15. * index as f32, 0.85, 0.62).to_linear().to_f32_array());
    let hues: Vec<_> = hues.collect();
    let wheel = meshes.add(wheel.with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, hues));
    commands.spawn((
        victim,
        at(410., 130.),
        Mesh2d(wheel),
        MeshMaterial2d(colors.add(Color::WHITE)),
    ));
}

fn burn(mut commands: Commands, time: Res<Time>, mut fuse: If<ResMut<Fuse>>) {
    let Fuse(timer) = &mut **fuse;
    if timer.tick(time.delta()).just_finished() {
        commands.trigger(Blast::new(Vec3::Y * FLOOR, 2000.).with_speed(480.).with_min_angle(70.));
    }
}

fn click(
    mut commands: Commands,
    window: Single<&Window>,
    camera: Single<(&Camera, &GlobalTransform)>,
) {
    commands.remove_resource::<Fuse>();
    let (camera, pose) = *camera;
    let Some(cursor) = window.cursor_position() else { return };
    let Ok(at) = camera.viewport_to_world_2d(pose, cursor) else { return };
    commands.trigger(Blast::new(at.extend(0.), 60.).with_launch(Launch::Radial).with_rethrow(true));
}
