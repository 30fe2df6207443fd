//! Plugins in any order, states, and games that despawn things.

use std::collections::HashMap;

use bevy::{
    ecs::schedule::{LogLevel, ScheduleBuildSettings, ScheduleLabel},
    state::app::StatesPlugin,
};
use bevy_rand::prelude::{EntropyPlugin, WyRand};

use super::*;

/// Adds plugins by letter: **D**efault, **M**inimal, **E**ntropy, **R**ockfield and **B**last.
fn host(letters: &str) -> App {
    let mut app = unseeded_app();
    for letter in letters.chars() {
        match letter {
            'D' => app.add_plugins(default_plugins(None)),
            'M' => app.add_plugins(MinimalPlugins),
            'E' => app.add_plugins(EntropyPlugin::<WyRand>::default()),
            'R' => app.add_plugins(RockfieldPlugin::default()),
            _ => app.add_plugins(GoblynBlastPlugin::default()),
        };
    }
    app
}

#[test]
fn any_order_of_plugins_works_and_logs_nothing() {
    // What Bevy itself says of having no renderer is not ours.
    host("D").start().frames(2);
    let bevys_own = logged();
    for ours in ["R", "B", "RB", "BR"] {
        for order in ["M_", "_M", "EM_", "M_E", "D_", "_D", "ED_", "D_E", "E_D", "_DE"] {
            let letters = order.replace('_', ours);
            let mut app = host(&letters);
            app.spawn(field(50));
            app.spawn(Blastable::new(4));
            app.start().trigger(Blast::default()).frames(2);
            assert_eq!(app.count::<With<Rock>>() > 0, ours.contains('R'), "{letters}");
            assert_eq!(app.count::<With<Chunk>>() > 0, ours.contains('B'), "{letters}");
            assert_eq!(app.count::<With<Sprite>>() > 0, order.contains('D'), "{letters}");
            let mut lines = logged();
            lines.retain(|line| !(order.contains('D') && bevys_own.contains(line)));
            assert_eq!(lines, [""; 0], "{letters}");
        }
    }
}

fn optional_plugins(app: &mut App) {
    app.add_plugins((DirectMotionPlugin, BatchPlugin, RockfieldPresetPlugin, BlastPresetPlugin))
        .add_plugins((RockfieldGizmosPlugin, BlastGizmosPlugin))
        .add_plugins((RockfieldDiagnosticsPlugin, BlastDiagnosticsPlugin));
}

#[test]
fn plugins_that_need_assets_say_when_they_come_too_early() {
    let mut app = new_app();
    app.add_plugins((both(), optional_plugins));
    let names = [
        "BatchPlugin",
        "RockfieldPresetPlugin",
        "BlastPresetPlugin",
        "RockfieldGizmosPlugin",
        "BlastGizmosPlugin",
    ];
    let lines = logged();
    assert_eq!(lines.len(), names.len(), "{lines:#?}");
    for (line, name) in lines.iter().zip(names) {
        assert!(line.contains(name) && line.contains("add it after DefaultPlugins"), "{line}");
    }
    app.spawn(field(50));
    assert!(app.add_plugins(MinimalPlugins).start().count::<With<Rock>>() > 0);
}

#[test]
fn no_systems_are_ambiguous() {
    for schedule in [PostUpdate.intern(), FixedUpdate.intern(), Update.intern()] {
        let mut app = new_app();
        app.add_plugins((
            MinimalPlugins,
            TransformPlugin,
            GoblynBlastPlugin::new(schedule),
            RockfieldPlugin::new(schedule),
        ));
        app.configure_schedules(ScheduleBuildSettings {
            ambiguity_detection: LogLevel::Error,
            ..default()
        });
        app.spawn(field(50));
        assert!(app.start().frames(2).count::<With<Rock>>() > 0);
    }
}

/// These need `DefaultPlugins`, whose own systems are not ours to order.
#[test]
fn no_optional_systems_are_ambiguous_with_each_other_or_the_simulation() {
    let is_ours = |name: &str| {
        ["bevy_rockfield::", "bevy_goblyn_blast::", "bevy_rubble_core::"]
            .iter()
            .any(|prefix| name.starts_with(prefix))
    };
    let mut app = new_app();
    app.add_plugins((default_plugins(None), both(), optional_plugins)).start();
    let mut systems = 0;
    let mut ambiguous = Vec::new();
    for (_, schedule) in app.world().resource::<Schedules>().iter() {
        let names: HashMap<_, _> = (schedule.systems().into_iter().flatten())
            .map(|(key, system)| (key, system.name().to_string()))
            .filter(|(_, name)| is_ours(name))
            .collect();
        systems += names.len();
        let conflicts = schedule.graph().conflicting_systems().iter();
        ambiguous.extend(
            conflicts.filter_map(|(a, b, _)| Some([names.get(a)?.clone(), names.get(b)?.clone()])),
        );
    }
    assert!(systems > 20 && ambiguous.is_empty(), "{systems} systems: {ambiguous:#?}");
}

#[test]
fn nothing_shows_at_the_origin_for_a_frame() {
    let mut app = app_with((TransformPlugin, both()));
    app.spawn(field(50));
    app.trigger(ThrowChunks::new(Vec3::X * 90., Blastable::new(3), default())).update();
    let poses = app.placed::<GlobalTransform>();
    assert!(poses.len() > 40 && poses.iter().all(|(local, global)| *local == global.translation()));
}

#[derive(States, Clone, Debug, Default, PartialEq, Eq, Hash)]
enum Screen {
    #[default]
    Menu,
    Game,
}

fn gated() -> App {
    app_with((StatesPlugin, both(), |app: &mut App| {
        app.init_state::<Screen>()
            .configure_sets(
                PostUpdate,
                (RockfieldSystems, BlastSystems).run_if(in_state(Screen::Game)),
            )
            .add_systems(OnExit(Screen::Game), |mut commands: Commands| {
                commands.trigger(ClearChunks)
            });
    }))
}

fn go(app: &mut App, screen: Screen) -> &mut App {
    app.world_mut().resource_mut::<NextState<Screen>>().set(screen);
    app.frames(1)
}

#[test]
fn a_blast_waits_while_the_set_is_gated_and_fires_once() {
    let mut app = gated();
    let hits = app.record::<BlastHit>();
    app.spawn(Blastable::new(1).with_tough(true));
    app.trigger(Blast::default()).frames(10);
    assert_eq!(hits().len(), 0);
    go(&mut app, Screen::Game).frames(10);
    assert_eq!(hits().len(), 1);
}

#[test]
fn leaving_a_state_a_thousand_times_leaks_nothing() {
    let mut app = gated();
    let round = |app: &mut App| {
        app.spawn((field(20), DespawnOnExit(Screen::Game)));
        app.spawn(Blastable::new(5));
        go(app.trigger(Blast::default()), Screen::Game);
        assert!(app.count::<With<Rock>>() > 0 && app.count::<With<Chunk>>() == 5);
        go(app.trigger(ThrowChunks::new(Vec3::ZERO, default(), default())), Screen::Menu);
        assert_eq!(app.count::<With<Transform>>(), 0);
    };
    for _ in 0..100 {
        round(&mut app);
    }
    let entities = app.count::<()>();
    let grown =
        allocation_counter::measure(|| (0..1000).for_each(|_| round(&mut app))).bytes_current;
    assert!(app.count::<()>() == entities && grown < 10_000, "{grown} bytes");
    assert_quiet();
}

#[test]
fn the_game_may_despawn_anything_at_any_point_of_a_step() {
    use bevy_goblyn_blast::BlastStepSystems::{self, Expire, Fire};
    use bevy_rockfield::RockfieldStepSystems::{Inflow, Move, View};

    /// Finds its targets before the step, and despawns them in the middle of it.
    fn ambush(app: &mut App, set: impl SystemSet, targets: Vec<Entity>, early: bool) {
        let despawn = move |mut commands: Commands| {
            for &entity in &targets {
                commands.entity(entity).try_despawn();
            }
        };
        let despawn = despawn.run_if(run_once);
        app.add_systems(
            PostUpdate,
            if early { despawn.before(set) } else { despawn.after_ignore_deferred(set) },
        );
    }

    let sets = [
        View.intern(),
        Move.intern(),
        Inflow.intern(),
        BlastStepSystems::Move.intern(),
        Expire.intern(),
        Fire.intern(),
    ];
    let kinds: [fn(&mut App) -> Vec<Entity>; 5] = [
        App::find::<With<Rock>>,
        App::find::<With<Rockfield>>,
        App::find::<With<Camera>>,
        App::find::<With<Blastable>>,
        App::find::<With<Chunk>>,
    ];
    for (set, early) in sets.into_iter().flat_map(|set| [(set, true), (set, false)]) {
        for find in kinds {
            let mut app = app_with(both());
            app.init_resource::<Assets<Image>>()
                .insert_resource(BlastSettings::default().with_max_chunks(10));
            let scaling_mode = bevy::camera::ScalingMode::Fixed { width: 99., height: 99. };
            app.spawn((
                Camera2d,
                Projection::Orthographic(OrthographicProjection {
                    scaling_mode,
                    ..OrthographicProjection::default_2d()
                }),
            ));
            app.spawn(Rockfield::new(20));
            app.spawn(Blastable::new(5));
            app.spawn(Blastable::new(5).with_lifetime(1.));
            app.trigger(Blast::default()).frames(1).spawn(Blastable::new(8));
            // In this long step rocks leave, chunks land, expire and lose their place, and a victim dies.
            let targets = find(&mut app);
            ambush(app.set_frame(2.).trigger(Blast::default()), set, targets, early);
            app.frames(2)
                .trigger(ThrowChunks::new(Vec3::ZERO, Blastable::new(10), default()))
                .update();
            assert_eq!((app.count::<With<Chunk>>(), app.count::<With<Flight>>()), (10, 10));
            assert_quiet();
        }
    }
}
