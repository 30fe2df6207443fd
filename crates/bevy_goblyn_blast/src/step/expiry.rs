//! How chunks end: lifetimes, and the budget.

use core::cmp::Reverse;

use bevy::{ecs::entity_disabling::Disabled, prelude::*};

use crate::{
    law::NEVER,
    model::{BlastState, Chunk, Resting, Retiring},
};

pub(super) fn expire(
    mut commands: Commands,
    time: Res<Time>,
    mut state: ResMut<BlastState>,
    mut chunks: Query<(Entity, &Chunk, &mut Transform), Allow<Disabled>>,
) {
    let now = state.clock;
    if now < state.quiet_until {
        return;
    }
    let (mut expired, mut quiet_until) = (Vec::new(), NEVER);
    for (entity, chunk, mut transform) in &mut chunks {
        if chunk.deadline <= now {
            expired.push((Reverse(state.age(chunk.serial)), entity));
            continue;
        }
        quiet_until = quiet_until.min(chunk.ending_starts());
        let share = chunk.share_left(chunk.shrink, now);
        if share < 1. {
            // A ratio, so that a scale which the game has set is kept.
            transform.scale *=
                (share / chunk.share_left(chunk.shrink, now - time.delta_secs_f64())).min(1.);
        }
    }
    state.quiet_until = quiet_until;
    if !expired.is_empty() {
        commands.queue(move |world: &mut World| retire(world, expired));
    }
}

/// Despawns the oldest chunks, resting before flying, until `newcomers` more fit the budget.
pub(super) fn make_room(world: &mut World, newcomers: usize) {
    let mut chunks = world.query_filtered::<(Entity, &Chunk, Has<Resting>), Allow<Disabled>>();
    let state = world.resource::<BlastState>();
    let present = chunks.query(world).count();
    let excess =
        (present + newcomers).saturating_sub(state.settings.max_chunks as usize).min(present);
    if excess == 0 {
        return;
    }
    let rank = |(entity, chunk, rests): (Entity, &Chunk, bool)| {
        (Reverse(u64::from(rests) << 32 | u64::from(state.age(chunk.serial))), entity)
    };
    let mut ranked: Vec<_> = chunks.iter(world).map(rank).collect();
    if excess < present {
        ranked.select_nth_unstable_by_key(excess, |&(rank, _)| rank);
        ranked.truncate(excess);
    }
    retire(world, ranked);
}

/// Takes chunks in order of rank, so that observers and remains never see query order.
fn retire<Rank: Ord + Copy>(world: &mut World, mut chunks: Vec<(Rank, Entity)>) {
    chunks.sort_unstable_by_key(|&(rank, _)| rank);
    let mut retiring = Retiring(chunks.into_iter().map(|(_, entity)| entity).collect());
    world.trigger_ref(&mut retiring);
    despawn_all(world, retiring.0);
}

/// Despawns from the back, where fewer rows have to move into gaps.
pub(super) fn despawn_all(world: &mut World, entities: Vec<Entity>) {
    for entity in entities.into_iter().rev() {
        world.try_despawn(entity).ok();
    }
}
