//! Fires the waiting blasts: finds their victims, tells the game, and has the chunks launched.

use core::mem::take;

use bevy::{ecs::entity_disabling::Disabled, prelude::*};

use super::{
    idle::warn_of_idle_blasts,
    launch::launch,
    order::pack_sorted,
    rethrow::rethrow_resting,
    search::{Hit, find_victims},
    shatter::{despawn_shattered, shatter},
    victims::Victim,
};
use crate::model::{Blast, BlastHit, BlastState, Chunk, Shattering};

/// Firing runs the game's observers, so it needs the whole world, but only in steps with work to do.
pub(super) fn fire_if_needed(
    mut commands: Commands,
    time: Res<Time>,
    state: Res<BlastState>,
    chunks: Query<(), (With<Chunk>, Allow<Disabled>)>,
) {
    let links_are_due = !state.links.is_empty() && state.settings.delta_secs(&time) > 0.;
    let over_budget = chunks.count() > state.settings.max_chunks as usize;
    if !state.blasts.is_empty() || !state.bursts.is_empty() || links_are_due || over_budget {
        commands.queue(move |world: &mut World| {
            world.resource_mut::<Shattering>().firing = true;
            fire(world, links_are_due);
            world.flush();
            world.resource_mut::<Shattering>().firing = false;
        });
    }
}

fn fire(world: &mut World, links_are_due: bool) {
    let mut state = world.resource_mut::<BlastState>();
    let (mut blasts, space) = (take(&mut state.blasts), state.settings.space);
    if links_are_due {
        blasts.append(&mut state.links);
    }
    // Games trigger blasts in query order, which must not matter.
    blasts.sort_by_cached_key(Blast::sort_key);

    let mut bursts = Vec::new();
    if !blasts.is_empty() {
        warn_of_idle_blasts(&blasts, world.resource(), world.resource());
        let (fragile, tough) = find_victims(world, &blasts, space);
        bursts = shatter(world, &blasts, fragile);
        for Hit { entity, blast, distance, .. } in tough {
            if world.get_entity(entity).is_ok_and(|victim| Victim::of(world, victim).is_some()) {
                world.trigger(BlastHit { entity, distance, blast: blasts[blast as usize].clone() });
                world.flush();
            }
        }
        rethrow_resting(world, blasts, space);
    }

    // Taken last, so that a `Shatter` from an observer above is launched in this step.
    // Their children may break with them, which takes one more round.
    for _ in 0..2 {
        let mut requested = pack_sorted(take(&mut world.resource_mut::<BlastState>().bursts));
        despawn_shattered(world, &requested);
        bursts.append(&mut requested);
    }
    launch(world, bursts);
}
