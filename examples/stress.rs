//! Many rocks and chunks, with live counts and frame times. Run it with `--release`.

use bevy::{
    camera::ScalingMode,
    diagnostic::{DiagnosticPath, DiagnosticsStore, FrameTimeDiagnosticsPlugin},
    prelude::*,
    window::PresentMode,
};
use bevy_goblyn_blast::prelude::*;
use bevy_rockfield::prelude::*;

#[derive(Resource)]
struct Load {
    /// Rocks in view, and about as many chunks.
    things: u32,
    drawing: Drawing,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Drawing {
    Particles,
    Batches,
    Sprites,
}

impl Drawing {
    fn next(self) -> Self {
        match self {
            Self::Particles => Self::Batches,
            Self::Batches => Self::Sprites,
            Self::Sprites => Self::Particles,
        }
    }
}

pub(crate) fn main() -> AppExit {
    App::new()
        .add_plugins((
            DefaultPlugins,
            RockfieldPlugin::default(),
            GoblynBlastPlugin::default(),
            BatchPlugin,
            DirectMotionPlugin,
        ))
        .add_plugins((
            FrameTimeDiagnosticsPlugin::default(),
            RockfieldDiagnosticsPlugin,
            BlastDiagnosticsPlugin,
        ))
        .insert_resource(Load { things: 7813, drawing: Drawing::Particles })
        .insert_resource(Remains::new(1_000_000, -2.))
        .insert_resource(ClearColor(Color::srgb(0.04, 0.04, 0.1)))
        .add_systems(Startup, setup)
        .add_systems(
            Update,
            (read_keys, apply.run_if(resource_changed::<Load>), fountain, show_figures).chain(),
        )
        .run()
}

fn setup(mut commands: Commands, mut window: Single<&mut Window>) {
    window.title =
        "Up and Down double and halve, Left switches the drawing, and Right clears remains".into();
    window.present_mode = PresentMode::AutoNoVsync;
    let scaling_mode = ScalingMode::AutoMin { min_width: 1000., min_height: 720. };
    let projection =
        OrthographicProjection { scaling_mode, ..OrthographicProjection::default_2d() };
    commands.spawn((Camera2d, Msaa::Off, Projection::from(projection)));
    commands.spawn(Rockfield::new(0).with_radius(1.0..=3.0).with_depth(-1.0..=-1.0));
    commands.spawn((
        Text::default(),
        TextFont::from_font_size(FontSize::Px(14.)),
        BackgroundColor(Color::BLACK),
    ));
}

fn read_keys(
    keys: Res<ButtonInput<KeyCode>>,
    mut load: ResMut<Load>,
    mut remains: ResMut<Remains>,
) {
    for key in keys.get_just_pressed() {
        match key {
            KeyCode::ArrowUp if load.things < 1_000_000 => load.things *= 2,
            KeyCode::ArrowDown if load.things > 4000 => load.things /= 2,
            KeyCode::ArrowLeft => load.drawing = load.drawing.next(),
            KeyCode::ArrowRight => remains.clear(),
            _ => {}
        }
    }
}

fn apply(mut commands: Commands, load: Res<Load>, mut field: Single<(Entity, &mut Rockfield)>) {
    let look = Look::default().with_batching(load.drawing != Drawing::Sprites);
    field.1.particles = load.drawing == Drawing::Particles;
    field.1.set_count(load.things);
    commands.entity(field.0).insert(look.clone()).trigger(RestartRockfield::new);
    commands.insert_resource(ChunkLooks::new(look.with_tint(Color::srgb(1.6, 0.9, 0.3))));
    commands
        .insert_resource(BlastSettings::default().with_gravity(500.).with_max_chunks(load.things));
    commands.trigger(ClearChunks);
}

fn fountain(mut commands: Commands, time: Res<Time>, load: Res<Load>) {
    let source = (Vec2::from_angle(time.elapsed_secs() / 2.) * Vec2::new(400., 120.)
        - Vec2::Y * 120.)
        .extend(0.);
    let mut chunks = Blastable::new((load.things as f32 * time.delta_secs() / 3.) as u32)
        .with_chunk_radius(2.5)
        .with_bounce(0.3, 0.5);
    if load.drawing == Drawing::Particles {
        chunks = chunks.with_particles(true).with_lifetime(3.).with_shrink(0.5);
    }
    commands.trigger(ThrowChunks::new(source, chunks, Blast::new(source, 0.).with_speed(450.)));
}

fn show_figures(
    store: Res<DiagnosticsStore>,
    load: Res<Load>,
    remains: Res<Remains>,
    mut text: Single<&mut Text>,
) {
    let figure =
        |path: DiagnosticPath| store.get(&path).and_then(|figure| figure.smoothed()).unwrap_or(0.);
    let frame = figure(FrameTimeDiagnosticsPlugin::FRAME_TIME);
    if load.drawing == Drawing::Particles {
        text.0 = format!(
            " {frame:.1} ms a frame, Particles \n {} rocks, and as many chunks ",
            load.things
        );
        return;
    }
    text.0 = format!(
        " {frame:.1} ms a frame, {:?}, {:.0} rocks \n {:.0} flying, {:.0} resting, {} remains ",
        load.drawing,
        figure(RockfieldDiagnosticsPlugin::IN_VIEW),
        figure(BlastDiagnosticsPlugin::FLYING),
        figure(BlastDiagnosticsPlugin::RESTING),
        remains.count(),
    );
}
