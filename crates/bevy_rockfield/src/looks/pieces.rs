//! Gives rocks the pieces of their kind's look, or their field's.

use bevy::{
    camera::visibility::RenderLayers,
    ecs::{
        entity::{EntityHashMap, EntityHashSet},
        entity_disabling::Disabled,
        query::QueryData,
    },
    prelude::*,
};
use bevy_rubble_core::{
    Look,
    internal::looks::{Animated, LookWriter, Moment, WithLook, WithLookItem, WithoutLook, is_off},
};

use crate::{
    law::RockKind,
    model::{Rock, RockPresence, Rockfield, RockfieldState},
};

#[derive(QueryData)]
pub(super) struct Field {
    entity: Entity,
    look: Ref<'static, Look>,
    settings: &'static Rockfield,
    state: &'static RockfieldState,
    layers: Option<&'static RenderLayers>,
}

/// A disabled field holds still, and its rocks are drawn as ever.
type Fields<'w, 's> = Query<'w, 's, Field, Allow<Disabled>>;

impl FieldItem<'_, '_> {
    #[inline]
    fn look_of(&self, rock: &Rock, presence: Option<&RockPresence>) -> (&Look, Moment) {
        let look = self
            .settings
            .kinds
            .get(rock.kind as usize)
            .and_then(RockKind::look)
            .unwrap_or(&self.look);
        let presence = presence.map_or(1., |presence| presence.0);
        (look, Moment { variant: rock.variant, seconds: self.state.clock, life: 0., presence })
    }

    fn draws_nothing(&self) -> bool {
        let mut looks = self.settings.kinds.iter().filter_map(RockKind::look).chain([&*self.look]);
        !self.state.is_flat() || looks.all(is_off)
    }
}

type Shown = (Ref<'static, Rock>, Option<&'static RockPresence>, WithLook<Rock>);

/// Follows changes to looks, layers, art and rocks, and plays flipbooks. `known` has the layers and kinds
/// that each field last had, and `stale` is scratch space.
pub(super) fn update_pieces(
    mut writer: LookWriter,
    fields: Fields,
    mut rocks: ParamSet<(
        Query<Shown, Allow<Disabled>>,
        Query<Shown, (Changed<Rock>, Allow<Disabled>)>,
        Query<Shown, Or<(With<Animated>, Changed<RockPresence>)>>,
    )>,
    mut known: Local<EntityHashMap<(Option<RenderLayers>, Vec<RockKind>)>>,
    mut stale: Local<EntityHashSet>,
) {
    known.retain(|&field, _| fields.contains(field));
    stale.clear();
    for field in &fields {
        let now = || (field.layers.cloned(), field.settings.kinds.clone());
        let is_new = !known.contains_key(&field.entity);
        let known = known.entry(field.entity).or_insert_with(now);
        let has_changed = known.0.as_ref() != field.layers || known.1 != field.settings.kinds;
        if writer.art_has_changed() || !is_new && (has_changed || field.look.is_changed()) {
            *known = now();
            stale.insert(field.entity);
        }
    }
    let update =
        |(rock, presence, shown): (Ref<Rock>, Option<&RockPresence>, WithLookItem<Rock>)| {
            let Ok(field) = fields.get(rock.field) else { return };
            match field.look_of(&rock, presence) {
                (look, _) if is_off(look) => writer.detach(shown, false),
                look => writer.update(shown, Some(rock.radius), look, field.layers),
            }
        };
    if stale.is_empty() {
        rocks.p1().iter_mut().for_each(update);
    } else {
        rocks
            .p0()
            .iter_mut()
            .filter(|(rock, ..)| rock.is_changed() || stale.contains(&rock.field))
            .for_each(update);
    }
    for (rock, presence, shown) in &mut rocks.p2() {
        if let Ok(field) = fields.get(rock.field) {
            writer.animate(shown, Some(rock.radius), field.look_of(&rock, presence));
        }
    }
}

pub(super) fn add_pieces(
    mut writer: LookWriter,
    fields: Fields,
    rocks: Query<(Entity, &Rock, Option<&RockPresence>), WithoutLook<Rock>>,
) {
    if fields.iter().all(|field| field.draws_nothing()) {
        return;
    }
    for (entity, rock, presence) in &rocks {
        let Some(field) = fields.get(rock.field).ok().filter(|field| field.state.is_flat()) else {
            continue;
        };
        let (look, moment) = field.look_of(rock, presence);
        if let Some(mut piece) = writer.piece(look, moment, rock.radius) {
            piece.detail.order = rock.serial as u32;
            writer.attach::<Rock>(entity, piece, (look, moment), field.layers);
        }
    }
}
