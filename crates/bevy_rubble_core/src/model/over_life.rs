//! How a picture changes with age. All of it follows from the clock, so no piece is written to as
//! it ages.

use bevy::prelude::*;

use super::shared::Shared;

/// The time that pieces age by, in seconds: the blasts' clock.
#[derive(Resource, Clone, Copy, Default, PartialEq)]
pub struct LookClock(pub f64);

/// A look's curves, as evenly spaced samples with both ends.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Clone, Default, PartialEq, no_auto_register)]
#[type_path = "rubble"]
pub(crate) struct Curves {
    /// Each as it was given, and in the form that is mixed.
    pub colors: Vec<(Color, LinearRgba)>,
    pub sizes: Vec<f32>,
}

impl Curves {
    pub fn shared(self) -> Shared {
        if self == default() { default() } else { Shared::new(self) }
    }

    /// What the colour and the size are multiplied by, after `share` of a lifetime.
    #[inline]
    pub fn at(&self, share: f32) -> (LinearRgba, f32) {
        let color = between(&self.colors, share).map(|(a, b, share)| a.1.mix(&b.1, share));
        let size = between(&self.sizes, share).map(|(a, b, share)| a.lerp(*b, share));
        (color.unwrap_or(LinearRgba::WHITE), size.unwrap_or(1.))
    }
}

/// The two of some evenly spaced `values` that `share` lies between, and how far it is from the
/// first.
#[inline]
fn between<T>(values: &[T], share: f32) -> Option<(&T, &T, f32)> {
    let place = share.clamp(0., 1.) * values.len().checked_sub(1)? as f32;
    let first = values.get(place as usize)?;
    Some((first, values.get(place as usize + 1).unwrap_or(first), place - (place as usize) as f32))
}

/// When a piece begins and ends, on the [`LookClock`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lifespan {
    /// When it began.
    pub born: f64,
    /// When it ends. `f64::MAX` is never.
    pub deadline: f64,
    /// The last seconds, in which its opacity falls to 0.
    pub fade: f32,
}

impl Default for Lifespan {
    fn default() -> Self {
        Self { born: 0., deadline: f64::MAX, fade: 0. }
    }
}

impl Lifespan {
    /// The share of it that has passed. If it never ends, 0.
    #[inline]
    pub(crate) fn share(&self, clock: f64) -> f32 {
        ((clock - self.born) as f32 / (self.deadline - self.born) as f32).min(1.)
    }

    #[inline]
    pub(crate) fn opacity(&self, clock: f64) -> f32 {
        let left = self.deadline - clock;
        if left >= self.fade.into() { 1. } else { (left as f32 / self.fade).max(0.) }
    }
}
