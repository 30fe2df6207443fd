//! The worlds that are measured.

use std::time::Duration;

use bevy::{
    ecs::schedule::{ScheduleLabel, SingleThreadedExecutor},
    prelude::*,
    tasks::{ComputeTaskPool, TaskPoolBuilder},
};
use bevy_goblyn_blast::prelude::*;
use bevy_rockfield::prelude::*;

pub const VIEW: Vec2 = Vec2::new(12_800., 7200.);
pub const FRAME: Duration = Duration::from_nanos(16_666_667);

/// Holds nothing but what is measured.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Step;

#[derive(Resource)]
pub struct StepLength(pub Duration);

pub fn use_threads(threads: usize) {
    ComputeTaskPool::get_or_init(|| TaskPoolBuilder::new().num_threads(threads).build());
}

/// An app with a clock and a [`Step`] that runs on this thread.
pub fn bare_app() -> App {
    let mut app = App::new();
    app.init_resource::<Time>()
        .insert_resource(StepLength(FRAME))
        .edit_schedule(Step, |schedule| _ = schedule.set_executor(SingleThreadedExecutor::new()));
    app
}

pub fn rock_app() -> App {
    let mut app = bare_app();
    step(app.add_plugins(RockfieldPlugin::new(Step)));
    app
}

pub fn blast_app() -> App {
    let mut app = bare_app();
    step(
        app.add_plugins(GoblynBlastPlugin::new(Step))
            .insert_resource(slow_fall(BlastSettings::MAX_CHUNKS)),
    );
    app
}

pub fn step(app: &mut App) {
    let length = app.world().resource::<StepLength>().0;
    app.world_mut().resource_mut::<Time>().advance_by(length);
    app.world_mut().run_schedule(Step);
}

pub fn steps(app: &mut App, count: u32) {
    for _ in 0..count {
        step(app);
    }
}

pub fn field(count: u32) -> impl Bundle {
    (
        Rockfield::new(count).with_seed(1),
        RockfieldView::Rect(Rect::from_center_size(Vec2::ZERO, VIEW)),
    )
}

/// Gravity so weak that no chunk lands or leaves the view during a run.
pub fn slow_fall(max_chunks: u32) -> BlastSettings {
    BlastSettings::default().with_gravity(0.1).with_max_chunks(max_chunks)
}

pub fn gentle_blast() -> Blast {
    Blast::new(Vec3::ZERO, 1e5).with_speed(50.).with_seed(1)
}

/// Evenly spread over the middle of the view, in no order.
pub fn spread(index: u32) -> Transform {
    let shares = [0.754_877_666_246_692_7, 0.569_840_290_998_053_2]
        .map(|step: f64| (f64::from(index) * step).fract() as f32);
    Transform::from_translation(((Vec2::from(shares) - 0.5) * VIEW * 0.7).extend(0.))
}

/// Has the next step launch `count` chunks, a hundred from each victim.
pub fn blast_crowd(world: &mut World, count: u32, lifetime: Option<f32>) {
    let mut victim = Blastable::new(100).with_chunk_radius(20.);
    victim.lifetime = lifetime;
    world.spawn_batch((0..count / 100).map(|index| (spread(index), victim.clone())));
    world.trigger(gentle_blast());
}

/// Makes every chunk land in the next step.
pub fn slam(world: &mut World) {
    world.resource_mut::<BlastSettings>().gravity = 1e7;
}

pub fn count<C: Component>(app: &mut App) -> u32 {
    app.world_mut().query::<&C>().iter(app.world()).len() as u32
}

pub fn all<C: Component>(app: &mut App) -> Vec<Entity> {
    app.world_mut().query_filtered::<Entity, With<C>>().iter(app.world()).collect()
}

pub fn victims(victims: u32, victim: Blastable) -> App {
    let mut app = blast_app();
    app.world_mut().spawn_batch((0..victims).map(|index| (spread(index), victim.clone())));
    app
}

/// Plays five minutes in long steps, which leaves tables as shuffled as a game's are.
pub fn age(app: &mut App) {
    app.insert_resource(StepLength(Duration::from_secs(2)));
    steps(app, 150);
    app.insert_resource(StepLength(FRAME));
}
