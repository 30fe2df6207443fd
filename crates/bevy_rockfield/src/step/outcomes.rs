//! What becomes of a rock that has left, lost its field or been given a bad velocity.

use bevy::prelude::*;
use bevy_rubble_core::internal::{checks::check_vector, entities::prepare_despawns};

use crate::model::{Drift, Rock, RockLeft, RockfieldState};

/// Why a rock needs more than moving.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum StepOutcome {
    Left { serial: u64, variant: u32 },
    Orphaned,
    BadDrift,
}

pub(super) fn apply_outcomes(world: &mut World, mut outcomes: Vec<(StepOutcome, Entity)>) {
    // Sorted, so that observers never see query order. Despawning the newest first moves fewer rows.
    outcomes.sort_by_key(|&(outcome, _)| outcome);
    prepare_despawns::<Rock>(world, outcomes.iter().rev().map(|&(_, entity)| entity));
    for (outcome, entity) in outcomes.into_iter().rev() {
        match outcome {
            StepOutcome::Left { .. } => leave(world, entity),
            StepOutcome::Orphaned => {
                // A field that the game's own component disables is out of every query, but not gone.
                let field = world.get::<Rock>(entity).map(|rock| rock.field);
                if field.is_some_and(|field| world.get::<RockfieldState>(field).is_none()) {
                    world.despawn(entity);
                }
            }
            StepOutcome::BadDrift => stop(world, entity),
        }
    }
}

fn leave(world: &mut World, entity: Entity) {
    // Observers may despawn or keep this rock, or a later one.
    let Some(&Rock { field, serial, .. }) = world.get::<Rock>(entity) else { return };
    // Refill must not take a rock that left for one that was destroyed.
    if serial > 0
        && let Some(mut state) = world.get_mut::<RockfieldState>(field)
    {
        state.expected = state.expected.map(|rocks| rocks.saturating_sub(1));
    }
    world.trigger(RockLeft { entity });
    world.flush();
    if let Ok(rock) = world.get_entity_mut(entity)
        && rock.contains::<Rock>()
    {
        rock.despawn();
    }
}

fn stop(world: &mut World, entity: Entity) {
    let drift = world.get_entity_mut(entity).ok().and_then(|mut rock| rock.take::<Drift>());
    if let Some(Err(error)) = drift.map(|drift| check_vector("velocity", drift.velocity)) {
        error!("Drift removed from {entity}: {error}");
    }
}
