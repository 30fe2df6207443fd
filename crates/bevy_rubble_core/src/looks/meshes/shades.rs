//! The few colours that meshes are tinted in, since each takes a copy of a material.

use bevy::prelude::*;

/// The steps from clear to opaque, and from black to white.
const STEPS: f32 = 16.;
/// The steps from none of a channel to as much as of the brightest.
const HUE_STEPS: f32 = 24.;

/// The nearest of a few colours. The look's own tint, `given`, is one of them.
pub(super) fn rounded(color: LinearRgba, given: LinearRgba) -> LinearRgba {
    let round = |share: f32| (share * STEPS).round() / STEPS;
    let alpha = if color.alpha == given.alpha { color.alpha } else { round(color.alpha) };
    if color.to_vec3() == given.to_vec3() {
        return color.with_alpha(alpha);
    }
    // Equal steps of the square root look about equal. Brightness is rounded apart from hue, so
    // that grey stays grey.
    let roots = color.to_vec3().map(|part| part.max(0.).sqrt());
    let brightest = roots.max_element().max(f32::MIN_POSITIVE);
    let hue = (roots / brightest * HUE_STEPS).round() / HUE_STEPS;
    LinearRgba::from_vec3((hue * round(brightest)).map(|root| root * root)).with_alpha(alpha)
}

pub(super) fn bits(color: LinearRgba) -> [u32; 4] {
    color.to_f32_array().map(f32::to_bits)
}
