//! Grows and shrinks the rocks of thinned fields, and finds those that go.

use bevy::{
    ecs::{entity::EntityHashMap, query::QueryData},
    prelude::*,
};
use bevy_rubble_core::internal::{Poses, step_rows};

use super::thinning::Thinning;
use crate::{
    model::{Drift, RememberedRock, Rock, RockPresence, Rockfield, RockfieldState},
    step::outcomes::{StepOutcome, apply_outcomes},
    zones::law::next_presence,
};

#[derive(QueryData)]
#[query_data(mutable)]
pub(crate) struct RankedRock {
    entity: Entity,
    rock: &'static mut Rock,
    presence: &'static mut RockPresence,
    transform: &'static Transform,
    drift: Option<&'static Drift>,
    child_of: Option<&'static ChildOf>,
    is_remembered: Has<RememberedRock>,
}

pub(crate) fn thin(
    mut commands: Commands,
    time: Res<Time>,
    fields: Query<(Entity, &Rockfield, &RockfieldState)>,
    poses: Poses,
    rocks: Query<RankedRock>,
) {
    if rocks.is_empty() {
        return;
    }
    let mut thinnings = EntityHashMap::new();
    for (entity, field, state) in &fields {
        if state.running {
            thinnings.insert(entity, Thinning::new(field, state, time.delta_secs()));
        }
    }

    let outcomes = step_rows(rocks, |mut ranked, outcomes, ()| {
        let Some(thinning) = thinnings.get(&ranked.rock.field) else { return };
        // Unmarked, or every look would be made again.
        let rock = ranked.rock.bypass_change_detection();
        rock.rank = thinning.rescaled(rock.rank);

        let position = thinning.state.to_field(poses.position(ranked.transform, ranked.child_of));
        let drift = ranked.drift.map_or(Vec3::ZERO, |drift| drift.velocity);
        let next = if ranked.is_remembered || rock.serial == 0 {
            Some(next_presence(ranked.presence.0, 1., thinning.shares.fade, thinning.dt))
        } else {
            thinning.step_rock(position, drift, rock.rank, ranked.presence.0)
        };
        if let Some(next) = next {
            ranked.presence.set_if_neq(RockPresence(next.min(thinning.shares.in_range(position))));
        } else {
            outcomes.push((
                StepOutcome::Absent { serial: rock.serial, variant: rock.variant },
                ranked.entity,
            ));
        }
    });
    if !outcomes.is_empty() {
        commands.queue(move |world: &mut World| apply_outcomes(world, outcomes));
    }
}
