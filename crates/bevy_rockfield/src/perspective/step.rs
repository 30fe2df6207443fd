//! Gives a 3D camera's view its range.

use bevy::prelude::*;
use bevy_rubble_core::internal::Warnings;

use super::law::Sight;
use crate::{
    law::View,
    model::{Rock, RockPresence, Rockfield, RockfieldState},
};

/// Gives a 3D camera's view its range.
pub(crate) fn with_range(
    view: View,
    field: &Rockfield,
    first_sight: &mut Option<(f32, f32)>,
) -> View {
    let Some(sight) = view.sight.filter(|sight| sight.area.height() > 0.) else { return view };
    let usual = || {
        sight.default_range(field.count(), field.density().unwrap_or(0.), field.sizes().typical())
    };
    let (_, first_range) = *first_sight.get_or_insert_with(|| (sight.area.height(), usual()));
    // An orthographic camera that zooms out must not see past its range.
    let range = field.range.unwrap_or(if sight.has_perspective {
        first_range
    } else {
        first_range.max(usual())
    });
    View::from_eye(view.bounds.center(), Sight { range, ..sight })
}

/// The game's own rocks shrink away at a range too.
pub(super) fn add_presences(
    mut commands: Commands,
    fields: Query<&RockfieldState>,
    rocks: Query<(Entity, &Rock), Without<RockPresence>>,
) {
    let is_ranged = |state: &RockfieldState| state.ranged_regions().is_some();
    if !fields.iter().any(is_ranged) {
        return;
    }
    for (entity, rock) in &rocks {
        if fields.get(rock.field).is_ok_and(is_ranged) {
            commands.entity(entity).try_insert(RockPresence::default());
        }
    }
}

pub(super) fn warn_of_idle_ranges(
    warnings: Res<Warnings>,
    fields: Query<(&Rockfield, &RockfieldState)>,
) {
    if fields.iter().any(|(field, state)| {
        state.running && field.range.is_some() && state.ranged_regions().is_none()
    }) {
        warnings.once("A Rockfield's `range` does nothing, since its view is not a 3D camera.");
    }
}
