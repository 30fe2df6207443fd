//! Fires the waiting blasts: finds their victims, tells the game, and has the chunks launched.

use core::mem::take;

use bevy::{ecs::entity_disabling::Disabled, prelude::*};
use bevy_rubble_core::internal::{
    Loads, flush_step, scramble, seed_or_next, sort_by_place, vector_key,
};

use super::{
    chip::{Miss, chip},
    idle::warn_of_idle_blasts,
    launch::launch,
    launcher::Throw,
    rethrow::rethrow_resting,
    search::{Victims, find_victims},
    shatter::{announce, remove_victims, retire_unless_renewed, take_bursts},
    victims::Victim,
};
use crate::model::{
    BlastHit, BlastState, Blastable, Burst, Chunk, Hit, Shattered, Shattering, Stricken, Strike,
};

/// Firing runs the game's observers, so it needs the whole world, but only in steps with work to
/// do.
pub(super) fn fire_if_needed(
    mut commands: Commands,
    time: Res<Time>,
    mut state: ResMut<BlastState>,
    loads: Res<Loads>,
    victims: Query<&Blastable>,
    chunks: Query<(), (With<Chunk>, Allow<Disabled>)>,
) {
    let waits = loads.await_art && victims.iter().any(Blastable::is_cut);
    let are_released = !state.held.is_empty() && !loads.await_art;
    if are_released {
        for request in take(&mut state.held) {
            request.trigger_again(&mut commands);
        }
    }
    let blasts_are_due = !waits && !state.blasts.is_empty();
    let links_are_due = !waits && !state.links.is_empty() && state.settings.delta_secs(&time) > 0.;
    let over_budget = chunks.count() > state.settings.max_chunks as usize;
    if blasts_are_due || links_are_due || are_released || !state.bursts.is_empty() || over_budget {
        commands.queue(move |world: &mut World| {
            if !waits {
                aim(world, links_are_due);
            }
            fire(world);
        });
    }
}

/// A game that was saved from an observer's commands goes on from there, before its next step.
pub(super) fn resume_if_needed(
    mut commands: Commands,
    shattering: Res<Shattering>,
    stricken: Res<Stricken>,
) {
    if stricken.is_empty() && shattering.blasts.is_empty() && shattering.bursts.is_empty() {
        return;
    }
    commands.queue(|world: &mut World| {
        if let Some(strike) = world.resource_mut::<Shattering>().postponed.pop_front() {
            announce(world, strike);
        }
        let told: Vec<_> =
            world.resource::<BlastState>().bursts.iter().filter_map(Burst::shattered).collect();
        for victim in told {
            retire_unless_renewed(world, victim);
        }
        let Shattering { blasts, bursts, .. } = world.resource();
        if !blasts.is_empty() || !bursts.is_empty() {
            fire(world);
        }
    });
}

/// Finds what the waiting blasts hit, and makes that the work that is under way.
fn aim(world: &mut World, links_are_due: bool) {
    let mut state = world.resource_mut::<BlastState>();
    let mut blasts = take(&mut state.blasts);
    let space = state.settings.space;
    if links_are_due {
        blasts.append(&mut state.links);
    }
    if blasts.is_empty() {
        return;
    }
    // Games trigger blasts in query order, which must not matter.
    sort_by_place(&mut blasts, |blast| blast.source);
    warn_of_idle_blasts(&blasts, world.resource(), world.resource());
    let Victims { fragile, tough } = find_victims(world, &blasts, space);
    let bursts = take_bursts(world, &blasts, fragile);

    world.resource_mut::<Stricken>().extend(bursts.iter().filter_map(|burst| burst.victim));
    let mut shattering = world.resource_mut::<Shattering>();
    for &Burst { victim, position, ref blast, .. } in &bursts {
        if let Some(entity) = victim {
            shattering.shattered.push_back(Strike { entity, position, blast: blast.clone() });
        }
    }
    shattering.hits = tough.into();
    shattering.blasts = blasts;
    shattering.bursts = bursts;
}

/// Does the work that is under way. `None` if a load has replaced it.
fn fire(world: &mut World) -> Option<()> {
    flush_step(world)?;
    world.resource_mut::<Shattering>().firing = true;
    // Each victim gets its event before any is despawned, since one may be another's child.
    while let Some(Strike { entity, position, blast }) =
        world.resource_mut::<Shattering>().shattered.pop_front()
    {
        if world.get_entity(entity).is_ok() {
            world.trigger(Shattered { entity, position, blast });
            flush_step(world)?;
        }
    }
    remove_victims(world)?;
    while let Some(Hit { entity, blast, distance, point, .. }) =
        world.resource_mut::<Shattering>().hits.pop_front()
    {
        if let Some(victim) =
            world.get_entity(entity).ok().and_then(|victim| Victim::of(world, victim))
            && let Some(blast) = world.resource::<Shattering>().blasts.get(blast).cloned()
        {
            if victim.blastable.tough || victim.blastable.chips.is_none() {
                world.trigger(BlastHit { entity, distance, point, blast });
            } else {
                chip(world, entity, blast, Miss::DoesNothing);
            }
            flush_step(world)?;
        }
    }
    let blasts = take(&mut world.resource_mut::<Shattering>().blasts);
    rethrow_resting(world, blasts);
    flush_step(world)?;

    // Taken last, so that a `Shatter` from an observer above is launched in this step.
    // Their children may break with them, which takes one more round.
    for _ in 0..2 {
        let mut requested = take(&mut world.resource_mut::<BlastState>().bursts);
        sort_by_place(&mut requested, |burst| burst.position);
        world.resource_mut::<Shattering>().bursts.append(&mut requested);
        remove_victims(world)?;
    }
    let done = take(&mut *world.resource_mut::<Shattering>());
    world.resource_mut::<Shattering>().firing = true;
    world.resource_mut::<Stricken>().shrink_to_fit();
    let throws = throws(world, &done.bursts);
    launch(world, &throws, None);
    world.flush();
    world.resource_mut::<Shattering>().firing = false;
    Some(())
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
            anchor: None,
            blastable: &burst.blastable,
            blast: burst.blast.clone(),
            position: burst.position,
            height: 0.,
            velocity: space.to_ground(burst.velocity),
            floor: burst.floor,
            time,
            seed: seed_or_next(burst.blast.seed, &mut source) ^ place,
            appearance: burst.appearance.clone(),
            burst: Some(burst),
        }
    };
    stacks.flat_map(|stack| (0..).zip(stack)).map(throw).collect()
}
