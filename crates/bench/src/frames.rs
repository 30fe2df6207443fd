//! Whole frames: the CPU time above an empty frame, of the engine's threads and of the driver's.

use std::{fs, time::Duration};

use bevy::{
    app::PluginsState,
    camera::{RenderTarget, ScalingMode},
    core_pipeline::tonemapping::Tonemapping,
    log::LogPlugin,
    math::DVec2,
    prelude::*,
    render::{
        RenderPlugin,
        pipelined_rendering::PipelinedRenderingPlugin,
        render_resource::{PollType, TextureFormat},
        renderer::RenderDevice,
    },
    time::TimeUpdateStrategy,
    window::ExitCondition,
};
use bevy_enoki::prelude as enoki;
use bevy_goblyn_blast::prelude::*;
use bevy_rockfield::prelude::*;

use crate::{THINGS, effects, median, scenes::*};

const FRAMES: usize = 21;

/// Ends the name of a scene's figure for the driver's threads, where a software driver runs the shaders.
pub const IN_DRIVER: &str = ", in the driver";

pub fn measure(scene: &str) {
    let things = match scene.split(' ').next() {
        Some("1M") => 10 * THINGS,
        Some("1,000") => 1000,
        Some("200") => 200,
        _ => THINGS,
    };
    let mut app = renderer(scene);
    let empty = frame_nanos(&mut app);
    let alive = populate(&mut app, scene, things);
    let mut nanos = frame_nanos(&mut app);
    // These add less than an empty frame varies by, so they are timed whole.
    if things > 200 && !is_weather(scene) && !scene.contains("walls") {
        nanos = (nanos - empty) / f64::from(alive);
    }
    println!("{scene}\t{}\n{scene}{IN_DRIVER}\t{}", nanos.x, nanos.y);
}

fn is_weather(scene: &str) -> bool {
    scene.contains("stars") || scene.contains("flakes")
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
    if scene.contains("direct") {
        app.add_plugins(DirectMotionPlugin);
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
    let mut camera = app.world_mut().spawn((target, Msaa::Off));
    match scene.contains("3D") {
        true => camera.insert((
            Camera3d::default(),
            Tonemapping::None,
            Transform::from_xyz(0., 0., 20_000.),
        )),
        false => camera.insert((Camera2d, Projection::Orthographic(projection.clone()))),
    };
    if scene.contains("two cameras") {
        let second = Camera { order: 1, ..default() };
        let target = camera.get::<RenderTarget>().unwrap().clone();
        app.world_mut().spawn((
            Camera2d,
            second,
            target,
            Msaa::Off,
            Projection::Orthographic(projection),
        ));
    }
    app
}

/// Sets up `scene`, as it would be after some minutes of play. Returns how many things it has.
fn populate(app: &mut App, scene: &str, things: u32) -> u32 {
    if scene.contains("effect") || scene.contains("explosions") {
        return match (scene.contains("enoki"), scene.contains("explosions")) {
            (true, false) => effects::enoki_effect(app, scene, things),
            (true, true) => effects::enoki_explosions(app),
            (false, _) => effects::effect(app, scene, things),
        };
    }
    if is_weather(scene) {
        let weather = Rockfield::new(things).with_radius(4.0..=8.0).with_particles(true);
        app.world_mut().spawn((weather, Look::glow()));
        return things;
    }
    if scene == "particle rocks" {
        let field = app.world_mut().spawn(field(things)).id();
        app.world_mut().get_mut::<Rockfield>(field).unwrap().particles = true;
        return things;
    }
    if scene.contains("walls") {
        return walls(app, scene.contains("chipped"));
    }
    if scene.contains("horde") {
        return effects::horde(app, if scene.contains("4 images") { 4 } else { 1 });
    }
    if scene.contains("3D chunks") {
        return effects::stones(
            app,
            scene.contains("fade"),
            if scene.contains("materials") { 500 } else { 1 },
        );
    }
    if scene.contains("3D") {
        return meshes(app, scene.contains("by hand"));
    }
    if scene.contains("enoki") {
        return particles(app, things);
    }
    let look = if scene.contains("100 images") {
        let mut images = app.world_mut().resource_mut::<Assets<Image>>();
        Look::images((0..100).map(|_| images.add(Image::default())))
    } else {
        default()
    };
    if scene.contains("rocks") {
        let field = app.world_mut().spawn((field(things), look)).id();
        if scene.contains("depth") {
            app.world_mut().get_mut::<Rockfield>(field).unwrap().depth = (-2.0..=-1.0).into();
        }
        // Five minutes, in steps that are not drawn.
        for _ in 0..60 {
            app.world_mut().resource_mut::<Time>().advance_by(Duration::from_secs(5));
            app.world_mut().run_schedule(PostUpdate);
            app.world_mut().clear_trackers();
        }
        return count::<Rock>(app);
    }

    let mut settings = slow_fall(things);
    settings.depth = scene.contains("depth").then(|| (1.0..=2.0).into());
    let shadow = if scene.contains("shadows") { 0.3 } else { 0. };
    app.insert_resource(settings).insert_resource(ChunkLooks::new(look).with_shadow(shadow));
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
    shuffle::<Chunk>(app);
    count::<Chunk>(app)
}

/// Walls that stand, each with a hole of its own if they are `chipped`.
fn walls(app: &mut App, chipped: bool) -> u32 {
    let world = app.world_mut();
    let mesh = Mesh3d(world.resource_mut::<Assets<Mesh>>().add(Cuboid::new(400., 300., 25.)));
    let material =
        MeshMaterial3d(world.resource_mut::<Assets<StandardMaterial>>().add(Color::WHITE));
    for pose in (0..100).map(spread) {
        world.spawn((
            Blastable::cut(120).with_chips(HeldBy::Base),
            mesh.clone(),
            material.clone(),
            pose,
        ));
        if chipped {
            world.trigger(Blast::new(pose.translation + pose.translation / 40., 10.));
        }
    }
    app.update();
    app.world_mut().trigger(ClearChunks);
    100
}

/// Leaves the rows of `C`'s tables in no order, as a long battle does.
fn shuffle<C: Component>(app: &mut App) {
    let mut things: Vec<_> = (0..).zip(all::<C>(app)).collect();
    things.sort_by_key(|&(index, _)| spread(index).translation.x as i32);
    for (_, thing) in things {
        // Out of its table, and back in at the end.
        app.world_mut().entity_mut(thing).insert(Name::default()).remove::<Name>();
    }
}

/// A box of rocks with a 3D look, or entities with the same poses and meshes that a plain system moves.
fn meshes(app: &mut App, by_hand: bool) -> u32 {
    #[derive(Component)]
    struct Motion(Vec3, Vec3);

    let world = app.world_mut();
    let mesh = world.resource_mut::<Assets<Mesh>>().add(Tetrahedron::default());
    let material = world.resource_mut::<Assets<StandardMaterial>>().add(Color::WHITE);
    let view = RockfieldView::Box { center: Vec3::ZERO, size: Vec3::splat(9000.) };
    let field = world.spawn((Rockfield::new(20_000).with_seed(1), view)).id();
    for _ in 0..60 {
        world.resource_mut::<Time>().advance_by(Duration::from_secs(5));
        world.run_schedule(PostUpdate);
        world.clear_trackers();
    }
    let things = count::<Rock>(app);
    let world = app.world_mut();
    if !by_hand {
        world.entity_mut(field).insert(Look3d::meshes([mesh]).with_material(material));
        // Another minute, so that the models' rows are shuffled too.
        for _ in 0..30 {
            world.resource_mut::<Time>().advance_by(Duration::from_secs(2));
            world.run_schedule(PostUpdate);
        }
        return things;
    }
    let mut rocks = world.query::<(&Rock, &Drift, &Transform)>();
    let twins = rocks.iter(world).map(|(rock, drift, pose)| {
        let look = (Mesh3d(mesh.clone()), MeshMaterial3d(material.clone()));
        (pose.with_scale(Vec3::splat(rock.radius)), Motion(drift.velocity, drift.spin), look)
    });
    let twins: Vec<_> = twins.collect();
    world.despawn(field);
    world.spawn_batch(twins);
    app.add_systems(Update, |time: Res<Time>, mut things: Query<(&mut Transform, &Motion)>| {
        for (mut pose, Motion(velocity, spin)) in &mut things {
            pose.translation += velocity * time.delta_secs();
            pose.rotate(Quat::from_scaled_axis(spin * time.delta_secs()));
        }
    });
    things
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
    for _ in 0..5 {
        app.update();
    }
    app.world().get::<enoki::ParticleStore>(spawner).unwrap().len() as u32
}

/// The median of some frames, after a few to settle: for the engine, and for the driver.
fn frame_nanos(app: &mut App) -> DVec2 {
    let mut frame = || {
        let start = cpu_nanos();
        app.update();
        app.world().resource::<RenderDevice>().poll(PollType::wait_indefinitely()).unwrap();
        cpu_nanos() - start
    };
    let frames: Vec<_> = (0..FRAMES + 10).map(|_| frame()).skip(10).collect();
    [0, 1].map(|part| median(frames.iter().map(|frame| frame[part]).collect())).into()
}

/// The CPU time so far of the main thread and Bevy's task pools, and that of all other threads.
fn cpu_nanos() -> DVec2 {
    // Linux brings a thread's total up to date when it sleeps.
    std::thread::sleep(std::time::Duration::from_micros(200));
    let threads = fs::read_dir("/proc/self/task").expect("frame times need Linux");
    let nanos = threads.filter_map(|thread| {
        let path = thread.ok()?.path();
        let name = fs::read_to_string(path.join("comm")).ok()?;
        let is_engine = path.ends_with(std::process::id().to_string())
            || name.contains("Task")
            || name.contains("Compute");
        let times = fs::read_to_string(path.join("schedstat")).ok()?;
        let nanos: f64 = times.split(' ').next()?.parse().ok()?;
        Some(nanos * if is_engine { DVec2::X } else { DVec2::Y })
    });
    nanos.sum()
}
