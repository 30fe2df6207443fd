//! Grows and shrinks the rocks of thinned fields, and finds those that go.

use bevy::{ecs::query::ROQueryItem, prelude::*};
use bevy_rubble_core::internal::geometry::Poses;

use super::settled::{BLOCK, Field, Fields, settled};
use crate::{
    model::{Drift, RememberedRock, Rock, RockPresence, Rockfield, RockfieldState},
    step::{StepOutcome, apply_outcomes},
    zones::law::next_presence,
};

type Ranked = (
    (&'static Rock, &'static RockPresence, &'static Transform),
    Option<&'static Drift>,
    (Has<ChildOf>, Has<RememberedRock>),
);

/// `changes` is scratch space.
pub(crate) fn thin(
    mut commands: Commands,
    time: Res<Time>,
    fields: Query<(Entity, &Rockfield, &RockfieldState)>,
    poses: Poses,
    mut rocks: ParamSet<(Query<(Entity, Ranked)>, Query<(&mut Rock, &mut RockPresence)>)>,
    mut changes: Local<Vec<(Entity, f32)>>,
) {
    if rocks.p0().is_empty() {
        return;
    }
    let fields: Fields = (fields.iter().filter(|(.., state)| state.running))
        .map(|(entity, field, state)| (entity, Field::new(field, state, time.delta_secs())))
        .collect();
    if fields.values().any(|field| field.thinning.rescale != 1.) {
        for (mut rock, _) in &mut rocks.p1() {
            if let Some(Field { thinning, .. }) = fields.get(&rock.field)
                && thinning.rescale != 1.
            {
                // Unmarked, or every look would be made again.
                rock.bypass_change_detection().rank = thinning.rescaled(rock.rank);
            }
        }
    }

    let (mut outcomes, mut last) = (Vec::new(), (Entity::PLACEHOLDER, None));
    for_each_unsettled(&rocks.p0(), &fields, |entity, row| {
        let ((rock, presence, transform), drift, (is_child, is_remembered)) = row;
        if last.0 != rock.field {
            last = (rock.field, fields.get(&rock.field));
        }
        let Some(Field { thinning, state, .. }) = last.1 else { return };
        let pose = is_child.then(|| poses.get(entity())).flatten();
        let position = state.to_field(pose.map_or(transform.translation, |it| it.translation()));
        let velocity = drift.map_or(Vec3::ZERO, |it| it.velocity);
        let next = match is_remembered || rock.serial == 0 {
            true => Some(next_presence(presence.0, 1., thinning.shares.fade, thinning.dt)),
            false => thinning.step_rock(position, velocity, rock.rank, presence.0),
        };
        match next.map(|next| next.min(thinning.shares.in_range(position))) {
            Some(next) if next == presence.0 => {}
            Some(next) => changes.push((entity(), next)),
            None => outcomes.push((
                StepOutcome::Absent { serial: rock.serial, variant: rock.variant },
                entity(),
            )),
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

/// Visits at least every rock whose presence may change. Few do change, and reading a rock's entity
/// waits for memory, so that is left until it is asked for.
#[inline(always)]
fn for_each_unsettled(
    rocks: &Query<(Entity, Ranked)>,
    fields: &Fields,
    mut visit: impl FnMut(&dyn Fn() -> Entity, ROQueryItem<Ranked>),
) {
    let Ok(tables) = rocks.contiguous_iter() else {
        return rocks.iter().for_each(|(entity, row)| visit(&|| entity, row));
    };
    for (entities, ((rocks, presences, poses), drifts, flags @ (is_child, _))) in tables {
        for first in (0..entities.len()).step_by(BLOCK) {
            let block = first..entities.len().min(first + BLOCK);
            let mut unsettled = u64::MAX >> (BLOCK - block.len());
            if let Some(drifts) = drifts.filter(|_| !is_child) {
                let rows = (&rocks[block], &presences[first..], &poses[first..], &drifts[first..]);
                unsettled &= !settled(fields, rows);
            }
            while unsettled != 0 {
                let row = first + unsettled.trailing_zeros() as usize;
                let own = (&rocks[row], &presences[row], &poses[row]);
                visit(&|| entities[row], (own, drifts.map(|all| &all[row]), flags));
                unsettled &= unsettled - 1;
            }
        }
    }
}
