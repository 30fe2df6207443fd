//! Moves rocks, and finds those that have left. One pass does both, since reading memory is most
//! of the cost.

use core::array;

use bevy::{ecs::entity_disabling::Disabled, prelude::*};
use bevy_rubble_core::internal::{
    checks::check_vector, fast_loops::step_table, geometry::apply_spins,
};

use super::{
    fast_loop::{FieldBounds, step_ordinary_rocks},
    outcomes::{StepOutcome, apply_outcomes},
};
use crate::model::{Drift, Rock, RockfieldState};

type Fields<'w, 's> =
    Query<'w, 's, (Entity, &'static RockfieldState, Has<Disabled>), Allow<Disabled>>;

/// One step of one rock. This is the whole stage: `fast_loop` only does the same more quickly.
fn step_rock(
    fields: &Fields,
    rock: &Rock,
    drift: Option<&Drift>,
    transform: &mut Transform,
    dt: f32,
) -> Option<StepOutcome> {
    let Ok((_, state, disabled)) = fields.get(rock.field) else {
        return Some(StepOutcome::Orphaned);
    };
    if disabled || !state.running {
        return None;
    }
    match drift {
        Some(drift) if !apply_drift(drift, transform, state.carry, dt) => {
            return Some(StepOutcome::BadDrift);
        }
        Some(_) => {}
        None => transform.translation += state.carry,
    }
    let held = state.regions.iter().any(|region| region.holds(transform.translation, rock.radius));
    (!held).then_some(StepOutcome::Left { serial: rock.serial, variant: rock.variant })
}

/// Moves and turns `transform`. Returns `false`, and does nothing, if the velocity is unusable.
fn apply_drift(drift: &Drift, transform: &mut Transform, carry: Vec3, dt: f32) -> bool {
    let usable = check_vector("velocity", drift.velocity).is_ok();
    if usable {
        transform.translation += drift.velocity * dt + carry;
        apply_spins(array::from_mut(transform), [&drift.spin], dt);
        drift.face(transform);
    }
    usable
}

/// `bounds` is scratch space, and carries nothing from step to step.
pub(super) fn move_and_cull(
    mut commands: Commands,
    time: Res<Time>,
    fields: Fields,
    mut drifting: Query<(Entity, &Rock, &Drift, &mut Transform)>,
    mut handed_over: Query<(Entity, &Rock, &mut Transform), Without<Drift>>,
    mut kept: Query<(Entity, &Drift, &mut Transform), Without<Rock>>,
    mut bounds: Local<Vec<FieldBounds>>,
) {
    let dt = time.delta_secs();
    bounds.clear();
    let running = fields.iter().filter(|&(_, state, disabled)| state.running && !disabled);
    bounds.extend(running.filter_map(|(field, state, _)| FieldBounds::new(field, state)));

    let mut outcomes = Vec::new();
    let step = |entity, rock: &Rock, drift: Option<&Drift>, transform: &mut Transform| {
        step_rock(&fields, rock, drift, transform, dt).map(|outcome| (outcome, entity))
    };
    if let Ok(tables) = drifting.contiguous_iter_mut() {
        for (entities, rocks, drifts, mut transforms) in tables {
            step_table(
                (entities, (rocks, drifts)),
                &mut transforms,
                &mut outcomes,
                |(_, (rocks, drifts)), row, transforms| {
                    step_ordinary_rocks(&bounds, &rocks[row..], &drifts[row..], transforms, dt)
                },
                |(entities, (rocks, drifts)), row, transform, outcomes| {
                    outcomes.extend(step(entities[row], &rocks[row], Some(&drifts[row]), transform))
                },
            );
        }
    } else {
        // Bevy gives no slices if the game has a sparse-set disabling component.
        for (entity, rock, drift, mut transform) in &mut drifting {
            outcomes.extend(step(entity, rock, Some(drift), &mut transform));
        }
    }
    for (entity, rock, mut transform) in &mut handed_over {
        // A physics engine treats any write as a teleport, so write only if parallax moved the rock.
        let mut moved = *transform;
        outcomes.extend(step(entity, rock, None, &mut moved));
        transform.set_if_neq(moved);
    }
    for (entity, drift, mut transform) in &mut kept {
        if !apply_drift(drift, &mut transform, Vec3::ZERO, dt) {
            outcomes.push((StepOutcome::BadDrift, entity));
        }
    }

    if !outcomes.is_empty() {
        commands.queue(move |world: &mut World| apply_outcomes(world, outcomes));
    }
}
