//! The `motion` stage for ordinary rocks, four at a time. It gives the same bits as `step_rock`.
//!
//! A new setting goes into `step_rock`, and [`ordinary_position`] turns its rocks away.

use core::{array, ops::Range};

use bevy::{ecs::entity::EntityHashMap, prelude::*};
use bevy_rubble_core::internal::geometry::apply_spins;

use crate::{
    model::{Drift, Rock, RockfieldState},
    orbit::Turn,
};

/// The regions of all running fields whose time passes at the usual rate, in one list.
///
/// Each table row has a *hint*: the index of the region that its rock was last found in. So a rock
/// costs one test, however many fields and views there are. A wrong hint only costs a plain step.
#[derive(Default)]
pub(super) struct Regions {
    all: Vec<RegionBounds>,
    /// The turn of each, kept apart so that the rest stays small. Empty if no field has an orbit.
    turns: Vec<Option<Turn>>,
    by_field: EntityHashMap<Range<usize>>,
}

#[derive(Clone, Copy)]
struct RegionBounds {
    field: Entity,
    min: Vec3A,
    max: Vec3A,
    carry: Vec3A,
    wind: Vec3,
}

impl RegionBounds {
    #[inline(always)]
    fn contains(&self, position: Vec3A) -> BVec3A {
        position.cmpge(self.min) & position.cmple(self.max)
    }
}

impl Regions {
    pub fn update<'a>(&mut self, fields: impl Iterator<Item = (Entity, &'a RockfieldState)>) {
        self.all.clear();
        self.turns.clear();
        self.by_field.clear();
        for (field, state) in fields {
            let (start, carry) = (self.all.len(), state.carry.into());
            self.all.extend(state.regions.iter().map(|region| RegionBounds {
                field,
                min: region.bounds.min.into(),
                max: region.bounds.max.into(),
                carry,
                wind: state.wind,
            }));
            self.by_field.insert(field, start..self.all.len());
            self.turns.resize(self.all.len(), state.turn);
        }
        if self.turns.iter().all(Option::is_none) {
            self.turns.clear();
        }
    }

    #[inline(always)]
    fn turn(&self, index: usize) -> Option<&Turn> {
        self.turns.get(index)?.as_ref()
    }

    /// Points `hint` at a region of `field` that contains `position`, if there is one.
    pub fn correct(&self, hint: &mut u32, field: Entity, position: Vec3) {
        let holds = |index: &usize| {
            let region = self.all.get(*index);
            let position =
                self.turn(*index).map_or(position.into(), |turn| turn.to_field(position.into()));
            region.is_some_and(|it| it.field == field && it.contains(position).all())
        };
        if !holds(&(*hint as usize))
            && let Some(found) = self.by_field.get(&field).and_then(|own| own.clone().find(holds))
        {
            *hint = found as u32;
        }
    }
}

/// Where a rock ends the step, and whether this loop may take it: all true if `region` is its
/// field's and it ends inside that. A NaN velocity fails.
#[inline(always)]
fn ordinary_position(
    (region, turn): (Option<&RegionBounds>, Option<&Turn>),
    rock: &Rock,
    drift: &Drift,
    transform: &Transform,
    dt: f32,
) -> Option<(Vec3A, BVec3A)> {
    let region = region.filter(|region| region.field == rock.field)?;
    // Each fourth number is the one next in memory, so that each vector is one load.
    let from = transform.translation.extend(transform.scale.x);
    let velocity = drift.velocity.extend(drift.spin.x);
    let (from, way) = (Vec3A::from_vec4(from), Vec3A::from_vec4(velocity) * dt + region.carry);
    let Some(turn) = turn else { return Some((from + way, region.contains(from + way))) };
    let position = from + turn.moved(from, way);
    (!drift.face_velocity).then(|| (position, region.contains(turn.to_field(position))))
}

/// Steps rocks for as long as all of the next four are ordinary, and returns how many it stepped.
#[inline(never)]
pub(super) fn step_ordinary_rocks(
    regions: &Regions,
    hints: &[u32],
    rocks: &[Rock],
    drifts: &[Drift],
    transforms: &mut [Transform],
    dt: f32,
) -> usize {
    let fours =
        rocks.as_chunks().0.iter().zip(drifts.as_chunks().0).zip(transforms.as_chunks_mut().0);
    4 * match regions.all[..] {
        // Copies of the loop for one region, which can then stay in registers.
        [only] => match regions.turn(0) {
            None => fours.map_while(|rows| step_four(|_| (Some(&only), None), rows, dt)).count(),
            turn @ Some(_) => {
                fours.map_while(|rows| step_four(|_| (Some(&only), turn), rows, dt)).count()
            }
        },
        ref all => (fours.zip(hints.as_chunks::<4>().0))
            .map_while(|(rows, hints)| {
                step_four(
                    |i| (all.get(hints[i] as usize), regions.turn(hints[i] as usize)),
                    rows,
                    dt,
                )
            })
            .count(),
    }
}

#[inline(always)]
fn step_four<'a>(
    region: impl Fn(usize) -> (Option<&'a RegionBounds>, Option<&'a Turn>),
    ((rocks, drifts), transforms): ((&[Rock; 4], &[Drift; 4]), &mut [Transform; 4]),
    dt: f32,
) -> Option<()> {
    let (mut positions, mut all_ordinary) = ([Vec3A::ZERO; 4], BVec3A::TRUE);
    for (i, position) in positions.iter_mut().enumerate() {
        let ordinary;
        (*position, ordinary) =
            ordinary_position(region(i), &rocks[i], &drifts[i], &transforms[i], dt)?;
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
        face_four(
            drifts,
            array::from_fn(|i| region(i).0.map_or(Vec3::ZERO, |it| it.wind)),
            transforms,
        );
    }
    Some(())
}

/// Kept out of line, so that the loop stays small for the rocks that only spin.
#[inline(never)]
fn face_four(drifts: &[Drift; 4], winds: [Vec3; 4], transforms: &mut [Transform; 4]) {
    drifts
        .iter()
        .zip(winds)
        .zip(transforms)
        .for_each(|((drift, wind), transform)| drift.face(wind, transform));
}
