//! What a plugin tells the driver of its rocks or chunks.

use bevy::{
    camera::visibility::RenderLayers,
    ecs::{
        query::{QueryFilter, ROQueryItem, ReadOnlyQueryData},
        system::{SystemParam, SystemParamItem},
    },
    prelude::*,
};

use super::markers::Drawing;
use crate::{
    law::random::tint_number,
    model::{
        look::{Facing, Look},
        over_life::Lifespan,
        piece::{PieceDetail, Plane},
    },
};

/// A component whose entities the looks draw.
pub trait Drawable: Component + Sized {
    /// Where its looks are.
    type Looks: SystemParam + 'static;
    /// What describes one entity.
    type Row: ReadOnlyQueryData + 'static;
    /// The entities whose flipbook or presence may have moved on in this frame.
    type Animating: QueryFilter + 'static;

    /// Whether any of its looks has changed since the last frame. It is asked once a frame, first.
    fn notice_restyling(looks: &mut LooksOf<Self>) -> bool;

    /// If so, whether this entity's has.
    fn is_restyled(looks: &LooksOf<Self>, row: &RowOf<Self>) -> bool;

    /// `false` if nothing at all is to be drawn, which spares a visit to every entity.
    fn may_draw(looks: &LooksOf<Self>) -> bool;

    /// How an entity is to be drawn, if at all.
    fn describe<'a>(looks: &'a LooksOf<Self>, row: &'a RowOf<Self>) -> Option<Description<'a>>;

    /// The piece of an entity that [`is_cut`](Description::is_cut). `None` while its art is
    /// loading.
    fn cut(
        _: &LooksOf<Self>,
        _: &RowOf<Self>,
        _: &Look,
        _: &mut ResMut<Assets<Image>>,
    ) -> Option<Drawing> {
        None
    }
}

/// A [`Drawable`]'s looks, as a system has them.
pub type LooksOf<'w, 's, T> = SystemParamItem<'w, 's, <T as Drawable>::Looks>;
/// A [`Drawable`]'s row, as a query gives it.
pub type RowOf<'w, 's, T> = ROQueryItem<'w, 's, <T as Drawable>::Row>;

/// One rock or chunk.
#[derive(Clone, Copy)]
pub struct Description<'a> {
    /// Its look.
    pub look: &'a Look,
    /// The look whose art it takes, if its own was lost in saving.
    pub fallback: &'a Look,
    /// Whether it is in a 2D world.
    pub is_flat: bool,
    /// In world units.
    pub radius: f32,
    /// Its own random number.
    pub variant: u32,
    /// Among batched pieces at one z, a higher number is drawn in front.
    pub order: u32,
    /// Whether it points its +x along its velocity.
    pub faces_velocity: bool,
    /// The surface whose landing emitted it.
    pub surface: Option<Plane>,
    /// Whether it can cast a shadow, unless it is light.
    pub has_shadow: bool,
    /// Seconds on its flipbook's clock.
    pub seconds: f64,
    /// The share of its size that is there.
    pub presence: f32,
    /// When it begins and ends.
    pub life: Lifespan,
    /// The layers that it is on, unless it has its own.
    pub layers: Option<&'a RenderLayers>,
    /// Whether it shows a part of its victim, in place of its look's art.
    pub is_cut: bool,
    /// Whether that part must be made again in every frame.
    pub is_changing: bool,
    /// A tint in place of its look's.
    pub tint: Option<LinearRgba>,
    /// A colour that built-in stones take in place of that material's textures.
    pub material_color: Option<LinearRgba>,
    /// Its victim's material.
    #[cfg(feature = "pbr")]
    pub material: Option<&'a Handle<StandardMaterial>>,
}

impl<'a> Description<'a> {
    /// A whole thing that lasts for ever.
    pub fn new(look: &'a Look, is_flat: bool, radius: f32) -> Self {
        Self {
            look,
            fallback: look,
            is_flat,
            radius,
            variant: 0,
            order: 0,
            faces_velocity: false,
            surface: None,
            has_shadow: false,
            seconds: 0.,
            presence: 1.,
            life: default(),
            layers: None,
            is_cut: false,
            is_changing: false,
            tint: None,
            material_color: None,
            #[cfg(feature = "pbr")]
            material: None,
        }
    }

    /// The one of its look's `tints` that it has. That has nothing to do with which art it has.
    pub(super) fn own_tint(&self) -> Option<Color> {
        let tints = &self.look.tints;
        (!tints.is_empty()).then(|| tints[tint_number(self.variant) as usize % tints.len()])
    }

    /// Fills in all of a piece but its picture.
    pub(super) fn dress(&self, detail: &mut PieceDetail, is_billboard: bool) {
        detail.order = self.order;
        detail.presence = self.presence;
        detail.life = self.life;
        detail.is_additive = self.look.additive;
        detail.curves = self.look.curves.clone();
        detail.has_heading = is_billboard && self.faces_velocity;
        detail.facing = if is_billboard { self.look.facing } else { Facing::Camera };
        detail.plane = self.surface.filter(|_| detail.facing == Facing::Surface);
    }

    /// Which of its look's `choices` of art it shows.
    pub(super) fn choose(&self, choices: usize) -> Option<usize> {
        let share = self.life.share(self.life.born + self.seconds);
        self.look.choose(self.variant, self.seconds, share, choices)
    }
}
