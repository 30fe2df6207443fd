//! Keeps each `Tracker` up with its entity.

use bevy::prelude::*;
use bevy_rubble_core::internal::Poses;

use crate::{
    law::Pose,
    model::{BlastState, Clocks, Tracker},
};

type Tracked<'w, 's> =
    Query<'w, 's, (&'static mut Tracker, &'static Transform, Option<&'static ChildOf>)>;

pub(super) fn plugin(app: &mut App) {
    // The samples need no order: any that sees a motion puts it down to the right clock.
    app.init_resource::<Clocks>()
        .add_systems(FixedFirst, start_tick.ambiguous_with_all())
        .add_systems(FixedLast, end_tick.ambiguous_with_all())
        .add_systems(Last, end_frame.ambiguous_with_all());
}

fn for_each_pose(mut tracked: Tracked, poses: &Poses, mut visit: impl FnMut(&mut Tracker, Pose)) {
    for (mut tracker, transform, child_of) in &mut tracked {
        let parent = child_of.and_then(|child_of| poses.get(child_of.parent()));
        let own = GlobalTransform::from(transform.compute_affine());
        visit(&mut tracker, parent.map_or(own, |parent| parent * own).into());
    }
}

fn start_tick(mut clocks: ResMut<Clocks>, tracked: Tracked, poses: Poses) {
    for_each_pose(tracked, &poses, |tracker, pose| tracker.sample(&pose, false));
    clocks.is_in_tick = true;
}

fn end_tick(mut clocks: ResMut<Clocks>, time: Res<Time>, tracked: Tracked, poses: Poses) {
    for_each_pose(tracked, &poses, |tracker, pose| tracker.sample(&pose, true));
    clocks.is_in_tick = false;
    clocks.tick_seconds += time.delta_secs();
}

fn end_frame(mut clocks: ResMut<Clocks>, time: Option<Res<Time>>) {
    clocks.frame_seconds += time.map_or(0., |time| time.delta_secs());
}

pub(super) fn track(
    time: Res<Time>,
    state: Res<BlastState>,
    mut clocks: ResMut<Clocks>,
    tracked: Tracked,
    poses: Poses,
) {
    let seconds = state.settings.delta_secs_f32(&time);
    clocks.tick_seconds *= state.settings.time_scale;
    clocks.frame_seconds *= state.settings.time_scale;
    for_each_pose(tracked, &poses, |tracker, pose| {
        tracker.follow(pose, state.steps, seconds, &clocks)
    });
    clocks.tick_seconds = 0.;
    clocks.frame_seconds = 0.;
}
