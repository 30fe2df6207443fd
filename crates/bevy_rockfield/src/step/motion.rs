//! Moves rocks, and finds those that have left. One pass does both, since reading memory is most
//! of the cost.

use bevy::{
    ecs::{entity_disabling::Disabled, query::QueryData},
    prelude::*,
};
use bevy_rubble_core::internal::{
    DirectMotion, Frame, Frames, LastLookup, Movable, Poses, is_in_range, spun, step_rows,
    write_global_transforms,
};

use super::outcomes::{StepOutcome, apply_outcomes};
use crate::{
    law::Region,
    model::{Drift, RememberedRock, Rock, RockfieldState},
};

/// A rock, or any other entity that drifts.
#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct Drifter {
    entity: Entity,
    rock: Option<&'static Rock>,
    drift: Option<&'static Drift>,
    movable: Movable,
    is_remembered: Has<RememberedRock>,
}

type Drifts = Or<(With<Rock>, With<Drift>)>;

/// `frames` is scratch space.
pub(super) fn move_and_cull(
    mut commands: Commands,
    time: Res<Time>,
    fields: Query<(&RockfieldState, Has<Disabled>), Allow<Disabled>>,
    direct: Option<Res<DirectMotion>>,
    children: Query<&ChildOf, Drifts>,
    mut transforms: ParamSet<(Poses, Query<Drifter, Drifts>)>,
    mut frames: Local<Frames>,
) {
    frames.update(children, &transforms.p0());
    let frames = &*frames;
    let fields = &fields;
    let is_direct = direct.is_some();
    let seconds = time.delta_secs();

    let outcomes = step_rows(transforms.p1(), || {
        let mut last_field = LastLookup::default();
        move |drifter: DrifterItem, outcomes: &mut Vec<_>| {
            let entity = drifter.entity;
            let field = drifter
                .rock
                .map(|rock| *last_field.get(rock.field, |field| fields.get(field).ok()));
            let outcome = match field {
                None => step(drifter, None, frames, seconds, is_direct),
                Some(None) => Some(StepOutcome::Orphaned),
                Some(Some((state, is_disabled))) if is_disabled || !state.running => None,
                Some(Some((state, _))) => step(drifter, Some(state), frames, state.dt, is_direct),
            };
            if let Some(outcome) = outcome {
                outcomes.push((outcome, entity));
            }
        }
    });

    if is_direct {
        commands.queue(write_global_transforms::<Drift>);
    }
    if !outcomes.is_empty() {
        commands.queue(move |world: &mut World| apply_outcomes(world, outcomes));
    }
}

/// One step of one drifter, in its `field` if it is a rock.
#[inline]
fn step(
    mut drifter: DrifterItem,
    field: Option<&RockfieldState>,
    frames: &Frames,
    seconds: f32,
    is_direct: bool,
) -> Option<StepOutcome> {
    if drifter.drift.is_some_and(|drift| !is_in_range(drift.velocity)) {
        return Some(StepOutcome::BadDrift);
    }
    let frame = frames.get(drifter.movable.child_of);
    let pose = drifted(*drifter.movable.transform, drifter.drift, field, frame, seconds);
    if drifter.drift.is_some() {
        *drifter.movable.edit(is_direct) = pose;
    } else {
        // A physics engine treats any write as a teleport.
        drifter.movable.transform.set_if_neq(pose);
    }

    let rock = drifter.rock?;
    let position = field?.to_field(frame.point_to_world(pose.translation));
    // The game's own rocks may be anywhere in a clipped view.
    let holds = |region: &Region| {
        region.holds(position, rock.radius)
            || rock.serial == 0 && region.may_show(position, rock.radius)
    };
    let stays = drifter.is_remembered || field?.regions.iter().any(holds);
    (!stays).then_some(StepOutcome::Left { serial: rock.serial, variant: rock.variant })
}

/// Where `pose` is after some `seconds`. A field carries even a rock that has no drift of its own.
#[inline]
fn drifted(
    mut pose: Transform,
    drift: Option<&Drift>,
    field: Option<&RockfieldState>,
    frame: &Frame,
    seconds: f32,
) -> Transform {
    let velocity = drift.map_or(Vec3::ZERO, |drift| drift.velocity);
    let mut way = velocity * seconds + field.map_or(Vec3::ZERO, |field| field.carry);
    let mut heading = velocity + field.map_or(Vec3::ZERO, |field| field.wind);
    if let Some(turn) = field.and_then(|field| field.turn.as_ref()) {
        let position = frame.point_to_world(pose.translation);
        way = turn.moved(position.into(), way.into()).into();
        heading = turn.velocity(position, heading);
    }

    pose.translation += frame.vector_to_local(way);
    if let Some(drift) = drift {
        pose.rotation = spun(pose.rotation, frame.spin_to_local(drift.spin), seconds);
        drift.face(frame.vector_to_local(heading), &mut pose);
    }
    pose
}
