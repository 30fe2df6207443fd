//! Steps a headless app and captures its log, for the workspace's tests.

mod log;
#[cfg(not(target_family = "wasm"))]
pub mod wild;

use std::{
    sync::{Arc, Mutex},
    time::Duration,
};

use bevy::{
    ecs::{component::Mutable, query::QueryFilter, schedule::SingleThreadedExecutor},
    prelude::*,
    time::TimeUpdateStrategy,
};
use bevy_rubble_core::RubbleRng;

pub use log::{assert_logged_once, assert_quiet, logged};

/// A started app of `MinimalPlugins` and `plugins`, at 60 frames a second.
pub fn app_with<M>(plugins: impl bevy::app::Plugins<M>) -> App {
    let mut app = new_app();
    app.add_plugins(MinimalPlugins).add_plugins(plugins).start();
    app
}

/// An app with no plugins, whose log is captured. It is seeded, so that a failure repeats.
pub fn new_app() -> App {
    let mut app = unseeded_app();
    app.insert_resource(RubbleRng::new(1));
    app
}

/// The same with no seed, for tests of where seeds come from.
pub fn unseeded_app() -> App {
    log::capture();
    App::new()
}

/// Shorthands for driving an app from a test.
pub trait Harness {
    /// Finishes the plugins and runs the first frame, in which no time passes.
    fn start(&mut self) -> &mut Self;
    /// Makes every frame `seconds` long, however long that is.
    fn set_frame(&mut self, seconds: f64) -> &mut Self;
    /// Runs `frames` frames.
    fn frames(&mut self, frames: u32) -> &mut Self;
    /// Spawns `bundle`.
    fn spawn(&mut self, bundle: impl Bundle) -> Entity;
    /// Inserts `bundle` on `entity`.
    fn insert(&mut self, entity: Entity, bundle: impl Bundle) -> &mut Self;
    /// Triggers `event` and applies its observers' commands.
    fn trigger<'a>(&mut self, event: impl Event<Trigger<'a>: Default>) -> &mut Self;
    /// Whether `entity` is still there.
    fn exists(&self, entity: Entity) -> bool;
    /// A copy of `entity`'s `C`.
    fn get<C: Component + Clone>(&self, entity: Entity) -> C;
    /// `entity`'s `C`, to change.
    fn edit<C: Component<Mutability = Mutable>>(&mut self, entity: Entity) -> Mut<'_, C>;
    /// The entities that match `F`.
    fn find<F: QueryFilter>(&mut self) -> Vec<Entity>;
    /// How many entities match `F`.
    fn count<F: QueryFilter>(&mut self) -> usize {
        self.find::<F>().len()
    }
    /// A copy of every `C`, with its entity's translation.
    fn placed<C: Component + Clone>(&mut self) -> Vec<(Vec3, C)>;
    /// Records each `E` from now on. The function returns those since it was last called.
    fn record<E: Event + Clone>(&mut self) -> impl Fn() -> Vec<E> + use<Self, E>;
    /// Adds `offset` to every root `Transform`, as a game with a floating origin does.
    fn move_roots(&mut self, offset: Vec3) -> &mut Self;
}

impl Harness for App {
    fn start(&mut self) -> &mut Self {
        self.finish();
        self.cleanup();
        // The log is captured by thread, so systems must stay on the test's.
        for (_, schedule) in self.world_mut().resource_mut::<Schedules>().iter_mut() {
            schedule.set_executor(SingleThreadedExecutor::new());
        }
        self.set_frame(1. / 60.).frames(1)
    }

    fn set_frame(&mut self, seconds: f64) -> &mut Self {
        if seconds > 100. {
            // Or Bevy would run millions of empty fixed steps.
            self.insert_resource(Time::<Fixed>::from_seconds(seconds));
        }
        self.world_mut().resource_mut::<Time<Virtual>>().set_max_delta(Duration::MAX);
        self.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(seconds)))
    }

    fn frames(&mut self, frames: u32) -> &mut Self {
        for _ in 0..frames {
            self.update();
        }
        self
    }

    fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world_mut().spawn(bundle).id()
    }

    fn insert(&mut self, entity: Entity, bundle: impl Bundle) -> &mut Self {
        self.world_mut().entity_mut(entity).insert(bundle);
        self
    }

    fn trigger<'a>(&mut self, event: impl Event<Trigger<'a>: Default>) -> &mut Self {
        self.world_mut().trigger(event);
        self.world_mut().flush();
        self
    }

    fn exists(&self, entity: Entity) -> bool {
        self.world().get_entity(entity).is_ok()
    }

    #[track_caller]
    fn get<C: Component + Clone>(&self, entity: Entity) -> C {
        self.world().get::<C>(entity).expect("the entity should have the component").clone()
    }

    #[track_caller]
    fn edit<C: Component<Mutability = Mutable>>(&mut self, entity: Entity) -> Mut<'_, C> {
        self.world_mut().get_mut(entity).expect("the entity should have the component")
    }

    fn find<F: QueryFilter>(&mut self) -> Vec<Entity> {
        self.world_mut().query_filtered::<Entity, F>().iter(self.world()).collect()
    }

    fn placed<C: Component + Clone>(&mut self) -> Vec<(Vec3, C)> {
        let mut query = self.world_mut().query::<(&Transform, &C)>();
        query.iter(self.world()).map(|(transform, c)| (transform.translation, c.clone())).collect()
    }

    fn record<E: Event + Clone>(&mut self) -> impl Fn() -> Vec<E> + use<E> {
        let events = Arc::new(Mutex::new(Vec::new()));
        let sink = events.clone();
        self.add_observer(move |event: On<E>| sink.lock().unwrap().push(event.event().clone()));
        move || std::mem::take(&mut *events.lock().unwrap())
    }

    fn move_roots(&mut self, offset: Vec3) -> &mut Self {
        let mut roots = self.world_mut().query_filtered::<&mut Transform, Without<ChildOf>>();
        for mut root in roots.iter_mut(self.world_mut()) {
            root.translation += offset;
        }
        self
    }
}

/// Asserts that `value` is within `share` of `target`.
#[track_caller]
pub fn assert_within(value: f64, target: f64, share: f64, what: impl std::fmt::Display) {
    assert!(
        (value / target - 1.).abs() <= share,
        "{what}: {value} is not within {share} of {target}"
    );
}

/// Asserts that two points are within `distance` of each other.
#[track_caller]
pub fn assert_near(value: Vec3, target: impl Into<Vec3>, distance: f32) {
    let target = target.into();
    assert!(value.distance(target) <= distance, "{value} is not within {distance} of {target}");
}

/// The mean of `values`.
pub fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (count, sum) =
        values.into_iter().fold((0., 0.), |(count, sum), value| (count + 1., sum + value));
    sum / count
}
