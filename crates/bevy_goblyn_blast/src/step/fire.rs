//! Fires the waiting blasts: finds their victims, tells the game, and has the chunks launched.

use core::mem::take;

use bevy::{ecs::entity_disabling::Disabled, prelude::*};
use bevy_rubble_core::internal::{scramble, seed_or_next, sort_by_place, vector_key};

use super::{
    idle::warn_of_idle_blasts,
    launch::launch,
    launcher::Throw,
    rethrow::rethrow_resting,
    search::{Hit, Victims, find_victims},
    shatter::{despawn_shattered, shatter},
    victims::Victim,
};
use crate::model::{BlastHit, BlastState, Burst, Chunk, Shattering};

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
    let mut blasts = take(&mut state.blasts);
    let space = state.settings.space;
    if links_are_due {
        blasts.append(&mut state.links);
    }
    // Games trigger blasts in query order, which must not matter.
    sort_by_place(&mut blasts, |blast| blast.source);

    let mut bursts = Vec::new();
    if !blasts.is_empty() {
        warn_of_idle_blasts(&blasts, world.resource(), world.resource());
        let Victims { fragile, tough } = find_victims(world, &blasts, space);
        bursts = shatter(world, &blasts, fragile);
        for Hit { entity, blast, distance, .. } in tough {
            if world.get_entity(entity).is_ok_and(|victim| Victim::of(world, victim).is_some()) {
                world.trigger(BlastHit { entity, distance, blast: blasts[blast].clone() });
                world.flush();
            }
        }
        rethrow_resting(world, blasts);
    }

    // Taken last, so that a `Shatter` from an observer above is launched in this step.
    // Their children may break with them, which takes one more round.
    for _ in 0..2 {
        let mut requested = take(&mut world.resource_mut::<BlastState>().bursts);
        despawn_shattered(world, &mut requested);
        bursts.append(&mut requested);
    }
    let throws = throws(world, &bursts);
    launch(world, &throws, None);
}

/// Gives each burst a seed. Under a seeded blast, adding a victim elsewhere does not change it.
fn throws<'a>(world: &mut World, bursts: &'a [Burst]) -> Vec<Throw<'a>> {
    let state = world.resource::<BlastState>();
    let space = state.settings.space;
    let time = state.clock;
    let mut source = world.resource_mut();
    let stacks = bursts.chunk_by(|a, b| a.position == b.position);
    let throw = |(place_in_stack, burst): (u64, &'a Burst)| {
        let (xy, z) = vector_key(burst.position - burst.blast.source);
        let place = scramble(xy ^ scramble(u64::from(z) << 32 | place_in_stack));
        Throw {
            blastable: &burst.blastable,
            blast: burst.blast.clone(),
            position: burst.position,
            height: 0.,
            velocity: space.to_ground(burst.velocity),
            floor: burst.floor,
            time,
            seed: seed_or_next(burst.blast.seed, &mut source) ^ place,
            burst: Some(burst),
        }
    };
    stacks.flat_map(|stack| (0..).zip(stack)).map(throw).collect()
}
