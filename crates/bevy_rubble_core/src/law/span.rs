//! A range of values to draw from.

use core::ops::RangeInclusive;

use bevy::prelude::*;

/// The numbers from `min` to `max`, both included. Make one with `(1.0..=2.0).into()`.
///
/// ```
/// # use bevy_rubble_core::Span;
/// let radii = Span::from(8.0..=24.0);
/// assert_eq!(radii.at(0.25), 12.);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[cfg_attr(
    feature = "presets",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
#[reflect(Clone, Default)]
#[type_path = "rubble"]
#[non_exhaustive]
pub struct Span {
    /// The lowest value.
    pub min: f32,
    /// The highest value.
    pub max: f32,
}

impl Span {
    /// The value that lies `share` of the way from `min` (0) to `max` (1).
    #[inline]
    pub fn at(self, share: f32) -> f32 {
        (self.min + (self.max - self.min) * share).min(self.max)
    }
}

impl From<RangeInclusive<f32>> for Span {
    fn from(range: RangeInclusive<f32>) -> Self {
        let (min, max) = range.into_inner();
        Self { min, max }
    }
}
