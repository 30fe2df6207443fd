//! Shrinks chunks at the end of their lifetime, and despawns those past it.

use bevy::{
    ecs::system::{ParamBuilder, QueryParamBuilder},
    prelude::*,
};
use bevy_rubble_core::internal::entities::{allow_disabled, despawn_all};

use crate::{
    law::NEVER,
    model::{BlastState, Chunk, ChunkIndex, Retiring},
};

/// One step of a chunk whose ending has started. Returns whether it has expired.
fn end_chunk(chunk: &Chunk, mut transform: Mut<Transform>, now: f64, dt: f64) -> bool {
    let (expired, share) = (chunk.deadline <= now, chunk.share_left(chunk.shrink, now));
    if !expired && share < 1. {
        // A ratio, so that a scale which the game has set is kept.
        transform.scale *= (share / chunk.share_left(chunk.shrink, now - dt)).min(1.);
    }
    expired
}

/// [`expire`], for disabled chunks too: a lifetime runs wherever the chunk is.
pub(super) fn system(world: &mut World) -> impl System<In = (), Out = ()> + use<> {
    (ParamBuilder, ParamBuilder, ParamBuilder, ParamBuilder, QueryParamBuilder::new(allow_disabled))
        .build_state(world)
        .build_system(expire)
}

type Chunks<'w, 's> = Query<'w, 's, (Entity, &'static Chunk, &'static mut Transform)>;

fn expire(
    mut commands: Commands,
    time: Res<Time>,
    state: Res<BlastState>,
    mut index: ResMut<ChunkIndex>,
    mut chunks: Chunks,
) {
    find_ending(&mut index, &chunks, state.clock);
    let mut expired = Vec::new();
    // Backwards, since a removal moves the last entry into its place.
    for place in (0..index.ending.len()).rev() {
        let entity = index.ending[place];
        if let Ok((_, chunk, transform)) = chunks.get_mut(entity) {
            if !end_chunk(chunk, transform, state.clock, time.delta_secs_f64()) {
                continue;
            }
            expired.push((u64::from(!state.age(chunk.serial)), entity));
        }
        index.ending.swap_remove_index(place);
    }
    if !expired.is_empty() {
        commands.queue(move |world: &mut World| retire(world, expired));
    }
}

/// Brings the set of chunks whose ending has started up to `now`.
fn find_ending(index: &mut ChunkIndex, chunks: &Chunks, now: f64) {
    // The bits of times that are not negative sort as the times do.
    let time_key = |time: f64| if time > 0. { time.to_bits() } else { 0 };
    let key = |chunk: &Chunk| (chunk.deadline < NEVER).then(|| time_key(chunk.ending_starts()));
    let now = time_key(now);
    if index.by_ending.covers(now) {
        while let Some((_, entity)) =
            index.by_ending.pop(now, |entity| key(chunks.get(entity).ok()?.1))
        {
            index.ending.insert(entity);
        }
        return;
    }
    let mut later = Vec::new();
    for (entity, chunk, _) in chunks {
        match key(chunk) {
            Some(key) if key <= now => _ = index.ending.insert(entity),
            key => later.extend(key.map(|key| (key, entity))),
        }
    }
    index.by_ending.rebuild(later, chunks.count());
}

/// Despawns chunks in an order that their keys decide, so that observers never see query order.
/// Looks get them first, from the lowest key up.
pub(super) fn retire(world: &mut World, mut chunks: Vec<(u64, Entity)>) {
    chunks.sort_unstable();
    let mut retiring = Retiring(chunks.into_iter().map(|(_, entity)| entity).collect());
    world.trigger_ref(&mut retiring);
    despawn_all(world, &retiring.0);
}
