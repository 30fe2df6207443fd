//! Starts fields, and spawns the rocks that the law lets in.

use bevy::{
    ecs::{entity::EntityHashMap, entity_disabling::Disabled},
    prelude::*,
};
use bevy_rubble_core::{
    RubbleRng,
    internal::{
        determinism::{seed_or_next, seeded},
        geometry::Poses,
    },
};
use rand::Rng;

use super::{
    presence::Thinning,
    seats::seat_rocks,
    spawning::{Maker, Newcomers},
};
use crate::{
    law::{Arrival, Crowd, Flow, Gates, SpacedCells},
    model::{Rock, RockPresence, Rockfield, RockfieldState, capacity},
};

/// Refill adds at most this many times the usual inflow, so that a cleared view gets no wall of rocks.
const MAX_REFILL: f64 = 4.;

/// Counts `rocks` by field, in one pass.
fn count_by_field<'a>(rocks: impl Iterator<Item = &'a Rock>, counts: &mut EntityHashMap<u32>) {
    counts.clear();
    let mut add = |(field, count)| *counts.entry(field).or_default() += count;
    // Neighbours often share a field, and then need no lookup.
    let last_run = rocks.fold((Entity::PLACEHOLDER, 0), |run, rock| {
        if rock.field == run.0 {
            return (run.0, run.1 + 1);
        }
        add(run);
        (rock.field, 1)
    });
    add(last_run);
}

/// For refill: finds how many rocks the game has destroyed or taken since the last step.
pub(super) fn count_losses(
    mut fields: Query<(Entity, &Rockfield, &mut RockfieldState)>,
    rocks: Query<&Rock>,
    mut counts: Local<EntityHashMap<u32>>,
) {
    if fields.iter().any(|(_, field, state)| field.refill && state.running) {
        count_by_field(rocks.iter().filter(|rock| rock.serial > 0), &mut counts);
    }
    for (entity, field, mut state) in &mut fields {
        if !field.refill {
            (state.expected, state.owed) = (None, 0.);
        } else if state.running {
            let present = counts.get(&entity).copied().unwrap_or(0);
            let lost = state.expected.map_or(0, |expected| expected.saturating_sub(present));
            state.owed += f64::from(lost);
            if state.owed > 0. {
                // Once the field is full again, what is still owed would overfill it.
                state.owed = state
                    .owed
                    .min(state.when_full() - f64::from(present) - state.absent.len() as f64)
                    .max(0.);
            }
            state.expected = Some(present);
        }
    }
}

/// Seeds the fields that have just found their first view.
pub(super) fn start_fields(
    mut source: ResMut<RubbleRng>,
    mut fields: Query<(&Rockfield, &mut RockfieldState)>,
) {
    let mut starting: Vec<_> =
        fields.iter_mut().filter(|(_, state)| state.running && state.rng.is_none()).collect();
    // By value, so that the order of spawning cannot decide which field gets which seed.
    starting.sort_by_cached_key(|(field, state)| format!("{:?}", (field, &state.regions)));
    for (field, mut state) in starting {
        state.seed = seed_or_next(field.seed, &mut source);
        state.rng = Some(seeded(state.seed));
        state.old_regions = if field.prewarm { Vec::new() } else { state.regions.clone() };
    }
}

/// `spaced` is a cache, for each persistent field with `no_overlap`, of the settings and seed that it names.
pub(super) fn admit_rocks(
    mut commands: Commands,
    time: Res<Time>,
    mut fields: Query<(Entity, &Rockfield, &mut RockfieldState)>,
    alive: Query<(Entity, &Rock, &Transform, Has<ChildOf>), Allow<Disabled>>,
    poses: Poses,
    mut spaced: Local<EntityHashMap<((u64, u64), SpacedCells)>>,
) {
    let (mut batches, mut counts, total) = (Vec::new(), EntityHashMap::new(), alive.count());
    spaced.retain(|&field, (made_for, cells)| {
        fields.get(field).is_ok_and(|(.., state)| {
            let needed = capacity(state.density, &state.regions) as usize;
            *made_for == (state.fingerprint, state.seed) && cells.len() < 4096 + 2 * needed
        })
    });
    for (entity, field, state) in fields.iter_mut().filter(|(.., state)| state.running) {
        let (state, mut new) = (state.into_inner(), Newcomers::default());
        if field.persistent {
            let unused = &mut default();
            let cache = || ((state.fingerprint, state.seed), default());
            let cells = if field.no_overlap {
                &mut spaced.entry(entity).or_insert_with(cache).1
            } else {
                unused
            };
            new = seat_rocks(field, state, cells);
        } else {
            let others = alive.iter().filter(|(_, rock, ..)| rock.field == entity).map(
                |(entity, rock, own, is_child)| {
                    let pose = is_child.then(|| poses.get(entity)).flatten();
                    (pose.map_or(own.translation, |pose| pose.translation()), rock.radius)
                },
            );
            new.arrivals = arrivals(field, state, others, time.delta_secs());
            // Counting by field reads every rock, so it waits until some field could be at the limit.
            if !new.arrivals.is_empty()
                && total + new.arrivals.len() > Rockfield::MAX_ROCKS as usize
            {
                if counts.is_empty() {
                    count_by_field(alive.iter().map(|(_, rock, ..)| rock), &mut counts);
                }
                keep_within_limit(
                    entity,
                    state,
                    counts.get(&entity).copied().unwrap_or(0),
                    &mut new.arrivals,
                );
            }
        }
        if new.arrivals.is_empty() {
            continue;
        }
        // Rocks come back from being absent for a step after the last zone has gone.
        if state.is_ranked || !field.persistent && new.arrivals.iter().any(|it| it.rank > 0.) {
            new.presences = first_presences(field, state, &new.arrivals, time.delta_secs());
        }
        let (maker, count) = (Maker::new(entity, field, state), new.arrivals.len() as u32);
        batches.extend(
            state.rng.as_mut().map(|rng| (state.seed, maker.spawn(new, seeded(rng.next_u64())))),
        );
        state.serial += u64::from(count);
        state.expected = state.expected.map(|expected| expected + count);
    }
    batches.sort_by_key(|&(seed, _)| seed);
    batches.into_iter().for_each(|(_, spawn)| commands.queue(spawn));
}

/// A rock that appears in sight grows from nothing. Any other is as whole as it may be.
fn first_presences(
    field: &Rockfield,
    state: &RockfieldState,
    arrivals: &[Arrival],
    dt: f32,
) -> Vec<RockPresence> {
    let thinning = Thinning::new(field, state, dt);
    let presence = |&Arrival { position, velocity, radius, rank, .. }: &Arrival| {
        let was_in_sight = state
            .old_regions
            .iter()
            .any(|old| old.may_show(position - velocity * state.dt, radius));
        RockPresence(if was_in_sight && thinning.shares.fade > 0. {
            0.
        } else {
            thinning.most_presence(position, velocity, rank).min(thinning.shares.in_range(position))
        })
    };
    arrivals.iter().map(presence).collect()
}

/// Thins `arrivals` evenly to the room that is left beside `alive` rocks.
fn keep_within_limit(
    field: Entity,
    state: &mut RockfieldState,
    alive: u32,
    arrivals: &mut Vec<Arrival>,
) {
    let (room, wanted) = (Rockfield::MAX_ROCKS.saturating_sub(alive) as usize, arrivals.len());
    if wanted <= room {
        return;
    }
    if !core::mem::replace(&mut state.reported_full, true) {
        error!(
            "Rockfield {field} has reached the limit of {} rocks, and lets more in only as others \
             leave. Lower its `amount`, or zoom out less.",
            Rockfield::MAX_ROCKS
        );
    }
    let mut carried = 0;
    arrivals.retain(|_| {
        carried = carried % wanted + room;
        carried >= wanted
    });
}

/// The rocks that become entities of an ordinary field in this step. `others` are the positions and
/// radii of those that it has, and `dt` is the app's step.
fn arrivals(
    field: &Rockfield,
    state: &mut RockfieldState,
    others: impl Iterator<Item = (Vec3, f32)>,
    dt: f32,
) -> Vec<Arrival> {
    if !state.is_ranked && state.absent.is_empty() {
        return draw_arrivals(field, state, others);
    }
    let mut absent = core::mem::take(&mut state.absent);
    let new = draw_arrivals(
        field,
        state,
        others.chain(absent.iter().map(|rock| (rock.position, rock.radius))),
    );
    absent.extend(new);
    let shares = Thinning::new(field, state, dt).shares;
    let present = absent.extract_if(.., |rock| rock.rank < shares.at(rock.position)).collect();
    absent.truncate(Rockfield::MAX_ROCKS as usize);
    state.absent = absent;
    present
}

/// The rocks that the law lets in: through the edges, and anywhere if the density has risen.
fn draw_arrivals(
    field: &Rockfield,
    state: &mut RockfieldState,
    others: impl Iterator<Item = (Vec3, f32)>,
) -> Vec<Arrival> {
    let (flat, mut arrivals) = (state.is_flat(), Vec::new());
    let Some(rng) = state.rng.as_mut() else { return arrivals };
    let rises = field.density_transition.is_some() && state.old_density < state.density;
    let (density, top_rank) = if rises {
        (state.old_density, (state.old_density / state.density) as f32)
    } else {
        (state.density, 1.)
    };
    let flow = Flow {
        density,
        velocities: field.velocity.to_law(flat),
        sizes: field.sizes(),
        ranks: state.is_ranked.then_some(0.0..top_rank),
        dt: state.dt,
        old: &state.old_regions,
        new: &state.regions,
    };
    let stands_still = || {
        flow.old.iter().map(|it| it.bounds).eq(flow.new.iter().map(|it| it.bounds))
            && flow.velocities.fastest() == 0.
    };
    let mut crowd = (field.no_overlap && (rises || !stands_still())).then(|| {
        let largest = flow.sizes.largest();
        let reach = largest + flow.velocities.fastest() * flow.dt;
        let is_out_of_reach = |&(at, radius): &(Vec3, f32)| {
            flow.old.iter().any(|old| old.bounds.grown(-radius - reach).contains(at))
        };
        Crowd::new(others.filter(|rock| rises || !is_out_of_reach(rock)).collect(), largest, flat)
    });

    let mut boost = 1.;
    if state.owed > 0. {
        let usual = flow.edge_total();
        let repaid = state.owed.min(MAX_REFILL * usual);
        state.owed -= repaid;
        boost += repaid / usual.max(f64::MIN_POSITIVE);
    }
    state.gates.resize_with(flow.new.len(), || Gates::new(rng));
    for (index, gates) in state.gates.iter_mut().enumerate() {
        let not_new = flow.enter(index, boost, gates, crowd.as_mut(), rng, &mut arrivals);
        // An edge that lies inside another region lets nothing in, so its share is still owed.
        state.owed += f64::from(not_new) * (1. - 1. / boost);
    }
    if flow.old.is_empty() {
        arrivals.retain(|arrival| field.is_clear(arrival.position, arrival.radius, flat));
    }
    if rises {
        let band =
            Flow { density: state.density - density, ranks: Some(top_rank..1.), old: &[], ..flow };
        (0..band.new.len()).for_each(|index| band.fill(index, crowd.as_mut(), rng, &mut arrivals));
    }
    arrivals
}
