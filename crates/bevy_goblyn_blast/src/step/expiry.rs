//! Shrinks chunks at the end of their lifetime, and despawns those past it.

use core::cmp::Reverse;

use bevy::{
    ecs::system::{ParamBuilder, QueryParamBuilder},
    prelude::*,
};
use bevy_rubble_core::internal::{
    DirectMotion, Movable, allow_disabled, despawn_all, flush_step, write_global_transforms,
};

use crate::model::{BlastState, Chunk, ChunkExpired, Expiring, Retiring};

/// [`expire`], for disabled chunks too: a lifetime runs wherever the chunk is.
pub(super) fn system(world: &mut World) -> impl System<In = (), Out = ()> + use<> {
    let all = QueryParamBuilder::new(allow_disabled);
    let changed = QueryParamBuilder::new(allow_disabled);
    (ParamBuilder, ParamBuilder, ParamBuilder, ParamBuilder, ParamBuilder, changed, all)
        .build_state(world)
        .build_system(expire)
}

/// No chunk's ending starts before `soonest`, unless it has changed. Reading them all would add an
/// eighth to a frame of resting chunks.
fn expire(
    mut commands: Commands,
    time: Res<Time>,
    state: Res<BlastState>,
    direct: Option<Res<DirectMotion>>,
    mut soonest: Local<f64>,
    changed: Query<(), Changed<Chunk>>,
    mut chunks: Query<(Entity, &Chunk, Movable)>,
) {
    let now = state.clock;
    if now < *soonest && changed.is_empty() {
        return;
    }

    let before = now - state.settings.delta_secs(&time);
    let mut expired = Vec::new();
    let mut has_shrunk = false;
    let mut next = f64::MAX;
    for (entity, chunk, mut movable) in &mut chunks {
        if chunk.ending_starts() < next {
            next = chunk.ending_starts();
        }
        if chunk.deadline <= now {
            expired.push((Reverse(state.age(chunk.serial)), entity));
        } else if chunk.ending_starts() < now {
            // A ratio, so that a scale which the game has set is kept.
            let ratio =
                chunk.share_left(chunk.shrink, now) / chunk.share_left(chunk.shrink, before);
            movable.edit(direct.is_some()).scale *= ratio.min(1.);
            has_shrunk = true;
        }
    }

    *soonest = next;
    if has_shrunk && direct.is_some() {
        commands.queue(write_global_transforms::<Chunk>);
    }
    if !expired.is_empty() {
        // From the oldest on, so that observers never see query order.
        expired.sort_unstable();
        let chunks = expired.into_iter().map(|(_, entity)| entity).collect();
        commands.queue(|world: &mut World| _ = announce_and_retire(world, chunks));
    }
}

fn announce_and_retire(world: &mut World, chunks: Vec<Entity>) -> Option<()> {
    let mut expiring = Expiring(chunks);
    world.trigger_ref(&mut expiring);
    let mut chunks = expiring.0;

    for &entity in &chunks {
        if world.get::<Chunk>(entity).is_some() {
            world.trigger(ChunkExpired { entity });
            flush_step(world)?;
        }
    }
    chunks.retain(|&entity| world.get::<Chunk>(entity).is_some());
    retire(world, chunks);
    Some(())
}

/// Despawns chunks, once looks have had them in this order.
pub(super) fn retire(world: &mut World, chunks: Vec<Entity>) {
    if chunks.is_empty() {
        return;
    }
    let mut retiring = Retiring(chunks);
    world.trigger_ref(&mut retiring);
    despawn_all::<Chunk>(world, &retiring.0);
}
