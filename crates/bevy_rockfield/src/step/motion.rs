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
use crate::model::{Drift, RememberedRock, Rock, RockfieldState};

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
    let is_direct = direct.is_some();
    let seconds = time.delta_secs();

    let outcomes = step_rows(
        transforms.p1(),
        #[inline(always)]
        |drifter, outcomes, last_field: &mut LastLookup<_>| {
            let entity = drifter.entity;
            let look_up = |rock: &Rock| *last_field.get(rock.field, |field| fields.get(field).ok());
            let field = match drifter.rock.map(look_up) {
                None => None,
                Some(None) => return outcomes.push((StepOutcome::Orphaned, entity)),
                Some(Some((state, false))) if state.running => Some(state),
                Some(Some(_)) => return,
            };
            let seconds = field.map_or(seconds, |field| field.dt);
            if let Some(outcome) = step(drifter, field, &frames, seconds, is_direct) {
                outcomes.push((outcome, entity));
            }
        },
    );

    if is_direct {
        commands.queue(write_global_transforms::<Drift>);
    }
    if !outcomes.is_empty() {
        commands.queue(move |world: &mut World| apply_outcomes(world, outcomes));
    }
}

/// One step of one drifter, in its `field` if it is a rock.
#[inline(always)]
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
    for region in &field?.regions {
        // The game's own rocks may be anywhere in a clipped view.
        if region.holds(position, rock.radius)
            || rock.serial == 0 && region.may_show(position, rock.radius)
        {
            return None;
        }
    }
    let left = StepOutcome::Left { serial: rock.serial, variant: rock.variant };
    (!drifter.is_remembered).then_some(left)
}

/// Where `pose` is after some `seconds`. A field carries even a rock that has no drift of its own.
#[inline(always)]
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
