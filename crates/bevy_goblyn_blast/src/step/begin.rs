//! Advances the clock, and takes in the game's settings.

use bevy::prelude::*;
use bevy_rubble_core::internal::{
    DirectMotion, Frame, Movable, Particles, entities_with, query_all, write_global_transforms,
};

use crate::{
    law::BlastSpace,
    model::{BlastSettings, BlastState, Resting},
};

pub(super) fn begin_step(
    time: Res<Time>,
    settings: Res<BlastSettings>,
    mut state: ResMut<BlastState>,
    particles: Option<ResMut<Particles>>,
    mut commands: Commands,
) {
    let outcome = settings.validate();
    match &outcome {
        Ok(()) => {
            state.depth_is_stale |= state.settings.depth != settings.depth;
            state.settings = settings.clone();
        }
        Err(error) if state.reported != Some(error.setting) => {
            error!("BlastSettings ignored: {error}")
        }
        Err(_) => {}
    }
    state.reported = outcome.err().map(|error| error.setting);
    if let Some(mut particles) = particles {
        particles.keep_at(state.clock);
        particles.keep_within(state.settings.max_particles);
    }
    state.clock += state.settings.delta_secs(&time);
    state.steps = state.steps.wrapping_add(1);

    let is_sorted = state.settings.space == BlastSpace::TopDown && state.settings.depth.is_some();
    if core::mem::take(&mut state.depth_is_stale) && is_sorted {
        commands.queue(reorder_resting);
    }
}

/// Gives resting chunks the z that follows from their y. Flying ones get theirs as they move.
fn reorder_resting(world: &mut World) {
    let settings = world.resource::<BlastState>().settings.clone();
    let is_direct = world.contains_resource::<DirectMotion>();
    let mut chunks = query_all::<Movable>(world);
    for entity in entities_with::<Resting>(world) {
        let frame = Frame::of(world, entity);
        let Ok(mut chunk) = chunks.get_mut(world, entity) else { continue };
        let position = frame.point_to_world(chunk.transform.translation);
        let z = settings.depth_at(position.y).unwrap_or(position.z);
        chunk.edit(is_direct).translation.z = frame.point_to_local(position.with_z(z)).z;
    }
    if is_direct {
        write_global_transforms::<Resting>(world);
    }
}
