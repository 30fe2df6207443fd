//! How long chunks last, and how they end.

use super::space::BlastSpace;

/// A time that the clock does not reach. Unlike infinity, every file format can hold it.
pub(crate) const NEVER: f64 = f64::MAX;

/// Seconds that chunks last if their victim does not say. Those that cannot fall never land, so
/// they need one.
pub(crate) fn default_lifetime(space: BlastSpace, gravity_scale: f32) -> Option<f32> {
    (space.is_weightless() || gravity_scale <= 0.).then_some(3.)
}

/// How much is left at `time`, from 1 to 0, of a shrink or fade that fills the last `seconds`
/// before `deadline`.
pub(crate) fn share_left(deadline: f64, seconds: f32, time: f64) -> f32 {
    let left = deadline - time;
    if left >= seconds.into() { 1. } else { (left as f32 / seconds).max(0.) }
}
