//! Grows and shrinks the rocks of thinned fields, and finds those that go.

use core::array::from_fn;

use bevy::{ecs::query::ROQueryItem, prelude::*};
use bevy_rubble_core::internal::geometry::Poses;

use super::thinning::Thinning;
use crate::{
    model::{Drift, RememberedRock, Rock, RockPresence, Rockfield, RockfieldState},
    step::{StepOutcome, apply_outcomes},
    zones::law::next_presence,
};

type Fields<'w, 's> = Query<'w, 's, (&'static Rockfield, &'static RockfieldState)>;
type Ranked = (
    Entity,
    (&'static Rock, &'static RockPresence, &'static Transform),
    Option<&'static Drift>,
    (Has<ChildOf>, Has<RememberedRock>),
);

/// Finds each rock's field, which is mostly the last one's.
struct Thinnings<'a> {
    fields: &'a Fields<'a, 'a>,
    dt: f32,
    field: Entity,
    last: Option<(Thinning<'a>, &'a RockfieldState)>,
}

impl<'a> Thinnings<'a> {
    /// `None` unless the field is running.
    #[inline(always)]
    fn of(&mut self, field: Entity) -> Option<&(Thinning<'a>, &'a RockfieldState)> {
        if core::mem::replace(&mut self.field, field) != field {
            let running = self.fields.get(field).ok().filter(|(_, state)| state.running);
            self.last = running.map(|(field, state)| (Thinning::new(field, state, self.dt), state));
        }
        self.last.as_ref()
    }
}

/// `changes` is scratch space.
pub(crate) fn thin(
    mut commands: Commands,
    time: Res<Time>,
    fields: Fields,
    poses: Poses,
    mut rocks: ParamSet<(Query<Ranked>, Query<(&mut Rock, &mut RockPresence)>)>,
    mut changes: Local<Vec<(Entity, f32)>>,
) {
    let mut thinnings = Thinnings {
        fields: &fields,
        dt: time.delta_secs(),
        field: Entity::PLACEHOLDER,
        last: None,
    };
    if fields.iter().any(|(_, state)| state.running && state.old_density != state.density) {
        for (mut rock, _) in &mut rocks.p1() {
            if let Some((thinning, _)) = thinnings.of(rock.field).filter(|it| it.0.rescale != 1.) {
                // Unmarked, or every look would be made again.
                rock.bypass_change_detection().rank = thinning.rescaled(rock.rank);
            }
        }
    }

    let mut outcomes = Vec::new();
    for_each_unsettled(&rocks.p0(), &mut thinnings, |thinnings, row| {
        let (entity, (rock, presence, transform), drift, (is_child, is_remembered)) = row;
        let Some((thinning, state)) = thinnings.of(rock.field) else { return };
        let position = state.to_field(poses.position(entity, transform, is_child));
        let velocity = drift.map_or(Vec3::ZERO, |it| it.velocity);
        let next = match is_remembered || rock.serial == 0 {
            true => Some(next_presence(presence.0, 1., thinning.shares.fade, thinning.dt)),
            false => thinning.step_rock(position, velocity, rock.rank, presence.0),
        };
        match next.map(|next| next.min(thinning.shares.in_range(position))) {
            Some(next) => changes.extend((next != presence.0).then_some((entity, next))),
            None => outcomes
                .push((StepOutcome::Absent { serial: rock.serial, variant: rock.variant }, entity)),
        }
    });
    let mut rocks = rocks.p1();
    for (entity, next) in changes.drain(..) {
        rocks.get_mut(entity).into_iter().for_each(|(_, mut presence)| presence.0 = next);
    }
    if !outcomes.is_empty() {
        commands.queue(move |world: &mut World| apply_outcomes(world, outcomes));
    }
}

/// How many rocks are ruled out before the rest of them are visited: the bits of a `u64`.
const BLOCK: usize = 64;

/// Visits at least every rock whose presence may change.
#[inline(always)]
fn for_each_unsettled<'a>(
    rocks: &Query<Ranked>,
    thinnings: &mut Thinnings<'a>,
    mut visit: impl FnMut(&mut Thinnings<'a>, ROQueryItem<Ranked>),
) {
    let Ok(tables) = rocks.contiguous_iter() else {
        return rocks.iter().for_each(|row| visit(thinnings, row));
    };
    for (entities, (rocks, presences, poses), drifts, flags @ (is_child, _)) in tables {
        let mut visit = |thinnings: &mut _, row: usize| {
            let own = (&rocks[row], &presences[row], &poses[row]);
            visit(thinnings, (entities[row], own, drifts.map(|all| &all[row]), flags));
        };
        for first in (0..entities.len()).step_by(BLOCK) {
            let mut unsettled = u64::MAX >> (BLOCK - BLOCK.min(entities.len() - first));
            if let Some(drifts) = drifts.filter(|_| !is_child)
                && let Some((thinning, state)) = thinnings.of(rocks[first].field)
                && thinning.is_steady()
            {
                let rows =
                    (&rocks[first..], &presences[first..], &poses[first..], &drifts[first..]);
                unsettled &= !settled(thinning, state, rows);
            }
            while unsettled != 0 {
                visit(thinnings, first + unsettled.trailing_zeros() as usize);
                unsettled &= unsettled - 1;
            }
        }
    }
}

/// A bit for each of the first [`BLOCK`] rocks that is sure to stay whole. They are of the first one's field, which is steady.
#[inline(never)]
fn settled(
    thinning: &Thinning,
    state: &RockfieldState,
    (rocks, presences, poses, drifts): (&[Rock], &[RockPresence], &[Transform], &[Drift]),
) -> u64 {
    let (field, mut all) = (rocks[0].field, 0);
    let fours = (rocks.as_chunks::<4>().0.iter().zip(presences.as_chunks::<4>().0))
        .zip(poses.as_chunks::<4>().0.iter().zip(drifts.as_chunks::<4>().0));
    for (four, ((rocks, presences), (poses, drifts))) in (0..BLOCK / 4).zip(fours) {
        if rocks.iter().any(|rock| rock.field != field) {
            continue;
        }
        // Each fourth number is the one next in memory, so that each vector is one load.
        let mut positions =
            from_fn(|i| Vec3A::from_vec4(poses[i].translation.extend(poses[i].scale.x)));
        state.turn.as_ref().inspect(|turn| positions = positions.map(|it| turn.to_field(it)));
        let settled = thinning.leaves_alone(
            positions,
            from_fn(|i| Vec3A::from_vec4(drifts[i].velocity.extend(drifts[i].spin.x))),
            Vec4::from_array(from_fn(|i| rocks[i].rank)),
            Vec4::from_array(presences.map(|it| it.0)),
        );
        all |= u64::from(settled) << (4 * four);
    }
    all
}
