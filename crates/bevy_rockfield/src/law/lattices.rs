//! Which lattices make up a density of particles.
//!
//! Lattices are numbered, and each *octave* of them has cells of half the area or volume of the one
//! before. A density is a range of numbers. So a change of density adds or removes only lattices at
//! the ends of that, and no rock moves.

use core::ops::Range;

/// The lattices in an octave. Rounding to a whole one changes a density by at most 0.8%.
pub(crate) const PER_OCTAVE: i32 = 128;
/// The whole octaves in a field. Each lattice has one velocity and spin, so a field has over 500 of
/// those.
const OCTAVES: i32 = 4;

/// The lattices whose densities add up to `density`.
pub(crate) fn lattices_for(density: f64) -> Range<i32> {
    if !density.is_normal() {
        return 0..0;
    }
    let lowest = density.log2().floor() as i32 - OCTAVES;
    // All the octaves below one are together as dense as it is.
    let with_lower = density + density_of(lowest);
    let highest = with_lower.log2().floor() as i32;
    let share = with_lower / density_of(highest) - 1.;
    lowest * PER_OCTAVE..highest * PER_OCTAVE + (share * f64::from(PER_OCTAVE)).round() as i32
}

/// The density of a whole octave.
fn density_of(octave: i32) -> f64 {
    f64::from(octave).exp2()
}

/// The side of the cells of an octave's lattices.
pub(crate) fn cell_side(octave: i32, is_flat: bool) -> f64 {
    let measure = f64::from(PER_OCTAVE) / density_of(octave);
    if is_flat { measure.sqrt() } else { measure.cbrt() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lattices_add_up_to_any_density() {
        for step in -3000..3000 {
            let density = 1.01f64.powi(step);
            let own = |number: i32| cell_side(number.div_euclid(PER_OCTAVE), true).powi(-2);
            let sum: f64 = lattices_for(density).map(own).sum();
            assert!((sum / density - 1.).abs() < 0.008, "{density} is {sum}");
        }
    }
}
