//! Throws a step's runs. Their chunks fly the rest of the step, in which they may emit in turn:
//! that is the next wave.

use bevy::prelude::*;
use bevy_rubble_core::internal::{flush_step, scramble};

use super::{
    arcs::Flown,
    runs::{Moment, Run, Runs, Thrower, clearance, follow_emitters},
};
use crate::{
    law::{Launch, Pose, Want, thin_to},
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
            take_appearance(world, run);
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

/// Notes the thrower's own layers, which come before those of its victim, and the surface that it
/// has landed on.
fn take_appearance(world: &World, run: &mut Run) {
    let Some(art) = world.get_resource::<ArtReader>() else { return };
    if let Some(entity) = run.thrower.entity.and_then(|entity| world.get_entity(entity).ok())
        && let Some(appearance) = art.describe_emitter(entity)
    {
        run.thrower.appearance = appearance;
    }
    if let Some(normal) = run.normal.and_then(|normal| Dir3::new(normal).ok())
        && let contact =
            Ray3d::new(run.ends[0].pose.position - normal * run.thrower.clearance, normal)
        && let Some(appearance) =
            art.describe_landing(world, &run.emitter().throws, &run.thrower.appearance, contact)
    {
        run.thrower.appearance = appearance;
    }
}

fn watch(newborn: &mut Newborn, trace: &Trace, state: &BlastState, runs: &mut Vec<Run>) {
    let Newborn { pose, chunk, flight, traits, art, emitting, .. } = newborn;
    let flyer = Flyer { chunk, traits: traits.as_ref(), settings: &state.settings };
    let flown = Flown { flyer, pose: *pose, flight, trace };
    let appearance = art.as_ref().map(|art| art.victim.clone()).unwrap_or_default();
    let thrower = Thrower {
        entity: None,
        appearance,
        floor: Some(flight.floor),
        clearance: clearance(chunk, flight, state),
    };
    follow_emitters(emitting.as_mut(), None, &thrower, state, runs, |follower| {
        let end = flown.lead(follower);
        if chunk.deadline <= state.clock && trace.ending != Ending::Lost {
            follower.happen(&end, None);
        }
    });
}

/// How many throws of each run fit a `budget`, in which only the chunks of some emissions `count`.
/// A run with no such chunks has no limit.
fn throws_within(
    runs: &[Run],
    budget: u32,
    counts: impl Fn(&Blastable, &Blastable) -> bool,
) -> Vec<Option<u64>> {
    let chunks_in = |run: &Run| {
        let throws = &run.emitter().throws;
        let counted = throws.emissions().filter(|own| counts(throws, own));
        counted.map(|own| u64::from(own.count())).sum::<u64>()
    };
    let want = |run: &Run| Want {
        count: run.count.saturating_mul(chunks_in(run)).min(budget.into()) as u32,
        priority: run.emitter().throws.priority,
    };
    let wants: Vec<_> = runs.iter().map(want).collect();
    let kept = |(run, count): (&Run, u32)| match chunks_in(run) {
        0 => None,
        each => Some(u64::from(count).div_ceil(each)),
    };
    runs.iter().zip(thin_to(&wants, budget)).map(kept).collect()
}

/// The throws of `runs` in order of time, thinned to about the budgets.
fn throws<'a>(runs: &'a [Run], state: &BlastState) -> Vec<Throw<'a>> {
    let settings = &state.settings;
    let by_entities =
        throws_within(runs, settings.max_chunks, |all, own| !all.has_particles(own, settings));
    let by_particles =
        throws_within(runs, settings.max_particles, |all, own| all.has_particles(own, settings));

    let mut throws = Vec::new();
    for (number, run) in runs.iter().enumerate() {
        let limits = [by_entities[number], by_particles[number]];
        let kept = limits.into_iter().flatten().min().unwrap_or(0);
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
    let mut at = run.ends[0].towards(&run.ends[1], index as f64 / (run.count - 1).max(1) as f64);
    let anchor = run.thrower.entity.filter(|_| emitter.follow).map(|entity| (entity, at.pose));
    if anchor.is_some() {
        let space = state.settings.space;
        let velocity = at.pose.axes.inverse_or_zero() * space.to_world(at.velocity);
        let pose = Pose { position: Vec3::ZERO, axes: Mat3::IDENTITY };
        at = Moment { pose, height: 0., velocity: space.to_ground(velocity), ..at };
    }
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
        anchor,
        burst: None,
    }
}
