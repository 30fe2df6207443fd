//! Gives rocks the pieces of their field's look.

use bevy::{
    camera::visibility::RenderLayers,
    ecs::{
        entity::{EntityHashMap, EntityHashSet},
        entity_disabling::Disabled,
    },
    prelude::*,
};
use bevy_rubble_core::{
    Look,
    internal::looks::{Animated, LookWriter, Moment, WithLook, WithLookItem, WithoutLook, is_off},
};

use crate::model::{Rock, RockfieldState};

/// A disabled field holds still, and its rocks are drawn as ever.
type Fields<'w, 's> = Query<
    'w,
    's,
    (Entity, Ref<'static, Look>, &'static RockfieldState, Option<&'static RenderLayers>),
    Allow<Disabled>,
>;

fn moment(rock: &Rock, time: &Time) -> Moment {
    Moment { variant: rock.variant, seconds: time.elapsed_secs_f64(), life: 0. }
}

/// Follows changes to looks, layers, art and rocks. `known` has the layers that each field last had,
/// and `stale` is scratch space.
pub(super) fn update_pieces(
    mut writer: LookWriter,
    time: Res<Time>,
    fields: Fields,
    mut rocks: ParamSet<(
        Query<(Ref<Rock>, WithLook<Rock>), Allow<Disabled>>,
        Query<(&Rock, WithLook<Rock>), (Changed<Rock>, Allow<Disabled>)>,
        Query<(&Rock, WithLook<Rock>), With<Animated>>,
    )>,
    mut known: Local<EntityHashMap<Option<RenderLayers>>>,
    mut stale: Local<EntityHashSet>,
) {
    known.retain(|&field, _| fields.contains(field));
    stale.clear();
    for (field, look, _, layers) in &fields {
        let old = known.insert(field, layers.cloned());
        if writer.art_has_changed()
            || old.is_some_and(|old| look.is_changed() || old.as_ref() != layers)
        {
            stale.insert(field);
        }
    }
    let mut update = |rock: &Rock, shown: WithLookItem<Rock>| match fields.get(rock.field) {
        Ok((_, look, ..)) if is_off(&look) => writer.detach(shown, false),
        Ok((_, look, _, layers)) => {
            writer.update(shown, Some(rock.radius), (&look, moment(rock, &time)), layers)
        }
        Err(_) => {}
    };
    if stale.is_empty() {
        rocks.p1().iter_mut().for_each(|(rock, shown)| update(rock, shown));
    } else {
        let mut rocks = rocks.p0();
        let rocks =
            rocks.iter_mut().filter(|(rock, _)| rock.is_changed() || stale.contains(&rock.field));
        rocks.for_each(|(rock, shown)| update(&rock, shown));
    }
    for (rock, shown) in &mut rocks.p2() {
        if let Ok((_, look, ..)) = fields.get(rock.field) {
            writer.animate(shown, Some(rock.radius), (&look, moment(rock, &time)));
        }
    }
}

pub(super) fn add_pieces(
    mut writer: LookWriter,
    time: Res<Time>,
    fields: Fields,
    rocks: Query<(Entity, &Rock), WithoutLook<Rock>>,
) {
    if fields.iter().all(|(_, look, state, _)| is_off(&look) || !state.is_flat()) {
        return;
    }
    for (entity, rock) in &rocks {
        if let Ok((_, look, state, layers)) = fields.get(rock.field)
            && state.is_flat()
            && let Some(mut piece) = writer.piece(&look, moment(rock, &time), rock.radius)
        {
            piece.detail.order = rock.serial as u32;
            writer.attach::<Rock>(entity, piece, (&look, moment(rock, &time)), layers);
        }
    }
}
