//! Moves rocks, and despawns those that have left. One pass does both, since memory is the cost.

use core::array;

use bevy::{ecs::entity_disabling::Disabled, prelude::*};
use bevy_rubble_core::internal::{apply_spins, check_vector, fast_or_slow, run_shares, share_len};

use crate::{Drift, Rock, RockLeft, RockfieldState};

type Fields<'w, 's> =
    Query<'w, 's, (Entity, &'static mut RockfieldState, Has<Disabled>), Allow<Disabled>>;

/// What the hot loop needs to know of a running field.
#[derive(Clone, Copy)]
pub(crate) struct Lane {
    field: Entity,
    min: Vec3A,
    max: Vec3A,
    carry: Vec3A,
}

/// Why a rock needs more than moving.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fate {
    Left { serial: u64, variant: u32 },
    Orphaned,
    BadDrift,
}

/// The `Local`s are scratch space, and carry nothing from step to step.
pub(crate) fn move_and_cull(
    mut commands: Commands,
    time: Res<Time>,
    mut fields: Fields,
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
    for (entities, rocks, drifts, mut transforms) in
        drifting.contiguous_iter_mut().into_iter().flatten()
    {
        let len = share_len(entities.len());
        let shares = (entities.chunks(len).zip(rocks.chunks(len)))
            .zip(drifts.chunks(len).zip(transforms.chunks_mut(len)));
        run_shares(shares, &mut fates, |((entities, rocks), (drifts, transforms)), fates| {
            fast_or_slow(
                rocks.len(),
                transforms,
                |transforms, row| {
                    step_inside(&lanes, &rocks[row..], &drifts[row..], &mut transforms[row..], dt)
                },
                |transforms, row| {
                    let fate = step_one(
                        &fields,
                        &rocks[row],
                        Some(&drifts[row]),
                        &mut transforms[row],
                        dt,
                    );
                    fates.extend(fate.map(|fate| (fate, entities[row])));
                },
            );
        });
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
        forget_leavers(&mut fields, &fates, |entity| {
            let rock =
                drifting.get(entity).map(|row| row.1).or(handed_over.get(entity).map(|row| row.1));
            rock.ok().map(|rock| rock.field)
        });
        commands.queue(move |world: &mut World| settle(world, fates));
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

/// Keeps refill from taking rocks that left for rocks that were destroyed.
fn forget_leavers(
    fields: &mut Fields,
    fates: &[(Fate, Entity)],
    field_of: impl Fn(Entity) -> Option<Entity>,
) {
    if fields.iter().all(|(_, state, _)| state.expected.is_none()) {
        return;
    }
    for &(fate, entity) in fates {
        if let Fate::Left { serial: 1.., .. } = fate
            && let Some(Ok((_, mut state, _))) = field_of(entity).map(|field| fields.get_mut(field))
        {
            state.expected = state.expected.map(|rocks| rocks.saturating_sub(1));
        }
    }
}

fn settle(world: &mut World, mut fates: Vec<(Fate, Entity)>) {
    // Observers must not see query order.
    fates.sort_by_key(|&(fate, _)| fate);
    for (fate, entity) in fates {
        match fate {
            // Observers may despawn or keep this rock, or a later one.
            Fate::Left { .. } if world.get::<Rock>(entity).is_none() => {}
            Fate::Left { .. } => {
                world.trigger(RockLeft { entity });
                world.flush();
                if let Ok(rock) = world.get_entity_mut(entity)
                    && rock.contains::<Rock>()
                {
                    rock.despawn();
                }
            }
            Fate::Orphaned => drop(world.try_despawn(entity)),
            Fate::BadDrift => {
                let drift =
                    world.get_entity_mut(entity).ok().and_then(|mut rock| rock.take::<Drift>());
                if let Some(Err(error)) =
                    drift.map(|drift| check_vector("velocity", drift.velocity))
                {
                    error!("Drift removed from {entity}: {error}");
                }
            }
        }
    }
}
