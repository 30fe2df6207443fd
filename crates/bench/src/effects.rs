//! Whole frames of things that are born, change and die, for `frames.rs`.

use bevy::prelude::*;
use bevy_enoki::prelude as enoki;
use bevy_goblyn_blast::prelude::*;

use crate::{THINGS, scenes::*};

const GRAVITY: f32 = 1800.;
/// This many ready explosions in each frame keep about 100,000 chunks alive.
const EXPLOSIONS: u32 = 34;

/// Throws `effect` from this many places in every frame, until the number of chunks is steady. Returns that number.
fn keep_throwing(app: &mut App, effect: Blastable, throws: u32) -> u32 {
    let alive = alive_from(&effect, 60. * throws as f32);
    app.add_systems(Update, move |mut commands: Commands, mut thrown: Local<u32>| {
        for _ in 0..throws {
            *thrown += 1;
            commands.trigger(ThrowChunks::at(spread(*thrown).translation, effect.clone()));
        }
    });
    play_undrawn(app);
    alive
}

/// The mean number of chunks that are alive, if `effect` is thrown at some `rate` a second.
fn alive_from(effect: &Blastable, rate: f32) -> u32 {
    let seconds = |part: &Blastable| {
        part.chunks as f32 * part.lifetime.unwrap() * (1. - part.lifetime_spread / 2.)
    };
    (rate * [effect].into_iter().chain(&effect.extras).map(seconds).sum::<f32>()) as u32
}

/// Four seconds, which are much quicker undrawn.
fn play_undrawn(app: &mut App) {
    for _ in 0..240 {
        app.world_mut().resource_mut::<Time>().advance_by(FRAME);
        app.world_mut().run_schedule(Update);
        app.world_mut().run_schedule(PostUpdate);
        app.world_mut().clear_trackers();
    }
}

/// About this many `things` that are additive and live for a second, with drag, curves and a fade; or ready explosions.
pub fn effect(app: &mut App, scene: &str, things: u32) -> u32 {
    let particles = scene.contains("particle");
    let space = if scene.contains("3D") { BlastSpace::Weightless3d } else { BlastSpace::TopDown };
    app.insert_resource(slow_fall(2 * THINGS).with_space(space).with_gravity(GRAVITY));
    if scene.contains("no shadows") {
        app.insert_resource(ChunkLooks::default().with_shadow(0.));
    }
    if scene.contains("explosions") {
        return keep_throwing(app, Blastable::explosion().with_particles(particles), EXPLOSIONS);
    }
    let look = Look::glow()
        .with_additive(!scene.contains("sorted"))
        .with_color_over_life(EasingCurve::new(
            LinearRgba::WHITE,
            LinearRgba::RED,
            EaseFunction::Linear,
        ))
        .with_size_over_life(EasingCurve::new(1., 3., EaseFunction::Linear));
    let sparks = Blastable::new(98)
        .with_chunk_radius(10.)
        .with_outward_speed(100.0..=400.0)
        .with_gravity_scale(0.);
    let sparks = sparks
        .with_drag(2.)
        .with_lifetime(1.)
        .with_fade(0.5)
        .with_look(look)
        .with_particles(particles);
    if scene.contains("tiles") {
        let mut tiles = TileTerrain::new(Vec2::ZERO, 40.);
        for (x, shelf) in (-160..160).flat_map(|x| (-9..9).map(move |shelf| (x, shelf))) {
            if (x + shelf * 7) % 16 != 0 {
                tiles.set(IVec2::new(x, 10 * shelf), TerrainTile::Solid);
            }
        }
        app.insert_resource(tiles).world_mut().resource_mut::<BlastSettings>().space =
            BlastSpace::SideView;
        return keep_throwing(app, sparks.with_gravity_scale(1.).with_bounce(0.5, 0.7), 17);
    }
    if scene.contains("landing") {
        // Each bounces two or three times, and most come to rest. The lower on the screen, the further in front.
        app.world_mut().resource_mut::<BlastSettings>().depth = Some((1.0..=2.0).into());
        return keep_throwing(app, sparks.with_gravity_scale(1.).with_bounce(0.5, 0.7), 17);
    }
    if scene.contains("emitters") {
        // Each has a period of its own, or they would all throw in the same frames.
        let emitter = |index: u32| {
            ChunkEmitter::new(
                EmitWhen::Every(0.018 + 4e-6 * index as f32),
                sparks.clone().with_chunks(2),
            )
        };
        app.world_mut().spawn_batch((0..1000).map(|index| (spread(index), emitter(index))));
        play_undrawn(app);
        return alive_from(&sparks.with_chunks(2), 1000. / 0.02);
    }
    if scene.contains("one emitter") {
        let sparks = sparks.with_chunks(things / 60).with_start_radius(2500.);
        app.world_mut().spawn(ChunkEmitter::new(EmitWhen::Every(1. / 60.), sparks.clone()));
        play_undrawn(app);
        return alive_from(&sparks, 60.);
    }
    if scene.contains("30 looks") {
        let mut images = app.world_mut().resource_mut::<Assets<Image>>();
        let own_look = |_| {
            Look::images([images.add(Image::default())]).with_size_over_life(EasingCurve::new(
                1.,
                3.,
                EaseFunction::Linear,
            ))
        };
        let parts: Vec<_> = (0..30)
            .map(own_look)
            .map(|look| sparks.clone().with_chunks(11).with_look(look))
            .collect();
        return keep_throwing(app, parts.into_iter().reduce(Blastable::with_extra).unwrap(), 5);
    }
    keep_throwing(app, sparks, 17)
}

/// The same, as `bevy_enoki`'s particles.
pub fn enoki_effect(app: &mut App, scene: &str, things: u32) -> u32 {
    let effect = enoki::Particle2dEffect {
        spawn_amount: things / 60,
        lifetime: enoki::Rval(1., 0.),
        linear_speed: Some(enoki::Rval(250., 0.6)),
        direction: Some(enoki::Rval(Vec2::Y, 1.)),
        angular_speed: Some(enoki::Rval(1., 0.5)),
        linear_damp: Some(enoki::Rval(2., 0.)),
        scale_curve: Some(
            enoki::MultiCurve::new().with_point(20., 0., None).with_point(60., 1., None),
        ),
        color_curve: Some(
            enoki::MultiCurve::new()
                .with_point(LinearRgba::WHITE, 0., None)
                .with_point(LinearRgba::rgb(1., 0.5, 0.5), 0.5, None)
                .with_point(LinearRgba::RED.with_alpha(0.), 1., None),
        ),
        ..default()
    };
    if scene.contains("emitters") {
        return keep_spawning(
            app,
            vec![enoki::Particle2dEffect { spawn_amount: 2, ..effect }; 1000],
        );
    }
    keep_spawning(app, [effect])
}

/// The ready explosion's numbers, lifetimes, forces and lengths of curves, as `bevy_enoki`'s particles. It is the
/// cheapest way to have them: four spawners that go on, not four for each explosion.
pub fn enoki_explosions(app: &mut App) -> u32 {
    let explosion = Blastable::explosion();
    let between = |min: f32, max: f32| enoki::Rval(min.midpoint(max), (max - min) / (max + min));
    let shares = |points: u8| (0..points).map(move |it| f32::from(it) / f32::from(points - 1));
    let parts = [&explosion].into_iter().chain(&explosion.extras);
    let effects = parts.zip([(6, 6), (5, 5), (4, 4), (4, 3)]).map(|(part, (colors, sizes))| {
        let lifetime = part.lifetime.unwrap();
        enoki::Particle2dEffect {
            spawn_amount: EXPLOSIONS * part.chunks,
            lifetime: between(lifetime * (1. - part.lifetime_spread), lifetime),
            linear_speed: Some(between(part.outward_speed.min, part.outward_speed.max.max(1.))),
            direction: Some(enoki::Rval(Vec2::Y, 1.)),
            angular_speed: Some(enoki::Rval(1., 0.5)),
            linear_damp: Some(enoki::Rval(part.drag, 0.)),
            gravity_direction: Some(enoki::Rval(Vec2::NEG_Y, 0.)),
            gravity_speed: Some(enoki::Rval(GRAVITY * part.gravity_scale, 0.)),
            scale_curve: Some(shares(sizes).fold(enoki::MultiCurve::new(), |curve, share| {
                curve.with_point(20. + 40. * share, share, None)
            })),
            color_curve: Some(shares(colors).fold(enoki::MultiCurve::new(), |curve, share| {
                curve.with_point(LinearRgba::RED.with_alpha(1. - share), share, None)
            })),
            ..default()
        }
    });
    keep_spawning(app, effects)
}

/// Spawns each of `effects` in every frame, until the number of particles is steady.
fn keep_spawning(app: &mut App, effects: impl IntoIterator<Item = enoki::Particle2dEffect>) -> u32 {
    let world = app.world_mut();
    for effect in effects {
        let emission_shape = enoki::EmissionShape::Circle(2500.);
        let effect = enoki::Particle2dEffect { spawn_rate: 0.016, emission_shape, ..effect };
        let effect = enoki::ParticleEffectHandle(world.resource_mut::<Assets<_>>().add(effect));
        let state = enoki::ParticleSpawnerState { max_particles: 20 * THINGS, ..default() };
        world.spawn((enoki::ParticleSpawner::default(), effect, state));
    }
    for _ in 0..90 {
        app.update();
    }
    let world = app.world_mut();
    world.query::<&enoki::ParticleStore>().iter(world).map(|store| store.len() as u32).sum()
}

/// Chunks with a `depth`, among 8,000 sprites that are sorted by y.
pub fn horde(app: &mut App, images: usize) -> u32 {
    let settings = slow_fall(THINGS).with_depth(1.0..=2.0);
    let mut assets = app.world_mut().resource_mut::<Assets<Image>>();
    let goblyn = assets.add(Image::default());
    let look = Look::images((0..images).map(|_| assets.add(Image::default())));
    for pose in (5000..13_000).map(spread) {
        let z = settings.depth_at(pose.translation.y).unwrap();
        app.world_mut().spawn((
            Sprite::from(goblyn.clone()),
            pose.with_translation(pose.translation.with_z(z)),
        ));
    }
    app.insert_resource(settings).insert_resource(ChunkLooks::new(look).with_shadow(0.));
    app.world_mut().spawn_batch(
        (0..5000).map(|index| (spread(index), Blastable::new(4).with_chunk_radius(20.))),
    );
    app.world_mut().trigger(gentle_blast());
    app.update();
    count::<Chunk>(app)
}

/// The stones of 500 victims, which last for a second.
pub fn stones(app: &mut App, fade: bool, materials: u16) -> u32 {
    app.insert_resource(slow_fall(THINGS).with_space(BlastSpace::Weightless3d))
        .init_resource::<ChunkLooks3d>();
    let mut assets = app.world_mut().resource_mut::<Assets<StandardMaterial>>();
    let materials: Vec<_> = (0..materials)
        .map(|index| assets.add(Color::hsl(0.7 * f32::from(index), 0.8, 0.5)))
        .collect();
    let victim = Blastable::new(10).with_chunk_radius(20.).with_lifetime(1.).with_fade(fade.into());
    app.world_mut().spawn_batch(
        (0..500)
            .zip(materials.into_iter().cycle())
            .map(|(index, it)| (spread(index), victim.clone(), MeshMaterial3d(it))),
    );
    app.world_mut().trigger(gentle_blast());
    app.update();
    count::<Chunk>(app)
}
