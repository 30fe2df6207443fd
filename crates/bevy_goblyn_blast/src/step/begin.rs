//! Advances the clock, and takes in the game's settings.

use bevy::prelude::*;
use bevy_rubble_core::internal::{
    entities::entities_with,
    fast_loops::{DirectMotion, transform_to_move, write_global_transforms},
    geometry::Frame,
};

use crate::{
    law::BlastSpace,
    model::{BlastSettings, BlastState, ChunkIndex, Resting},
};

pub(super) fn begin_step(
    time: Res<Time>,
    settings: Res<BlastSettings>,
    mut state: ResMut<BlastState>,
    mut index: ResMut<ChunkIndex>,
    mut commands: Commands,
) {
    if index.clock != state.clock {
        *index = default();
    }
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
    state.clock += state.settings.delta_secs(&time);
    (index.clock, state.steps) = (state.clock, state.steps.wrapping_add(1));

    if core::mem::take(&mut state.depth_is_stale) && state.settings.space == BlastSpace::TopDown {
        commands.queue(reorder_resting);
    }
}

/// Gives resting chunks the z that follows from their y. Flying ones get theirs as they move.
fn reorder_resting(world: &mut World) {
    let settings = world.resource::<BlastState>().settings.clone();
    let direct = world.contains_resource::<DirectMotion>();
    for chunk in settings.depth.map_or(Vec::new(), |_| entities_with::<Resting>(world)) {
        let frame = Frame::of(world, chunk);
        let mut chunk = world.entity_mut(chunk);
        let directly = direct && !chunk.contains::<ChildOf>() && !chunk.contains::<Children>();
        let Some(mut transform) = chunk.get_mut::<Transform>() else { continue };
        let position = frame.point_to_world(transform.translation);
        let z = settings.depth_at(position.y).unwrap_or(position.z);
        transform_to_move(&mut transform, directly).translation.z =
            frame.point_to_local(position.with_z(z)).z;
    }
    if direct {
        world.run_system_cached(write_global_transforms::<Resting>).ok();
    }
}
