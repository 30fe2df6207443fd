//! Runs both plugins with no display or GPU, and prints what they do against what the laws say.

use std::time::Duration;

use bevy::{prelude::*, time::TimeUpdateStrategy};
use bevy_goblyn_blast::prelude::*;
use bevy_rockfield::prelude::*;

const HZ: u32 = 30;
const ROCKS: u32 = 500;

fn app() -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, RockfieldPlugin::default(), GoblynBlastPlugin::default()))
        .insert_resource(RubbleRng::new(1))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / HZ));
    app
}

/// Where a view is at some time.
type Motion = fn(f32) -> Vec2;

fn main() {
    let motions: [(&str, Motion); 6] = [
        ("still", |_| Vec2::ZERO),
        ("scrolling", |time| Vec2::X * 300. * time),
        ("diagonal", |time| Vec2::new(400., -300.) * time),
        ("orbit", |time| Vec2::from_angle(time) * 500.),
        ("shake", |time| Vec2::new((83. * time).sin(), (59. * time).cos()) * 25.),
        ("teleports", |time| Vec2::X * 10_000. * (time / 10.).floor()),
    ];
    println!("camera     target  mean in view over a minute");
    for (name, path) in motions {
        println!("{name:<10} {ROCKS:>6}  {:>6.1}", mean_in_view(path));
    }

    println!("\nvictim at  angle  formula   landed");
    for distance in [0., 45., 90., 135., 180., 300_f32] {
        let angle = (90. - distance / 3.).max(10.);
        let range = (600. * 600. * (2. * angle).to_radians().sin() / 1800.).abs();
        println!("{distance:>9} {angle:>6} {range:>8.3} {:>8.3}", flown(distance));
    }
}

fn mean_in_view(path: fn(f32) -> Vec2) -> f32 {
    let mut app = app();
    let field = Rockfield::new(ROCKS).with_velocity(Vec2::splat(-150.), Vec2::splat(150.));
    let field = app.world_mut().spawn(field).id();
    let mut rocks = app.world_mut().query_filtered::<&Transform, With<Rock>>();
    let counts = (0..60 * HZ).map(|frame| {
        let view = Rect::from_center_size(path(frame as f32 / HZ as f32), Vec2::new(1280., 720.));
        app.world_mut().entity_mut(field).insert(RockfieldView::Rect(view));
        app.update();
        rocks.iter(app.world()).filter(|rock| view.contains(rock.translation.xy())).count()
    });
    counts.sum::<usize>() as f32 / (60 * HZ) as f32
}

/// How far the chunk of a victim at `distance` flies.
fn flown(distance: f32) -> f32 {
    let mut app = app();
    app.world_mut().spawn((Blastable::new(1), Transform::from_xyz(distance, 0., 0.)));
    app.world_mut().trigger(Blast::new(Vec3::ZERO, 400.).with_speed(600.).with_angle_scale(3.));
    for _ in 0..HZ {
        app.update();
    }
    let mut resting = app.world_mut().query_filtered::<&Transform, With<Resting>>();
    resting.single(app.world()).expect("no flight takes a second").translation.x - distance
}
