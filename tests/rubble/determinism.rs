//! One seed gives one world.

use std::{
    hash::{DefaultHasher, Hash, Hasher},
    process::Command,
};

use bevy::{
    ecs::schedule::MultiThreadedExecutor,
    tasks::{ComputeTaskPool, TaskPoolBuilder},
};
use bevy_rand::prelude::{EntropyPlugin, WyRand};

use super::*;

#[test]
fn looks_change_nothing() {
    let [bare, sprites, batched] = [0, 1, 2].map(|looks| {
        let mut app = new_app();
        match looks {
            0 => app.add_plugins(MinimalPlugins),
            1 => app.add_plugins(default_plugins(None)),
            _ => app
                .add_plugins((default_plugins(None), BatchPlugin))
                .insert_resource(Remains::new(99, 0.)),
        };
        scene::populate(app.add_plugins(scene::plugin).start(), BlastSpace::TopDown, 60);
        scene::play(&mut app, 0..120);
        assert_eq!(
            (app.count::<With<Piece>>() > 0, app.count::<With<Sprite>>() > 0),
            (looks > 0, looks == 1)
        );
        scene::describe(&mut app)
    });
    assert!(bare == sprites && bare == batched);
}

#[test]
fn a_hosts_own_disabling_component_changes_nothing() {
    #[derive(Component)]
    #[component(storage = "SparseSet")]
    struct Asleep;

    let [plain, sparse] = [false, true].map(|sparse| {
        let mut app = new_app();
        if sparse {
            app.register_disabling_component::<Asleep>();
        }
        app.add_plugins((MinimalPlugins, scene::plugin)).start();
        scene::populate(&mut app, BlastSpace::TopDown, 60);
        scene::play(&mut app, 0..120);
        scene::describe(&mut app)
    });
    assert!(plain == sparse);
}

const THREADS: &str = "RUBBLE_TEST_THREADS";

/// Bevy's thread pool is set once a process, so this test runs itself again for each size.
#[test]
fn threads_change_nothing() {
    if let Ok(threads) = std::env::var(THREADS) {
        return println!("\nhash {}", hash_of_a_large_world(threads.parse().unwrap()));
    }
    let [one, several] = ["1", "3"].map(|threads| {
        let mut again = Command::new(std::env::current_exe().unwrap());
        again
            .args(["determinism::threads_change_nothing", "--exact", "--nocapture"])
            .env(THREADS, threads);
        let output = String::from_utf8(again.output().unwrap().stdout).unwrap();
        output.lines().find(|line| line.starts_with("hash ")).expect(&output).to_owned()
    });
    assert_eq!(one, several);
}

fn hash_of_a_large_world(threads: usize) -> u64 {
    ComputeTaskPool::get_or_init(|| TaskPoolBuilder::new().num_threads(threads).build());
    let mut app = app_with(scene::plugin);
    if threads > 1 {
        app.edit_schedule(PostUpdate, |schedule| {
            _ = schedule.set_executor(MultiThreadedExecutor::new())
        });
    }
    scene::populate(&mut app, BlastSpace::TopDown, 60);
    scene::play(&mut app, 0..60);
    // Enough that the loops are split among threads.
    app.world_mut().resource_mut::<BlastSettings>().max_chunks = 70_000;
    app.spawn(field(70_000));
    app.trigger(ThrowChunks::new(
        Vec3::X * 150.,
        Blastable::new(70_000).with_bounce(0.5, 0.5),
        default(),
    ));
    assert!(app.frames(20).count::<With<Flight>>() > 65_536);
    let mut hasher = DefaultHasher::new();
    scene::describe(&mut app).hash(&mut hasher);
    hasher.finish()
}

#[test]
fn the_hosts_seed_replays_the_game_unless_the_game_chooses_one() {
    let run = |host_seed: u8, own: Option<u64>, entropy_first: bool| {
        let (mut app, entropy) =
            (unseeded_app(), EntropyPlugin::<WyRand>::with_seed([host_seed; 8]));
        if entropy_first {
            app.add_plugins((entropy, both()));
        } else {
            app.add_plugins((both(), entropy));
        }
        own.map(|seed| app.insert_resource(RubbleRng::new(seed)));
        app.spawn(field(20));
        app.trigger(ThrowChunks::new(Vec3::ZERO, Blastable::new(5), default()));
        scene::describe(app.add_plugins(MinimalPlugins).start())
    };
    assert_eq!(run(1, None, true), run(1, None, false));
    assert_ne!(run(1, None, true), run(2, None, true));
    assert_eq!(run(1, Some(5), true), run(2, Some(5), false));
}
