//! Gives rocks the pieces of their field's look.

use bevy::{
    camera::visibility::RenderLayers,
    ecs::{entity::EntityHashMap, entity_disabling::Disabled},
    prelude::*,
};
use bevy_rubble_core::{
    Look,
    internal::looks::{LookWriter, WithLook, WithLookItem, WithoutLook, is_off},
};

use crate::model::{Rock, RockfieldState};

/// A disabled field holds still, and its rocks are drawn as ever.
type Fields<'w, 's> = Query<
    'w,
    's,
    (Entity, Ref<'static, Look>, &'static RockfieldState, Option<&'static RenderLayers>),
    Allow<Disabled>,
>;

/// Follows changes to looks, layers, art and rocks. `known` has the layers that each field last had.
pub(super) fn update_pieces(
    mut writer: LookWriter,
    fields: Fields,
    mut rocks: ParamSet<(
        Query<(&Rock, WithLook<Rock>), Allow<Disabled>>,
        Query<(&Rock, WithLook<Rock>), (Changed<Rock>, Allow<Disabled>)>,
    )>,
    mut known: Local<EntityHashMap<Option<RenderLayers>>>,
) {
    known.retain(|&field, _| fields.contains(field));
    let mut all_are_stale = writer.art_has_changed();
    for (field, look, _, layers) in &fields {
        let old = known.insert(field, layers.cloned());
        all_are_stale |= old.is_some_and(|old| look.is_changed() || old.as_ref() != layers);
    }
    let mut update = |rock: &Rock, shown: WithLookItem<Rock>| match fields.get(rock.field) {
        Ok((_, look, ..)) if is_off(&look) => writer.detach(shown, false),
        Ok((_, look, _, layers)) => {
            let piece = writer.piece(&look, rock.variant, rock.radius);
            writer.update(shown, piece, &look, layers);
        }
        Err(_) => {}
    };
    if all_are_stale {
        rocks.p0().iter_mut().for_each(|(rock, shown)| update(rock, shown));
    } else {
        rocks.p1().iter_mut().for_each(|(rock, shown)| update(rock, shown));
    }
}

pub(super) fn add_pieces(
    mut writer: LookWriter,
    fields: Fields,
    rocks: Query<(Entity, &Rock), WithoutLook<Rock>>,
) {
    if fields.iter().all(|(_, look, state, _)| is_off(&look) || !state.is_flat()) {
        return;
    }
    for (entity, rock) in &rocks {
        if let Ok((_, look, state, layers)) = fields.get(rock.field)
            && state.is_flat()
            && let Some(mut piece) = writer.piece(&look, rock.variant, rock.radius)
        {
            piece.detail.order = rock.serial as u32;
            writer.attach::<Rock>(entity, piece, &look, layers);
        }
    }
}
