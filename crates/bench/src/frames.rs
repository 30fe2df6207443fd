//! Whole frames: the engine's CPU time above an empty frame, leaving out the driver's threads.

use std::fs;

use bevy::{
    app::PluginsState,
    camera::{RenderTarget, ScalingMode},
    log::LogPlugin,
    prelude::*,
    render::{
        RenderPlugin,
        pipelined_rendering::PipelinedRenderingPlugin,
        render_resource::{PollType, TextureFormat},
        renderer::RenderDevice,
    },
    time::TimeUpdateStrategy,
    window::ExitCondition,
    winit::WinitPlugin,
};
use bevy_enoki::prelude as enoki;
use bevy_goblyn_blast::prelude::*;
use bevy_rockfield::prelude::*;

use crate::{THINGS, median, scenes::*};

const FRAMES: usize = 21;

pub fn measure(scene: &str) {
    let things = if scene.starts_with("1M") { 10 * THINGS } else { THINGS };
    let mut app = renderer(scene);
    let empty = frame_nanos(&mut app);
    let things = populate(&mut app, scene, things);
    println!("{scene}\t{}", (frame_nanos(&mut app) - empty) / f64::from(things));
}

/// An app that draws the whole view to a 64x64 image.
fn renderer(scene: &str) -> App {
    let mut app = App::new();
    let plugins = DefaultPlugins
        .set(WindowPlugin {
            primary_window: None,
            exit_condition: ExitCondition::DontExit,
            ..default()
        })
        .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
        .disable::<WinitPlugin>()
        .disable::<LogPlugin>()
        .disable::<PipelinedRenderingPlugin>();
    app.add_plugins((
        plugins,
        enoki::EnokiPlugin,
        RockfieldPlugin::default(),
        GoblynBlastPlugin::default(),
    ))
    .insert_resource(TimeUpdateStrategy::ManualDuration(FRAME));
    if !scene.contains("sprite") {
        app.add_plugins(BatchPlugin);
    }
    if scene.contains("untracked") {
        app.insert_resource(StaticTransformOptimizations::Disabled);
    }
    while app.plugins_state() == PluginsState::Adding {
        bevy::tasks::tick_global_task_pools_on_main_thread();
    }
    app.finish();
    app.cleanup();

    let image = Image::new_target_texture(64, 64, TextureFormat::Rgba8UnormSrgb, None);
    let target =
        RenderTarget::Image(app.world_mut().resource_mut::<Assets<Image>>().add(image).into());
    let scaling_mode = ScalingMode::Fixed { width: VIEW.x, height: VIEW.y };
    let projection =
        OrthographicProjection { scaling_mode, ..OrthographicProjection::default_2d() };
    app.world_mut().spawn((Camera2d, target, Projection::Orthographic(projection), Msaa::Off));
    app
}

/// Sets up `scene`, and returns how many things it really has.
fn populate(app: &mut App, scene: &str, things: u32) -> u32 {
    if scene.contains("rocks") {
        let look = if scene.contains("undrawn") { Look::none() } else { default() };
        app.world_mut().spawn((field(things), look));
        app.update();
        return count::<Rock>(app);
    }
    if scene.contains("enoki") {
        return particles(app, things);
    }
    let shadow = if scene.contains("shadows") { 0.3 } else { 0. };
    app.insert_resource(slow_fall(things))
        .insert_resource(ChunkLooks::default().with_shadow(shadow));
    blast_crowd(app.world_mut(), things, None);
    app.update();
    if scene.contains("resting") || scene.contains("remains") {
        slam(app.world_mut());
        app.update();
    }
    if scene.contains("remains") {
        app.insert_resource(Remains::new(things, 0.)).insert_resource(slow_fall(0)).update();
        return app.world().resource::<Remains>().count() as u32;
    }
    count::<Chunk>(app)
}

fn particles(app: &mut App, things: u32) -> u32 {
    let effect = app.world_mut().resource_mut::<Assets<_>>().add(enoki::Particle2dEffect {
        spawn_rate: 0.,
        spawn_amount: things,
        emission_shape: enoki::EmissionShape::Circle(2500.),
        lifetime: enoki::Rval(1e4, 0.),
        angular_speed: Some(enoki::Rval(1., 0.5)),
        scale: Some(enoki::Rval(40., 0.)),
        ..default()
    });
    let spawner = (
        enoki::ParticleSpawner::default(),
        enoki::ParticleEffectHandle(effect),
        enoki::OneShot::Deactivate,
    );
    let spawner = app.world_mut().spawn(spawner).id();
    (0..5).for_each(|_| app.update());
    app.world().get::<enoki::ParticleStore>(spawner).unwrap().len() as u32
}

/// The median of some frames, after a few to settle.
fn frame_nanos(app: &mut App) -> f64 {
    let mut frame = || {
        let start = engine_nanos();
        app.update();
        app.world().resource::<RenderDevice>().poll(PollType::wait_indefinitely()).unwrap();
        engine_nanos() - start
    };
    median((0..FRAMES + 10).map(|_| frame() as f64).skip(10).collect())
}

/// The CPU time so far of the main thread and Bevy's task pools.
fn engine_nanos() -> u64 {
    // Linux brings a thread's total up to date when it sleeps.
    std::thread::sleep(std::time::Duration::from_micros(200));
    let threads = fs::read_dir("/proc/self/task").expect("frame times need Linux");
    let nanos = threads.filter_map(|thread| {
        let path = thread.ok()?.path();
        let name = fs::read_to_string(path.join("comm")).ok()?;
        let is_engine = path.ends_with(std::process::id().to_string())
            || name.contains("Task")
            || name.contains("Compute");
        fs::read_to_string(path.join("schedstat"))
            .ok()
            .filter(|_| is_engine)?
            .split(' ')
            .next()?
            .parse::<u64>()
            .ok()
    });
    nanos.sum()
}
