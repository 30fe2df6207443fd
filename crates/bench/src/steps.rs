//! One step of the simulation, against the loops that a game would write.

use bevy::prelude::*;
use bevy_firework::core::{
    self as firework, EmissionPacing, EmissionSettings, ParticleSpawner, ParticleSpawnerData,
};
use bevy_goblyn_blast::prelude::*;
use bevy_rockfield::prelude::*;

use crate::{THINGS, report, scenes::*, time};

const ROUNDS: usize = 41;

#[derive(Component)]
struct Velocity {
    linear: Vec3,
    spin: f32,
}

fn plain_loop(time: Res<Time>, mut things: Query<(&mut Transform, &Velocity)>) {
    let dt = time.delta_secs();
    for (mut transform, velocity) in &mut things {
        transform.translation += velocity.linear * dt;
        transform.rotate_z(velocity.spin * dt);
    }
}

fn plain_loop_with_gravity(time: Res<Time>, mut things: Query<(&mut Transform, &mut Velocity)>) {
    let dt = time.delta_secs();
    for (mut transform, mut velocity) in &mut things {
        velocity.linear.y -= 0.1 * dt;
        transform.translation += velocity.linear * dt;
        transform.rotate_z(velocity.spin * dt);
    }
}

/// Times a few steps of `app`, which must hold `things` things, after one to warm the cache.
fn stepper(mut app: App, things: u32) -> impl FnMut() -> f64 {
    move || {
        step(&mut app);
        time(4 * things, || (0..4).for_each(|_| step(&mut app)))
    }
}

fn plain<M>(things: u32, system: impl IntoSystem<(), (), M>) -> impl FnMut() -> f64 {
    let mut app = bare_app();
    let thing = |index| {
        let linear = spread(index + 7).translation / 100.;
        (spread(index), Velocity { linear, spin: linear.x / 45. })
    };
    app.add_systems(Step, system).world_mut().spawn_batch((0..things).map(thing));
    stepper(app, things)
}

#[derive(Component)]
struct Words<const N: usize>([f32; N]);

/// The least that a step can cost: one addition to a `Transform`, from `N` words of state.
fn touch<const N: usize>(writes_state: bool) -> impl FnMut() -> f64 {
    let mut app = bare_app();
    app.world_mut().spawn_batch((0..THINGS).map(|index| (spread(index), Words([1.; N]))));
    app.add_systems(Step, move |mut things: Query<(&mut Transform, &mut Words<N>)>| {
        for (mut transforms, mut states) in things.contiguous_iter_mut().unwrap() {
            for (transform, state) in transforms.iter_mut().zip(states.bypass_change_detection()) {
                transform.translation.x += state.0[0];
                if writes_state {
                    state.0[0] += 1.;
                }
            }
        }
    });
    stepper(app, THINGS)
}

fn rocks(target: u32) -> impl FnMut() -> f64 {
    let mut app = rock_app();
    app.world_mut().spawn(field(target));
    step(&mut app);
    let things = count::<Rock>(&mut app);
    stepper(app, things)
}

fn chunks(things: u32, resting: bool) -> impl FnMut() -> f64 {
    let mut app = blast_app();
    blast_crowd(app.world_mut(), things, Some(1e4));
    step(&mut app);
    if resting {
        slam(app.world_mut());
    }
    step(&mut app);
    assert_eq!(count::<Flight>(&mut app), if resting { 0 } else { things });
    stepper(app, things)
}

fn firework() -> impl FnMut() -> f64 {
    let mut app = bare_app();
    let emission =
        EmissionSettings { emission_pacing: EmissionPacing::OneShot(THINGS as usize), ..default() };
    let spawner = app
        .world_mut()
        .spawn(ParticleSpawner { emission_settings: vec![emission], ..default() })
        .id();
    app.world_mut().run_system_cached(firework::sync_spawner_data).unwrap();
    app.world_mut().run_system_cached(firework::spawn_particles).unwrap();
    assert_eq!(
        app.world().get::<ParticleSpawnerData>(spawner).unwrap().particles[0].len(),
        THINGS as usize
    );
    // Its particles live for 300 steps, which is longer than the run.
    app.add_systems(Step, firework::update_particles);
    stepper(app, THINGS)
}

pub fn one_thread() {
    use_threads(1);
    report(
        ROUNDS,
        &mut [
            ("plain loop", &mut plain(THINGS, plain_loop)),
            ("rocks", &mut rocks(THINGS)),
            ("plain loop with gravity", &mut plain(THINGS, plain_loop_with_gravity)),
            ("5,000: plain loop", &mut plain(5000, plain_loop)),
            ("5,000: rocks", &mut rocks(5000)),
            ("5,000: plain loop with gravity", &mut plain(5000, plain_loop_with_gravity)),
            ("5,000: flying chunks", &mut chunks(5000, false)),
            ("touching a rock's memory", &mut touch::<{ size_of::<(Rock, Drift)>() / 4 }>(false)),
            ("touching a chunk's memory", &mut touch::<{ size_of::<Flight>() / 4 }>(true)),
            ("flying chunks", &mut chunks(THINGS, false)),
            ("resting chunks", &mut chunks(THINGS, true)),
            ("bevy_firework", &mut firework()),
            ("1M rocks", &mut rocks(10 * THINGS)),
            ("1M flying chunks", &mut chunks(10 * THINGS, false)),
        ],
    );
}

pub fn two_threads() {
    use_threads(2);
    report(
        ROUNDS,
        &mut [
            ("1M rocks, two threads", &mut rocks(10 * THINGS)),
            ("1M flying chunks, two threads", &mut chunks(10 * THINGS, false)),
        ],
    );
}
