//! Moves rocks, and finds those that have left. One pass does both, since memory is the cost.

use core::array;

use bevy::{ecs::entity_disabling::Disabled, prelude::*};
use bevy_rubble_core::internal::{apply_spins, check_vector, run_shares, share_len};

use crate::{
    Drift, Rock, RockfieldState,
    fate::{Fate, settle},
};

/// Rows of one table, for one thread.
type Share<'a> = ((&'a [Entity], &'a [Rock]), (&'a [Drift], &'a mut [Transform]));
type Fields<'w, 's> =
    Query<'w, 's, (Entity, &'static RockfieldState, Has<Disabled>), Allow<Disabled>>;

/// What the hot loop needs to know of a running field.
#[derive(Clone, Copy)]
pub(crate) struct Lane {
    field: Entity,
    min: Vec3A,
    max: Vec3A,
    carry: Vec3A,
}

/// `lanes` is scratch space, and carries nothing from step to step.
pub(crate) fn move_and_cull(
    mut commands: Commands,
    time: Res<Time>,
    fields: Fields,
    mut drifting: Query<(Entity, &Rock, &Drift, &mut Transform)>,
    mut handed_over: Query<(Entity, &Rock, &mut Transform), Without<Drift>>,
    mut kept: Query<(Entity, &Drift, &mut Transform), Without<Rock>>,
    mut lanes: Local<Vec<Lane>>,
) {
    let dt = time.delta_secs();
    lanes.clear();
    lanes.extend(fields.iter().filter_map(|(field, state, disabled)| {
        let bounds = state.regions.first().filter(|_| state.running && !disabled)?.bounds;
        Some(Lane {
            field,
            min: bounds.min.into(),
            max: bounds.max.into(),
            carry: state.carry.into(),
        })
    }));

    let mut fates = Vec::new();
    if let Ok(tables) = drifting.contiguous_iter_mut() {
        for (entities, rocks, drifts, mut transforms) in tables {
            let len = share_len(entities.len());
            let shares = (entities.chunks(len).zip(rocks.chunks(len)))
                .zip(drifts.chunks(len).zip(transforms.chunks_mut(len)));
            run_shares(shares, &mut fates, |share, fates| {
                step_share(&fields, &lanes, share, dt, fates)
            });
        }
    } else {
        // A host's sparse-set disabling component takes the slices away.
        for (entity, rock, drift, mut transform) in &mut drifting {
            let fate = step_one(&fields, rock, Some(drift), &mut transform, dt);
            fates.extend(fate.map(|fate| (fate, entity)));
        }
    }
    for (entity, rock, mut transform) in &mut handed_over {
        // A physics engine takes any write for a teleport, and only parallax moves these.
        let mut moved = *transform;
        fates.extend(step_one(&fields, rock, None, &mut moved, dt).map(|fate| (fate, entity)));
        transform.set_if_neq(moved);
    }
    for (entity, drift, mut transform) in &mut kept {
        if !advance(drift, &mut transform, Vec3::ZERO, dt) {
            fates.push((Fate::BadDrift, entity));
        }
    }

    if !fates.is_empty() {
        commands.queue(move |world: &mut World| settle(world, fates));
    }
}

fn step_share(
    fields: &Fields,
    lanes: &[Lane],
    ((entities, rocks), (drifts, transforms)): Share,
    dt: f32,
    fates: &mut Vec<(Fate, Entity)>,
) {
    let mut row = 0;
    while row < rocks.len() {
        row += step_inside(lanes, &rocks[row..], &drifts[row..], &mut transforms[row..], dt);
        for row in row..rocks.len().min(row + 4) {
            let fate = step_one(fields, &rocks[row], Some(&drifts[row]), &mut transforms[row], dt);
            fates.extend(fate.map(|fate| (fate, entities[row])));
        }
        row += 4;
    }
}

/// Moves rocks, four at a time, for as long as all four end inside their fields' first regions.
#[inline(never)]
fn step_inside(
    lanes: &[Lane],
    rocks: &[Rock],
    drifts: &[Drift],
    transforms: &mut [Transform],
    dt: f32,
) -> usize {
    let fours =
        rocks.as_chunks().0.iter().zip(drifts.as_chunks().0).zip(transforms.as_chunks_mut().0);
    4 * match *lanes {
        // A copy of the loop for the usual case, where the lane can stay in registers.
        [only] => fours
            .map_while(|((rocks, drifts), transforms)| {
                step_four(&[only], rocks, drifts, transforms, dt)
            })
            .count(),
        _ => fours
            .map_while(|((rocks, drifts), transforms)| {
                step_four(lanes, rocks, drifts, transforms, dt)
            })
            .count(),
    }
}

#[inline(always)]
fn step_four(
    lanes: &[Lane],
    rocks: &[Rock; 4],
    drifts: &[Drift; 4],
    transforms: &mut [Transform; 4],
    dt: f32,
) -> Option<()> {
    let (mut positions, mut inside) = ([Vec3A::ZERO; 4], BVec3A::TRUE);
    for (i, position) in positions.iter_mut().enumerate() {
        let lane = lanes.iter().find(|lane| lane.field == rocks[i].field)?;
        // Taking the next number along makes each of these one load.
        let from = transforms[i].translation.extend(transforms[i].scale.x);
        let velocity = drifts[i].velocity.extend(drifts[i].spin.x);
        *position = Vec3A::from_vec4(from) + (Vec3A::from_vec4(velocity) * dt + lane.carry);
        inside &= position.cmpge(lane.min) & position.cmple(lane.max);
    }
    if !inside.all() {
        return None;
    }
    for (transform, position) in transforms.iter_mut().zip(positions) {
        transform.translation = position.into();
    }
    turn(drifts, transforms, dt);
    Some(())
}

/// Does for any rock what `step_four` does for most.
fn step_one(
    fields: &Fields,
    rock: &Rock,
    drift: Option<&Drift>,
    transform: &mut Transform,
    dt: f32,
) -> Option<Fate> {
    let Ok((_, state, disabled)) = fields.get(rock.field) else {
        return Some(Fate::Orphaned);
    };
    if disabled || !state.running {
        return None;
    }
    match drift {
        Some(drift) if !advance(drift, transform, state.carry, dt) => return Some(Fate::BadDrift),
        Some(_) => {}
        None => transform.translation += state.carry,
    }
    let held = state.regions.iter().any(|region| region.holds(transform.translation, rock.radius));
    (!held).then_some(Fate::Left { serial: rock.serial, variant: rock.variant })
}

/// Applies `drift`, unless its velocity is unusable.
fn advance(drift: &Drift, transform: &mut Transform, carry: Vec3, dt: f32) -> bool {
    let usable = check_vector("velocity", drift.velocity).is_ok();
    if usable {
        transform.translation += drift.velocity * dt + carry;
        turn(array::from_ref(drift), array::from_mut(transform), dt);
    }
    usable
}

#[inline(always)]
fn turn<const N: usize>(drifts: &[Drift; N], transforms: &mut [Transform; N], dt: f32) {
    apply_spins(transforms, array::from_fn(|i| &drifts[i].spin), dt);
    if drifts.iter().fold(false, |any, drift| any | drift.face_velocity) {
        face(drifts, transforms);
    }
}

#[inline(never)]
fn face(drifts: &[Drift], transforms: &mut [Transform]) {
    for (drift, transform) in drifts.iter().zip(transforms).filter(|(drift, _)| drift.face_velocity)
    {
        transform.rotation = drift.facing().unwrap_or(transform.rotation);
    }
}
