//! Throws a step's runs. Their chunks fly the rest of the step, in which they may emit in turn: that is the next wave.

use bevy::{
    ecs::{bundle::NoBundleEffect, entity::EntityHashSet},
    prelude::*,
};
use bevy_rubble_core::internal::{Shared, determinism::scramble, entities::entities_with};

use super::{
    arcs::{Air, Flyer},
    runs::{Follower, Run, Settings},
    watch::MAX_PIECES,
};
use crate::{
    emitters::model::{progress::Moment, settings::ChunkEmitter, state::Emitting},
    law::{Impact, Launch, Want, share_budget},
    model::{Blast, BlastState, Burst, Chunk, ChunkArt, PackedBurst},
    step::{Launcher, StepOutcome, apply_outcomes_now, make_room, reporter, warn_of_idle_settings},
    terrain::{Trial, with_terrain},
};

/// One throw of a run, with the share of its chunks that there is room for.
struct Throw<'a> {
    run: &'a Run,
    at: Moment,
    seed: u64,
    share: f64,
}

/// A chunk that is alive at the end of the step.
struct Newborn {
    flyer: Flyer,
    art: Option<ChunkArt>,
    emitting: Option<Box<Emitting>>,
    impacts: Vec<Impact>,
}

pub(super) fn throw(world: &mut World, mut runs: Vec<Run>) {
    while !runs.is_empty() {
        let (mut newborns, mut wants, mut next) = (Vec::new(), Vec::new(), Vec::new());
        with_terrain(world, true, |world, terrain| {
            let state = world.resource::<BlastState>();
            let (throws, total) = throws(world, &runs, state.settings.max_chunks);
            let air = Air {
                terrain,
                settings: &state.settings,
                clock: state.clock,
                most_pieces: (MAX_PIECES / total.max(1)).max(1),
            };
            newborns.reserve(total as usize);
            throws.iter().for_each(|throw| {
                _ = launch(world, throw, air, &mut newborns, &mut wants, &mut next)
            });
        });
        // What a chunk emits must not evict it.
        let spared = if wants.is_empty() { default() } else { emitting_chunks(world) };
        let counts = make_room(world, &wants, &spared);
        let mut kept = wants
            .iter()
            .zip(counts)
            .flat_map(|(want, count)| (0..want.count).map(move |index| index < count));
        newborns.retain(|_| kept.next() == Some(true));
        spawn(world, newborns);
        runs = next;
    }
}

fn emitting_chunks(world: &World) -> EntityHashSet {
    let all =
        entities_with::<Emitting>(world).into_iter().chain(entities_with::<ChunkEmitter>(world));
    all.filter(|&it| world.get::<Chunk>(it).is_some()).collect()
}

/// The throws of `runs` in order of time, thinned to about `budget` chunks, and how many chunks that is.
fn throws<'a>(world: &World, runs: &'a [Run], budget: u32) -> (Vec<Throw<'a>>, u32) {
    let mut runs: Vec<_> = runs
        .iter()
        .filter_map(|run| Some((run, &run.settings.get(world).get(run.emitter)?.throws)))
        .collect();
    runs.sort_unstable_by_key(|(run, _)| (run.seed, run.first));
    let chunks: Vec<u64> =
        runs.iter().map(|(_, it)| it.emissions().map(|it| u64::from(it.count())).sum()).collect();
    let wants = runs.iter().zip(&chunks).map(|((run, throws), &each)| Want {
        count: run.count.saturating_mul(each).min(budget.into()) as u32,
        priority: throws.priority,
    });
    let wants: Vec<_> = wants.collect();
    // Twice the budget, since some will not live to the end of the step.
    let excess = wants
        .iter()
        .map(|it| u64::from(it.count))
        .sum::<u64>()
        .saturating_sub(2 * u64::from(budget));
    let (counts, mut throws) = (share_budget(&wants, &[], excess).0, Vec::new());
    for (((run, _), each), &count) in runs.into_iter().zip(chunks).zip(&counts) {
        let kept = u64::from(count).div_ceil(each.max(1));
        throws.extend((0..kept).map(|turn| {
            let index =
                ((u128::from(turn) + 1) * u128::from(run.count) / u128::from(kept) - 1) as u64;
            let at =
                run.ends[0].towards(&run.ends[1], index as f64 / (run.count - 1).max(1) as f64);
            Throw {
                run,
                at,
                seed: run.seed ^ scramble(run.first.wrapping_add(index)),
                share: f64::from(count) / (kept * each) as f64,
            }
        }));
    }
    // To the microsecond, so that rounding does not order throws that are at one time.
    throws.sort_by_key(|throw| (throw.at.time * 1e6 + 0.5) as u64);
    (throws, counts.iter().sum())
}

fn burst(emitter: &ChunkEmitter, Throw { run, at, .. }: &Throw, state: &BlastState) -> PackedBurst {
    let (position, space) = (at.position - Vec3::Y * at.height, state.settings.space);
    let mut blast = emitter
        .blast
        .clone()
        .unwrap_or(Blast::new(position, 0.).with_speed(0.))
        .with_source(position);
    if let Launch::Cone { direction, .. } = &mut blast.launch {
        let turned = run
            .normal
            .into_iter()
            .chain([at.axes * *direction])
            .find_map(|it| space.flatten(it).try_normalize());
        *direction = turned.unwrap_or(*direction);
    }
    let floor = run.floor.filter(|it| it.is_finite() && state.has_floor());
    PackedBurst::pack(
        Burst {
            blast,
            blastable: emitter.throws.clone(),
            position,
            floor,
            sprite: Transform::from_translation(position),
            ..default()
        },
        None,
    )
}

/// Makes a throw's chunks, and flies them to the end of the step.
fn launch(
    world: &World,
    throw: &Throw,
    air: Air,
    newborns: &mut Vec<Newborn>,
    wants: &mut Vec<Want>,
    runs: &mut Vec<Run>,
) -> Option<()> {
    let (emitter, state, at) = (
        throw.run.settings.get(world).get(throw.run.emitter)?,
        world.resource::<BlastState>(),
        throw.at,
    );
    let burst = burst(emitter, throw, state);
    warn_of_idle_settings(&burst, state, world.resource());
    for (number, emission) in (0..).zip(burst.blastable.emissions()) {
        let launcher = Launcher::new(
            &burst,
            (number, emission),
            air.settings,
            state.has_floor(),
            at.time,
            throw.seed,
        );
        let mut launcher = launcher.in_flight(at.height, at.velocity * emitter.inherit_velocity);
        let (traits, before, mut list) = (
            Some(launcher.traits()).filter(|it| *it != default()),
            newborns.len(),
            Shared::default(),
        );
        for index in 0..(f64::from(emission.count()) * throw.share).ceil() as u32 {
            let (pose, chunk, flight) = launcher.chunk(index, 0);
            let (floor, is_alive, mut impacts) =
                (Some(flight.floor), chunk.deadline > air.clock, Vec::new());
            let mut flyer = Flyer { trial: Trial::new(chunk, traits.clone(), flight, None), pose };
            let mut emitting = (!emission.emits.is_empty()).then(|| {
                Box::new(Emitting::new(&emission.emits, &mut list, launcher.seed_of(index)))
            });
            if let Some(Emitting { emitters, progress }) = emitting.as_deref_mut() {
                let settings = &Settings::List(emitters.clone());
                progress.last = Some((state.steps, at));
                let follower = &mut Follower {
                    settings,
                    emitters: &emission.emits,
                    progress,
                    floor,
                    world: (air.settings, air.clock),
                    runs,
                };
                flyer.fly(air, at.time, Some(follower), &mut impacts);
            } else if is_alive {
                flyer.fly(air, at.time, None, &mut impacts);
            }
            if is_alive && !flyer.trial.is_lost {
                newborns.push(Newborn {
                    flyer,
                    art: (!emission.look.is_empty()).then(|| launcher.art()),
                    emitting,
                    impacts,
                });
            }
        }
        wants.extend((newborns.len() > before).then(|| Want {
            count: (newborns.len() - before) as u32,
            priority: emission.priority,
        }));
    }
    Some(())
}

fn spawn(world: &mut World, mut newborns: Vec<Newborn>) {
    let state = world.resource_mut::<BlastState>().into_inner();
    for Newborn { flyer: Flyer { trial: Trial { chunk, .. }, pose }, .. } in &mut newborns {
        (chunk.serial, state.serial) = (state.serial, state.serial.wrapping_add(1));
        pose.scale *= chunk.share_left(chunk.shrink, state.clock);
    }
    let (has_terrain, mut entities) = (state.has_terrain, Vec::with_capacity(newborns.len()));
    let components = |it: &Newborn| (it.flyer.trial.traits.is_some(), it.art.is_some());
    for alike in newborns.chunk_by_mut(|a, b| components(a) == components(b)) {
        let (traits, art) = (
            |it: &mut Newborn| it.flyer.trial.traits.take().unwrap_or_default(),
            |it: &mut Newborn| it.art.take().unwrap_or_default(),
        );
        match components(&alike[0]) {
            (false, false) => spawn_alike(world, alike, &mut entities, |_| ()),
            (true, false) => spawn_alike(world, alike, &mut entities, traits),
            (false, true) => spawn_alike(world, alike, &mut entities, art),
            (true, true) => spawn_alike(world, alike, &mut entities, |it| (traits(it), art(it))),
        }
    }
    let (state, mut outcomes, mut paths, mut lists) =
        (world.resource::<BlastState>(), Vec::new(), Vec::new(), Vec::new());
    for (Newborn { flyer: Flyer { trial, pose }, emitting, impacts, .. }, entity) in
        newborns.into_iter().zip(entities)
    {
        let landed = |impact| {
            StepOutcome::landed(
                &state.settings,
                (entity, &trial.chunk),
                impact,
                trial.flight.floor,
                pose.translation.z,
            )
        };
        impacts.into_iter().map(landed).for_each(reporter(state, &trial.chunk, &mut outcomes));
        paths.extend(has_terrain.then_some((entity, trial.path)));
        lists.extend(emitting.map(|it| (entity, *it)));
    }
    world.try_insert_batch(paths).ok();
    world.try_insert_batch(lists).ok();
    apply_outcomes_now(world, outcomes);
}

fn spawn_alike<B: Bundle<Effect: NoBundleEffect>>(
    world: &mut World,
    alike: &mut [Newborn],
    entities: &mut Vec<Entity>,
    more: impl Fn(&mut Newborn) -> B,
) {
    entities.extend(world.spawn_batch(alike.iter_mut().map(|it| {
        (more(it), it.flyer.pose, it.flyer.trial.chunk.clone(), it.flyer.trial.flight.clone())
    })));
}
