//! The rockfield, through its public API.

mod bad_input;
#[cfg(feature = "camera")]
mod cameras;
#[cfg(feature = "camera")]
mod cameras_3d;
mod control;
mod counts;
mod gameplay;
#[cfg(feature = "sprites")]
mod looks;
mod mixes;
mod odd_entities;
mod orbits;
mod out_of_sight;
mod persistent;
mod queries;
mod views;
mod zones;

use bevy::{ecs::entity::EntityHashMap, prelude::*};
use bevy_rockfield::prelude::*;
use rubble_testkit::*;

const SCREEN: Vec2 = Vec2::new(1280., 720.);

fn app() -> App {
    app_with(RockfieldPlugin::default())
}

fn screen_at(center: Vec2) -> Rect {
    Rect::from_center_size(center, SCREEN)
}

/// Scrolls to the left, at 100 to 200 units/s.
fn scrolling(count: u32) -> Rockfield {
    Rockfield::new(count)
        .with_velocity(Vec2::new(-200., -50.), Vec2::new(-100., 50.))
        .with_radius(8.0..=24.0)
        .with_seed(7)
}

/// An app whose `field` has had one step in a screen at the origin.
fn app_and_field(field: Rockfield) -> (App, Entity) {
    let mut app = app();
    let field = app.spawn((field, RockfieldView::Rect(screen_at(Vec2::ZERO))));
    app.update();
    (app, field)
}

fn count_where(app: &mut App, inside: impl Fn(Vec3) -> bool) -> f64 {
    let mut rocks = app.world_mut().query_filtered::<&Transform, With<Rock>>();
    rocks.iter(app.world()).filter(|rock| inside(rock.translation)).count() as f64
}

fn count_in(app: &mut App, rect: Rect) -> f64 {
    count_where(app, |position| rect.contains(position.xy()))
}

fn mean_on_screen(app: &mut App, frames: u32) -> f64 {
    mean((0..frames).map(|_| count_in(app.frames(1), screen_at(Vec2::ZERO))))
}

/// Each rock's position, velocity and radius.
fn snapshot(app: &mut App) -> EntityHashMap<(Vec2, Vec2, f32)> {
    let mut rocks = app.world_mut().query::<(Entity, &Transform, &Drift, &Rock)>();
    let rocks = rocks.iter(app.world());
    rocks
        .map(|(entity, at, drift, rock)| {
            (entity, (at.translation.xy(), drift.velocity.xy(), rock.radius))
        })
        .collect()
}

/// Runs a frame in which the view goes from `old` to `new`, and asserts that no rock appears,
/// jumps or vanishes in sight. Returns how many entered.
#[track_caller]
fn step_unseen(app: &mut App, old: Rect, new: Rect) -> usize {
    let before = snapshot(app);
    let after = snapshot(app.frames(1));
    let dt = app.world().resource::<Time>().delta_secs();
    // Square art reaches this far when a corner points at the view.
    let clear = |view: Rect, at: Vec2, radius: f32| {
        at.distance(at.clamp(view.min, view.max)) >= radius * core::f32::consts::SQRT_2
    };
    for (entity, &(at, velocity, radius)) in &before {
        match after.get(entity) {
            Some(now) => assert!(now.0.distance(at + velocity * dt) < 0.01, "jumped from {at}"),
            None => assert!(clear(new, at + velocity * dt, radius), "vanished at {at}"),
        }
    }
    let entered = after.iter().filter(|(entity, _)| !before.contains_key(*entity));
    let checked = entered.inspect(|&(_, &(at, velocity, radius))| {
        assert!(clear(old, at - velocity * dt, radius), "appeared at {at}");
    });
    checked.count()
}

fn presences(app: &mut App) -> EntityHashMap<(Vec3, f32)> {
    let mut rocks = app.world_mut().query::<(Entity, &Transform, &RockPresence)>();
    rocks
        .iter(app.world())
        .map(|(entity, pose, presence)| (entity, (pose.translation, presence.0)))
        .collect()
}
