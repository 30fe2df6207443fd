//! Shrinks chunks at the end of their lifetime, and despawns those past it.

use bevy::{
    ecs::{
        entity_disabling::Disabled,
        system::{ParamBuilder, QueryParamBuilder},
    },
    prelude::*,
};
use bevy_rubble_core::internal::{
    entities::{allow_disabled, despawn_all, is_observed},
    fast_loops::{Alone, DirectMotion, transform_to_move},
};

use crate::{
    law::NEVER,
    model::{BlastState, Chunk, ChunkExpired, ChunkIndex, Retiring},
};

/// What one step multiplies the scale of a chunk by, as it shrinks. It is a ratio, so that a scale
/// which the game has set is kept.
fn shrinkage(chunk: &Chunk, now: f64, dt: f64) -> Option<f32> {
    let share = chunk.share_left(chunk.shrink, now);
    (share < 1.).then(|| (share / chunk.share_left(chunk.shrink, now - dt)).min(1.))
}

/// [`expire`], for disabled chunks too: a lifetime runs wherever the chunk is.
pub(super) fn system(world: &mut World) -> impl System<In = (), Out = ()> + use<> {
    (
        ParamBuilder,
        ParamBuilder,
        ParamBuilder,
        ParamBuilder,
        ParamBuilder,
        ParamBuilder,
        QueryParamBuilder::new(allow_disabled),
    )
        .build_state(world)
        .build_system(expire)
}

type Chunks<'w, 's> = Query<'w, 's, (Entity, &'static Chunk, &'static mut Transform)>;

fn expire(
    mut commands: Commands,
    time: Res<Time>,
    state: Res<BlastState>,
    mut index: ResMut<ChunkIndex>,
    direct: Option<Res<DirectMotion>>,
    alone: Query<(), (Alone, Allow<Disabled>)>,
    mut chunks: Chunks,
) {
    let (mut expired, mut any_unmarked) = (Vec::new(), false);
    find_ending(&mut index, &chunks, &state, &mut expired);
    // Backwards, since a removal moves the last entry into its place.
    for place in (0..index.ending.len()).rev() {
        let entity = index.ending[place];
        match chunks.get_mut(entity) {
            Ok((_, chunk, _)) if chunk.deadline <= state.clock => {
                expired.push((!state.age(chunk.serial), entity))
            }
            Ok((_, chunk, mut transform)) => {
                if let Some(ratio) = shrinkage(chunk, state.clock, state.settings.delta_secs(&time))
                {
                    let unmarked = direct.is_some() && alone.contains(entity);
                    any_unmarked |= unmarked;
                    transform_to_move(&mut transform, unmarked).scale *= ratio;
                }
                continue;
            }
            Err(_) => {}
        }
        index.ending.swap_remove_index(place);
    }
    if any_unmarked {
        commands.run_system_cached(write_global_scales);
    }
    if !expired.is_empty() {
        commands.queue(move |world: &mut World| announce_and_retire(world, expired));
    }
}

/// For `DirectMotionPlugin`: does what Bevy's propagation would for the chunks that have shrunk.
fn write_global_scales(
    index: Res<ChunkIndex>,
    mut chunks: Query<(&Transform, &mut GlobalTransform), (Alone, Allow<Disabled>)>,
) {
    for &entity in &index.ending {
        if let Ok((&transform, mut global)) = chunks.get_mut(entity) {
            global.set_if_neq(transform.into());
        }
    }
}

/// If more than one chunk in this many ends in a step, it is cheaper to read them all than to keep a shortlist.
const BUSY: usize = 128;

/// Adds each chunk whose ending has started to `index.ending`, unless it puts it straight in `expired`.
fn find_ending(
    index: &mut ChunkIndex,
    chunks: &Chunks,
    state: &BlastState,
    expired: &mut Vec<(u32, Entity)>,
) {
    // The bits of times that are not negative sort as the times do.
    let time_key = |time: f64| if time > 0. { time.to_bits() } else { 0 };
    let key = |chunk: &Chunk| (chunk.deadline < NEVER).then(|| time_key(chunk.ending_starts()));
    let now = time_key(state.clock);
    if index.by_ending.covers(now) {
        while let Some((_, entity)) =
            index.by_ending.pop(now, |entity| key(chunks.get(entity).ok()?.1))
        {
            index.ending.insert(entity);
        }
        return;
    }
    chunks.iter().for_each(|(entity, chunk, _)| {
        if chunk.ending_starts() <= state.clock {
            match chunk.deadline <= state.clock && !index.ending.contains(&entity) {
                true => expired.push((!state.age(chunk.serial), entity)),
                false => _ = index.ending.insert(entity),
            }
        }
    });
    let count = chunks.count();
    if expired.len() > count / BUSY {
        index.by_ending = default();
    } else {
        let keyed = chunks.iter().filter_map(|(entity, chunk, _)| Some((key(chunk)?, entity)));
        index.by_ending.rebuild(keyed.filter(|&(key, _)| key > now).collect(), count);
    }
}

/// Tells the game of expired chunks from the oldest on, so that observers never see query order.
fn announce_and_retire(world: &mut World, mut expired: Vec<(u32, Entity)>) {
    expired.sort_unstable();
    let mut chunks: Vec<_> = expired.into_iter().map(|(_, entity)| entity).collect();
    if is_observed::<ChunkExpired>(world) {
        for &entity in &chunks {
            if world.get::<Chunk>(entity).is_some() {
                world.trigger(ChunkExpired { entity });
                world.flush();
            }
        }
        chunks.retain(|&entity| world.get::<Chunk>(entity).is_some());
    }
    retire(world, chunks);
}

/// Despawns chunks, once looks have had them in this order.
pub(super) fn retire(world: &mut World, chunks: Vec<Entity>) {
    let mut retiring = Retiring(chunks);
    world.trigger_ref(&mut retiring);
    despawn_all::<Chunk>(world, &retiring.0);
}
