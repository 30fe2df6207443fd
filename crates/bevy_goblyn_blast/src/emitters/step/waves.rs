//! Throws a step's runs. Their chunks fly the rest of the step, in which they may emit in turn: that is the next wave.

use bevy::prelude::*;
use bevy_rubble_core::internal::{flush_step, scramble};

use super::{
    arcs::Flown,
    runs::{Run, Runs, Thrower, follow_emitters},
};
use crate::{
    law::{Launch, Want, share_budget},
    model::{ArtReader, Blast, BlastState, Blastable, Trace},
    step::{
        launch::launch,
        launcher::{Newborn, Throw},
        mover::Flyer,
    },
    terrain::law::Ending,
};

/// Spawning runs the game's observers, so it needs the whole world.
pub(crate) fn throw_if_needed(mut commands: Commands, mut runs: ResMut<Runs>) {
    if !runs.0.is_empty() {
        let runs = core::mem::take(&mut runs.0);
        commands.queue(|world: &mut World| throw_waves(world, runs));
    }
}

fn throw_waves(world: &mut World, mut runs: Vec<Run>) {
    while !runs.is_empty() && flush_step(world).is_some() {
        runs.sort_unstable_by_key(|run| (run.seed, run.first));
        for run in &mut runs {
            take_layers(world, &mut run.thrower);
        }
        let throws = throws(&runs, world.resource());
        let mut next = Vec::new();
        launch(
            world,
            &throws,
            Some(&mut |newborn, trace, state| watch(newborn, trace, state, &mut next)),
        );
        runs = next;
    }
}

/// An entity's own layers come before those of its victim.
fn take_layers(world: &World, thrower: &mut Thrower) {
    if let Some(entity) = thrower.entity.and_then(|entity| world.get_entity(entity).ok())
        && let Some(art) = world.get_resource::<ArtReader>()
        && let Some(appearance) = art.describe_emitter(entity)
    {
        thrower.appearance = appearance;
    }
}

fn watch(newborn: &mut Newborn, trace: &Trace, state: &BlastState, runs: &mut Vec<Run>) {
    let Newborn { pose, chunk, flight, traits, art, emitting, .. } = newborn;
    let flyer = Flyer { chunk, traits: traits.as_ref(), settings: &state.settings };
    let flown = Flown { flyer, pose: *pose, flight, trace };
    let appearance = art.as_ref().map(|art| art.victim.clone()).unwrap_or_default();
    let thrower = Thrower { entity: None, appearance, floor: Some(flight.floor) };
    follow_emitters(emitting.as_mut(), None, &thrower, state, runs, |follower| {
        let end = flown.lead(follower);
        if chunk.deadline <= state.clock && trace.ending != Ending::Lost {
            follower.happen(&end, None);
        }
    });
}

/// The throws of `runs` in order of time, thinned to about the budget.
fn throws<'a>(runs: &'a [Run], state: &BlastState) -> Vec<Throw<'a>> {
    let budget = u64::from(state.settings.max_chunks);
    let chunks_in =
        |throws: &Blastable| throws.emissions().map(|own| u64::from(own.count())).sum::<u64>();
    let want = |run: &Run| {
        let throws = &run.emitter().throws;
        Want {
            count: run.count.saturating_mul(chunks_in(throws)).min(budget) as u32,
            priority: throws.priority,
        }
    };
    let wants: Vec<_> = runs.iter().map(want).collect();
    let wanted: u64 = wants.iter().map(|want| u64::from(want.count)).sum();

    let mut throws = Vec::new();
    for (run, count) in
        runs.iter().zip(share_budget(&wants, &[], wanted.saturating_sub(budget)).counts)
    {
        let kept = u64::from(count).div_ceil(chunks_in(&run.emitter().throws).max(1));
        // Spread over the run, and ending with its last.
        let index =
            |turn: u64| (u128::from(turn) * u128::from(run.count) / u128::from(kept) - 1) as u64;
        throws.extend((1..=kept).map(|turn| throw(run, index(turn), state)));
    }
    // To the microsecond, so that rounding does not order throws that are at one time.
    throws.sort_by_cached_key(|throw| (throw.time * 1e6 + 0.5) as u64);
    throws
}

fn throw<'a>(run: &'a Run, index: u64, state: &BlastState) -> Throw<'a> {
    let emitter = run.emitter();
    let at = run.ends[0].towards(&run.ends[1], index as f64 / (run.count - 1).max(1) as f64);
    let position = at.pose.position - Vec3::Y * at.height;

    let mut blast = emitter
        .blast
        .clone()
        .unwrap_or(Blast::new(position, 0.).with_speed(0.))
        .with_source(position);
    if let Launch::Cone { direction, .. } = &mut blast.launch {
        let mut ways = run.normal.into_iter().chain([at.pose.axes * *direction]);
        *direction = ways
            .find_map(|way| state.settings.space.flatten(way).try_normalize())
            .unwrap_or(*direction);
    }
    Throw {
        blastable: &emitter.throws,
        blast,
        position,
        height: at.height,
        velocity: at.velocity * emitter.inherit_velocity,
        floor: run.thrower.floor.filter(|floor| floor.is_finite() && state.has_floor()),
        time: at.time,
        seed: run.seed ^ scramble(run.first.wrapping_add(index)),
        appearance: run.thrower.appearance.clone(),
        burst: None,
    }
}
