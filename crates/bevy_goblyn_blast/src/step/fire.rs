//! Fires the waiting blasts: finds their victims, tells the game, and has the chunks launched.

use core::mem::take;

use bevy::{ecs::entity_disabling::Disabled, prelude::*};
use bevy_rubble_core::internal::determinism::by_value;

use super::{
    launch::launch,
    rethrow::rethrow_resting,
    search::{Hit, find_victims},
    shatter::{despawn_shattered, shatter, take_bursts},
};
use crate::model::{BlastHit, BlastState, Blastable, Burst, Chunk, position_key};

/// Firing runs the game's observers, so it needs the whole world, but only in steps with work to do.
pub(super) fn fire_if_needed(
    mut commands: Commands,
    state: Res<BlastState>,
    chunks: Query<(), (With<Chunk>, Allow<Disabled>)>,
) {
    if state.waiting() > 0 || chunks.count() > state.settings.max_chunks as usize {
        commands.queue(fire);
    }
}

fn fire(world: &mut World) {
    let mut state = world.resource_mut::<BlastState>();
    let (mut blasts, space) = (take(&mut state.blasts), state.settings.space);
    // Games trigger blasts in query order, which must not matter.
    blasts.sort_by(|a, b| {
        (position_key(a.source).cmp(&position_key(b.source)))
            .then_with(|| by_value(&a.anonymous(), &b.anonymous()))
    });

    let mut bursts = Vec::new();
    if !blasts.is_empty() {
        let (fragile, tough) = find_victims(world, &blasts, space);
        bursts = take_bursts(world, &blasts, fragile);
        shatter(world, &bursts);
        for Hit { entity, blast, distance, .. } in tough {
            if world.get::<Blastable>(entity).is_some() {
                world.trigger(BlastHit { entity, distance, blast: blasts[blast as usize].clone() });
                world.flush();
            }
        }
        rethrow_resting(world, blasts, space);
    }

    // Taken last, so that a `Shatter` from an observer above is launched in this step.
    let mut requested = take(&mut world.resource_mut::<BlastState>().bursts);
    requested.sort_by(Burst::order);
    despawn_shattered(world, &requested);
    bursts.append(&mut requested);
    launch(world, bursts);
}
