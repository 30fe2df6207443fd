//! What becomes of a rock that has left, shrunk away, lost its field or been given a bad velocity.

use bevy::prelude::*;
use bevy_rubble_core::internal::{check_vector, flush_step, pose_in, prepare_despawns};

use crate::{
    law::Arrival,
    model::{Drift, Rock, RockLeft, RockfieldState},
    persistent::{
        model::RockId,
        step::tracking::{record_destroyed, stays},
    },
};

/// Why a rock needs more than moving.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum StepOutcome {
    Left {
        serial: u64,
        variant: u32,
    },
    /// Its rank is no longer below the share where it is.
    Absent {
        serial: u64,
        variant: u32,
    },
    Orphaned,
    BadDrift,
}

pub(crate) fn apply_outcomes(world: &mut World, mut outcomes: Vec<(StepOutcome, Entity)>) {
    // Sorted, so that observers never see query order. Despawning the newest first moves fewer
    // rows.
    outcomes.sort_by_key(|&(outcome, _)| outcome);
    prepare_despawns::<Rock>(world, outcomes.iter().rev().map(|&(_, entity)| entity));
    for (outcome, entity) in outcomes.into_iter().rev() {
        if flush_step(world).is_none() {
            return;
        }
        match outcome {
            StepOutcome::Left { .. } => leave(world, entity, false),
            StepOutcome::Absent { .. } => leave(world, entity, true),
            StepOutcome::Orphaned => {
                // A field that the game's own component disables is out of every query, but not
                // gone.
                let field = world.get::<Rock>(entity).map(|rock| rock.field);
                if field.is_some_and(|field| world.get::<RockfieldState>(field).is_none()) {
                    world.despawn(entity);
                }
            }
            StepOutcome::BadDrift => stop(world, entity),
        }
    }
}

fn leave(world: &mut World, entity: Entity, is_absent: bool) {
    // Observers may despawn or keep this rock, or a later one.
    let Ok(rock) = world.get_entity(entity) else { return };
    let Some(&Rock { field, radius, kind, rank, .. }) = rock.get() else { return };
    let id = rock.get::<RockId>().copied();
    // A persistent field finds its absent rocks again by itself.
    let absent = (is_absent && id.is_none() && rank < 1.).then(|| {
        let position = pose_in(world, entity).unwrap_or_default().translation();
        let position =
            world.get(field).map_or(position, |state: &RockfieldState| state.to_field(position));
        let velocity = rock.get::<Drift>().map_or(Vec3::ZERO, |drift| drift.velocity);
        Arrival { position, velocity, radius, kind, rank }
    });
    if id.is_none() || !stays(world, entity, is_absent) {
        remove(world, entity, absent);
    }
}

/// Tells the game that a rock has left, and despawns it. It may drift on as `absent`.
pub(super) fn remove(world: &mut World, entity: Entity, absent: Option<Arrival>) {
    let Some(&Rock { field, serial, .. }) = world.get(entity) else { return };
    let id = world.get::<RockId>(entity).copied();
    // Refill and a persistent field must not take a rock that left for one that was destroyed.
    if serial > 0
        && let Some(mut state) = world.get_mut::<RockfieldState>(field)
    {
        state.expected = state.expected.map(|rocks| rocks.saturating_sub(1));
        if let (Some(memory), Some(id)) = (&mut state.memory, id) {
            memory.alive.remove(&id.to_bits());
        }
    }
    world.trigger(RockLeft { entity });
    if flush_step(world).is_none() {
        return;
    }
    match world.get_entity_mut(entity) {
        Ok(rock) if rock.contains::<Rock>() => rock.despawn(),
        // The game has taken it, so it must not come back as well.
        Ok(_) => {
            if let Some(id) = id {
                record_destroyed(world, field, id);
            }
            return;
        }
        Err(_) => {}
    }
    if let Some(absent) = absent
        && let Some(mut state) = world.get_mut::<RockfieldState>(field)
    {
        state.absent.push(absent);
    }
}

fn stop(world: &mut World, entity: Entity) {
    let drift = world.get_entity_mut(entity).ok().and_then(|mut rock| rock.take::<Drift>());
    if let Some(Err(error)) = drift.map(|drift| check_vector("velocity", drift.velocity)) {
        error!("Drift removed from {entity}: {error}");
    }
}
