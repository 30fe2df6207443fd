//! Moves rocks, and finds those that have left. One pass does both, since reading memory is most
//! of the cost.

use core::array;

use bevy::{ecs::entity_disabling::Disabled, prelude::*};
use bevy_rubble_core::internal::{
    checks::check_vector,
    fast_loops::{DirectMotion, step_table, transform_to_move, write_global_transforms},
    geometry::{Frame, Frames, Poses, apply_spins},
};

use super::{
    fast_loop::{Regions, step_ordinary_rocks},
    outcomes::{StepOutcome, apply_outcomes},
};
use crate::{
    law::Region,
    model::{Drift, RememberedRock, Rock, RockfieldState},
};

type Fields<'w, 's> =
    Query<'w, 's, (Entity, &'static RockfieldState, Has<Disabled>), Allow<Disabled>>;

/// Rocks that have a parent, that physics moves or that are remembered, and whatever drifts but is not a rock.
type Unusual = Or<(
    (With<Rock>, With<ChildOf>),
    (With<Rock>, With<RememberedRock>),
    (With<Rock>, Without<Drift>),
    (With<Drift>, Without<Rock>),
)>;

/// One step of one rock. This is the whole stage: `fast_loop` only does the same more quickly.
fn step_rock(
    fields: &Fields,
    rock: &Rock,
    drift: Option<&Drift>,
    transform: &mut Transform,
    frame: &Frame,
) -> Option<StepOutcome> {
    let Ok((_, state, disabled)) = fields.get(rock.field) else {
        return Some(StepOutcome::Orphaned);
    };
    if disabled || !state.running {
        return None;
    }
    let from = transform.translation;
    let carry = frame.vector_to_local(state.carry);
    match drift {
        Some(drift) if !apply_drift(drift, transform, frame, (carry, state.wind), state.dt) => {
            return Some(StepOutcome::BadDrift);
        }
        Some(_) => {}
        None => transform.translation += carry,
    }
    if let Some(turn) = &state.turn {
        let (velocity, at) =
            (drift.map_or(Vec3::ZERO, |it| it.velocity), frame.point_to_world(from));
        let moved = turn.moved(at.into(), (velocity * state.dt + state.carry).into());
        transform.translation = from + frame.vector_to_local(moved.into());
        if let Some(drift) = drift {
            let velocity = frame.vector_to_local(turn.velocity(at, velocity + state.wind));
            Drift { velocity, ..*drift }.face(Vec3::ZERO, transform);
        }
    }
    let position = state.to_field(frame.point_to_world(transform.translation));
    // The game's own rocks may be anywhere in a clipped view.
    let holds = |region: &Region| {
        region.holds(position, rock.radius)
            || rock.serial == 0 && region.may_show(position, rock.radius)
    };
    let held = state.regions.iter().any(holds);
    (!held).then_some(StepOutcome::Left { serial: rock.serial, variant: rock.variant })
}

/// Moves and turns `transform`. Returns `false`, and does nothing, if the velocity is unusable.
fn apply_drift(
    drift: &Drift,
    transform: &mut Transform,
    frame: &Frame,
    (carry, wind): (Vec3, Vec3),
    dt: f32,
) -> bool {
    let (velocity, spin) = (frame.vector_to_local(drift.velocity), frame.spin_to_local(drift.spin));
    let usable = check_vector("velocity", drift.velocity).is_ok();
    if usable {
        transform.translation += velocity * dt + carry;
        apply_spins(array::from_mut(transform), [&spin], dt);
        Drift { velocity, ..*drift }.face(frame.vector_to_local(wind), transform);
    }
    usable
}

/// The `Local`s only save time. No result depends on what they held before.
pub(super) fn move_and_cull(
    mut commands: Commands,
    time: Res<Time>,
    fields: Fields,
    direct: Option<Res<DirectMotion>>,
    children: Query<&ChildOf, Or<(With<Rock>, With<Drift>)>>,
    mut rocks: ParamSet<(
        Query<
            (Entity, &Rock, &Drift, &mut Transform, Has<Children>),
            (Without<ChildOf>, Without<RememberedRock>),
        >,
        Query<
            (
                Entity,
                Option<&Rock>,
                Option<&Drift>,
                Option<&ChildOf>,
                &mut Transform,
                Has<Children>,
                Has<RememberedRock>,
            ),
            Unusual,
        >,
        Poses,
    )>,
    mut regions: Local<Regions>,
    mut hints: Local<Vec<Vec<u32>>>,
    mut frames: Local<Frames>,
) {
    let (dt, direct) = (time.delta_secs(), direct.is_some());
    let running =
        fields.iter().filter(|&(_, state, disabled)| state.running && !disabled && state.dt == dt);
    regions.update(running.map(|(field, state, _)| (field, state)));

    let mut outcomes = Vec::new();
    let step = |entity, rock: &Rock, drift: &Drift, transform: &mut Transform| {
        step_rock(&fields, rock, Some(drift), transform, &Frame::WORLD)
            .map(|outcome| (outcome, entity))
    };
    let mut usual = rocks.p0();
    if let Ok(tables) = usual.contiguous_iter_mut() {
        for (table, (entities, rocks, drifts, mut transforms, is_parent)) in tables.enumerate() {
            if hints.len() == table {
                hints.push(Vec::new());
            }
            hints[table].resize(entities.len(), 0);
            step_table(
                ((entities, &mut hints[table][..]), (rocks, drifts)),
                if direct && !is_parent {
                    transforms.bypass_change_detection()
                } else {
                    &mut transforms
                },
                &mut outcomes,
                |((_, hints), (rocks, drifts)), row, transforms| {
                    step_ordinary_rocks(
                        &regions,
                        &hints[row..],
                        &rocks[row..],
                        &drifts[row..],
                        transforms,
                        dt,
                    )
                },
                |((entities, hints), (rocks, drifts)), row, transform, outcomes| {
                    outcomes.extend(step(entities[row], &rocks[row], &drifts[row], transform));
                    regions.correct(&mut hints[row], rocks[row].field, transform.translation);
                },
            );
        }
    } else {
        // Bevy gives no slices if the game has a sparse-set disabling component.
        for (entity, rock, drift, mut transform, is_parent) in &mut usual {
            let transform = transform_to_move(&mut transform, direct && !is_parent);
            outcomes.extend(step(entity, rock, drift, transform));
        }
    }

    frames.update(children, &rocks.p2());
    for (entity, rock, drift, child_of, mut transform, is_parent, is_remembered) in &mut rocks.p1()
    {
        let (mut moved, frame) = (*transform, frames.get(child_of));
        let outcome = match rock {
            Some(rock) => step_rock(&fields, rock, drift, &mut moved, frame)
                .filter(|outcome| !(is_remembered && matches!(outcome, StepOutcome::Left { .. }))),
            None => drift
                .is_some_and(|drift| !apply_drift(drift, &mut moved, frame, default(), dt))
                .then_some(StepOutcome::BadDrift),
        };
        outcomes.extend(outcome.map(|outcome| (outcome, entity)));
        if direct && drift.is_some() && child_of.is_none() && !is_parent {
            *transform.bypass_change_detection() = moved;
        } else {
            // A physics engine treats any write as a teleport.
            transform.set_if_neq(moved);
        }
    }
    if direct {
        commands.run_system_cached(write_global_transforms::<Drift>);
    }

    if !outcomes.is_empty() {
        commands.queue(move |world: &mut World| apply_outcomes(world, outcomes));
    }
}
