//! Tells the driver how each rock is drawn: with its kind's look, or its field's.

use bevy::{
    camera::visibility::RenderLayers,
    ecs::{
        entity::{EntityHashMap, EntityHashSet},
        entity_disabling::Disabled,
        query::QueryData,
        system::SystemParam,
    },
    prelude::*,
};
use bevy_rubble_core::{
    Look,
    internal::{Animated, Description, Drawable, LooksOf, RowOf, is_for_3d, is_off},
};

use crate::{
    law::RockKind,
    model::{Drift, Rock, RockPresence, Rockfield, RockfieldState},
};

#[cfg(feature = "pbr")]
type Look3d = bevy_rubble_core::Look3d;
/// No field has one.
#[cfg(not(feature = "pbr"))]
#[derive(Component, Clone, PartialEq)]
pub enum Look3d {}

/// A field, with all that decides how its rocks look.
#[derive(QueryData)]
pub struct Field {
    entity: Entity,
    look: &'static Look,
    look_3d: Option<&'static Look3d>,
    settings: &'static Rockfield,
    state: &'static RockfieldState,
    layers: Option<&'static RenderLayers>,
}

type Style = (Look, Option<Look3d>, Vec<RockKind>, Option<RenderLayers>, bool);

impl<'w> FieldItem<'w, '_> {
    fn style(&self) -> Style {
        let kinds = self.settings.kinds.clone();
        (
            self.look.clone(),
            self.look_3d.cloned(),
            kinds,
            self.layers.cloned(),
            self.state.is_flat(),
        )
    }

    fn has_style(&self, (look, look_3d, kinds, layers, is_flat): &Style) -> bool {
        (look, look_3d.as_ref(), kinds, layers.as_ref(), *is_flat)
            == (self.look, self.look_3d, &self.settings.kinds, self.layers, self.state.is_flat())
    }

    /// The looks that may draw a rock, from the most particular.
    fn looks_of(&self, kind: u32) -> impl Iterator<Item = &'w Look> + use<'w> {
        let is_flat = self.state.is_flat();
        #[cfg(feature = "pbr")]
        let solid = self
            .look_3d
            .filter(|_| !is_flat)
            .map(|looks| bevy_rubble_core::internal::looks_of_kind(looks, kind));
        #[cfg(not(feature = "pbr"))]
        let solid: Option<(Option<&Look>, &Look)> = None;
        let (named, shared) = solid.unzip();
        let of_kind = self.settings.kinds.get(kind as usize).and_then(RockKind::look);
        [named.flatten(), of_kind, shared, Some(self.look)]
            .into_iter()
            .flatten()
            .filter(move |look| is_flat || is_for_3d(look))
            .chain([of_kind.unwrap_or(self.look)])
    }

    fn may_draw(&self) -> bool {
        let mut looks = self.settings.kinds.iter().filter_map(RockKind::look).chain([self.look]);
        looks.any(|look| !is_off(look)) || !self.state.is_flat() && self.look_3d.is_some()
    }
}

/// Where rocks' looks are.
#[derive(SystemParam)]
pub struct RockStyles<'w, 's> {
    /// A disabled field holds still, and its rocks are drawn as ever.
    fields: Query<'w, 's, Field, Allow<Disabled>>,
    known: Local<'s, EntityHashMap<Style>>,
    restyled: Local<'s, EntityHashSet>,
}

impl Drawable for Rock {
    type Looks = RockStyles<'static, 'static>;
    type Row = (&'static Rock, Option<&'static RockPresence>, Option<&'static Drift>);
    type Animating = Or<(With<Animated>, Changed<RockPresence>)>;

    fn notice_restyling(RockStyles { fields, known, restyled }: &mut LooksOf<Self>) -> bool {
        known.retain(|&field, _| fields.contains(field));
        restyled.clear();
        for field in &*fields {
            if !known.get(&field.entity).is_some_and(|style| field.has_style(style))
                && known.insert(field.entity, field.style()).is_some()
            {
                restyled.insert(field.entity);
            }
        }
        !restyled.is_empty()
    }

    fn is_restyled(styles: &LooksOf<Self>, (rock, ..): &RowOf<Self>) -> bool {
        styles.restyled.contains(&rock.field)
    }

    fn may_draw(styles: &LooksOf<Self>) -> bool {
        styles.fields.iter().any(|field| field.may_draw())
    }

    fn describe<'a>(
        styles: &'a LooksOf<Self>,
        (rock, presence, drift): &'a RowOf<Self>,
    ) -> Option<Description<'a>> {
        let field =
            styles.fields.get(rock.field).ok().filter(|field| !field.state.regions.is_empty())?;
        let mut looks = field.looks_of(rock.kind);
        let look = looks.next()?;
        let is_flat = field.state.is_flat();
        Some(Description {
            fallback: looks.next().unwrap_or(look),
            faces_velocity: drift.is_some_and(|drift| drift.face_velocity),
            variant: rock.variant,
            order: rock.serial as u32,
            seconds: field.state.clock,
            presence: presence.map_or(1., |presence| presence.0),
            layers: field.layers,
            ..Description::new(look, is_flat, rock.radius)
        })
    }
}
