//! The `motion` stage for ordinary rocks, four at a time. It gives the same bits as `step_rock`.
//!
//! A new setting goes into `step_rock`, and [`ordinary_position`] turns its rocks away.

use core::array;

use bevy::prelude::*;
use bevy_rubble_core::internal::geometry::apply_spins;

use crate::model::{Drift, Rock, RockfieldState};

/// A running field's first region.
#[derive(Clone, Copy)]
pub(super) struct FieldBounds {
    field: Entity,
    min: Vec3A,
    max: Vec3A,
    carry: Vec3A,
}

impl FieldBounds {
    pub fn new(field: Entity, state: &RockfieldState) -> Option<Self> {
        let bounds = state.regions.first()?.bounds;
        Some(Self {
            field,
            min: bounds.min.into(),
            max: bounds.max.into(),
            carry: state.carry.into(),
        })
    }
}

/// Where a rock ends the step, and whether this loop may take it: all true if its field is running
/// and it ends inside that field's first region. A NaN velocity fails that.
#[inline(always)]
fn ordinary_position(
    fields: &[FieldBounds],
    rock: &Rock,
    drift: &Drift,
    transform: &Transform,
    dt: f32,
) -> Option<(Vec3A, BVec3A)> {
    let bounds = fields.iter().find(|bounds| bounds.field == rock.field)?;
    // Each fourth number is the one next in memory, so that each vector is one load.
    let from = transform.translation.extend(transform.scale.x);
    let velocity = drift.velocity.extend(drift.spin.x);
    let position = Vec3A::from_vec4(from) + (Vec3A::from_vec4(velocity) * dt + bounds.carry);
    Some((position, position.cmpge(bounds.min) & position.cmple(bounds.max)))
}

/// Steps rocks for as long as all of the next four are ordinary, and returns how many it stepped.
#[inline(never)]
pub(super) fn step_ordinary_rocks(
    fields: &[FieldBounds],
    rocks: &[Rock],
    drifts: &[Drift],
    transforms: &mut [Transform],
    dt: f32,
) -> usize {
    let fours =
        rocks.as_chunks().0.iter().zip(drifts.as_chunks().0).zip(transforms.as_chunks_mut().0);
    4 * match *fields {
        // A copy of the loop for one field, whose bounds can then stay in registers.
        [only] => fours.map_while(|rows| step_four(&[only], rows, dt)).count(),
        _ => fours.map_while(|rows| step_four(fields, rows, dt)).count(),
    }
}

#[inline(always)]
fn step_four(
    fields: &[FieldBounds],
    ((rocks, drifts), transforms): ((&[Rock; 4], &[Drift; 4]), &mut [Transform; 4]),
    dt: f32,
) -> Option<()> {
    let (mut positions, mut all_ordinary) = ([Vec3A::ZERO; 4], BVec3A::TRUE);
    for (i, position) in positions.iter_mut().enumerate() {
        let ordinary;
        (*position, ordinary) =
            ordinary_position(fields, &rocks[i], &drifts[i], &transforms[i], dt)?;
        all_ordinary &= ordinary;
    }
    if !all_ordinary.all() {
        return None;
    }
    for (transform, position) in transforms.iter_mut().zip(positions) {
        transform.translation = position.into();
    }
    apply_spins(transforms, array::from_fn(|i| &drifts[i].spin), dt);
    if drifts.iter().fold(false, |any, drift| any | drift.face_velocity) {
        face_four(drifts, transforms);
    }
    Some(())
}

/// Kept out of line, so that the loop stays small for the rocks that only spin.
#[inline(never)]
fn face_four(drifts: &[Drift; 4], transforms: &mut [Transform; 4]) {
    drifts.iter().zip(transforms).for_each(|(drift, transform)| drift.face(transform));
}
