//! Removes the rocks that an absurd view has crowded together, as the view returns to normal.

use bevy::prelude::*;
use bevy_rubble_core::internal::scramble;

use super::outcomes::{StepOutcome, apply_outcomes};
use crate::{
    law::{ART_REACH, is_absurd},
    model::{RememberedRock, Rock, Rockfield, RockfieldState},
};

/// The seconds for which the density may hold still before the view counts as normal again.
const PATIENCE: f32 = 1.;

pub(super) fn remove_surplus(
    mut commands: Commands,
    time: Res<Time>,
    mut fields: Query<(Entity, &Rockfield, &mut RockfieldState)>,
    rocks: Query<(Entity, &Rock), Without<RememberedRock>>,
) {
    let mut outcomes = Vec::new();
    for (entity, field, mut state) in fields.iter_mut().filter(|(_, field, state)| {
        state.running && field.count().is_some() && field.density_transition.is_none()
    }) {
        let kept = state.density / state.old_density;
        let salt = state.density.to_bits();
        let falls = state.flooded_for > 0. && kept < 0.999;
        let is_absurd = state
            .regions
            .first()
            .is_some_and(|first| is_absurd(&first.view, ART_REACH * field.sizes().largest()));
        // A lower count in a view that stays as it is drains through the edges, as in any view.
        let falls = falls
            && state.old_regions.first().map(|old| old.view.measure())
                < state.regions.first().map(|new| new.view.measure());
        state.flooded_for = if is_absurd || falls {
            PATIENCE
        } else {
            (state.flooded_for - time.delta_secs()).max(0.)
        };
        if falls {
            let goes = |number: u64| scramble(number ^ salt) as f64 >= kept * u64::MAX as f64;
            let surplus = rocks
                .iter()
                .filter(|(_, rock)| rock.field == entity && rock.serial > 0 && goes(rock.serial));
            outcomes.extend(surplus.map(|(entity, &Rock { serial, variant, .. })| {
                (StepOutcome::Left { serial, variant }, entity)
            }));
            state.absent.retain(|rock| !goes(rock.rank.to_bits().into()));
        }
    }
    if !outcomes.is_empty() {
        commands.queue(move |world: &mut World| apply_outcomes(world, outcomes));
    }
}
