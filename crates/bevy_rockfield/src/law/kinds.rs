//! Kinds of rock, and their sizes.

use core::ops::RangeInclusive;

use bevy::prelude::*;
#[cfg(feature = "sprites")]
use bevy_rubble_core::Look;
use bevy_rubble_core::{Span, internal::Shared};
use rand::{Rng, RngExt};

/// One of a field's [`kinds`](crate::Rockfield::kinds) of rock.
///
/// ```
/// # use bevy_rockfield::prelude::*;
/// // Six stones for each nugget, which has `Rock::kind` 1.
/// Rockfield::new(70).with_kinds([RockKind::new(6.), RockKind::new(1.).with_radius(5.0..=9.0)]);
/// ```
#[derive(Clone, Debug, PartialEq, Reflect)]
#[cfg_attr(
    feature = "presets",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[reflect(Clone, Default)]
#[type_path = "bevy_rockfield"]
#[non_exhaustive]
pub struct RockKind {
    /// How common it is, against the other kinds' weights. Default: 1.
    pub weight: f32,
    /// Its rocks' radii, in world units. Default: the field's.
    pub radius: Option<Span>,
    #[cfg_attr(feature = "presets", serde(with = "bevy_rubble_core::internal::look_setting"))]
    pub(crate) look: Shared,
}

impl Default for RockKind {
    fn default() -> Self {
        Self::new(1.)
    }
}

impl RockKind {
    /// A kind with the field's radii and look.
    pub fn new(weight: f32) -> Self {
        Self { weight, radius: None, look: default() }
    }

    /// Sets [`radius`](Self::radius).
    #[must_use]
    pub fn with_radius(self, radius: RangeInclusive<f32>) -> Self {
        Self { radius: Some(radius.into()), ..self }
    }

    /// Draws its rocks with `look`, in place of the field's. A preset calls it `look`.
    #[cfg(feature = "sprites")]
    #[must_use]
    pub fn with_look(self, look: Look) -> Self {
        Self { look: Shared::new(look), ..self }
    }

    /// Its look. Default: none, so its rocks have the field's.
    #[cfg(feature = "sprites")]
    pub fn look(&self) -> Option<&Look> {
        self.look.get()
    }
}

/// A field's radii and kinds.
#[derive(Clone, Copy)]
pub(crate) struct Sizes<'a> {
    pub radius: Span,
    pub kinds: &'a [RockKind],
}

impl Sizes<'_> {
    pub fn largest(&self) -> f32 {
        let radii = self.kinds.iter().map(|kind| kind.radius.unwrap_or(self.radius).max);
        radii.reduce(f32::max).unwrap_or(self.radius.max)
    }

    /// The radius of a rock whose picture has the mean area.
    pub fn typical(&self) -> f32 {
        let mean_square = |Span { min, max, .. }| (min * min + min * max + max * max) / 3.;
        let weighted = self.kinds.iter().map(|kind| {
            Vec2::new(mean_square(kind.radius.unwrap_or(self.radius)), 1.) * kind.weight
        });
        weighted.reduce(|a, b| a + b).map_or(mean_square(self.radius), |sum| sum.x / sum.y).sqrt()
    }

    /// A random kind and radius.
    pub fn draw(&self, rng: &mut impl Rng) -> (u32, f32) {
        if self.kinds.is_empty() {
            return (0, self.radius.at(rng.random()));
        }
        let weights = self.kinds.iter().map(|kind| f64::from(kind.weight));
        let mark = rng.random::<f64>() * weights.clone().sum::<f64>();
        let mut sum = 0.;
        let kind = weights.clone().position(|weight| {
            sum += weight;
            sum > mark
        });
        let kind = kind.unwrap_or(0);
        (kind as u32, self.kinds[kind].radius.unwrap_or(self.radius).at(rng.random()))
    }
}
