//! Orders that depend on values alone, never on queries, `Entity` ids or threads.

use bevy::prelude::*;

/// An integer that sorts as the number does.
#[inline]
pub fn sort_key(number: f32) -> u32 {
    let bits = number.to_bits();
    bits ^ ((bits.cast_signed() >> 31).cast_unsigned() | 1 << 31)
}

/// The number that [`sort_key`] was given.
#[cfg(feature = "batch")]
pub(crate) fn from_sort_key(key: u32) -> f32 {
    f32::from_bits(if key >> 31 == 1 { key ^ 1 << 31 } else { !key })
}

/// [`sort_key`] for a number that may be unset.
#[inline]
pub fn option_key(number: Option<f32>) -> u32 {
    number.map_or(0, sort_key)
}

/// A key that sorts vectors by x, then y, then z.
#[inline]
pub fn vector_key(vector: Vec3) -> (u64, u32) {
    let [x, y, z] = vector.to_array().map(sort_key);
    (u64::from(x) << 32 | u64::from(y), z)
}

#[cfg(test)]
mod tests {
    #[test]
    fn sort_keys_keep_the_order_of_numbers() {
        let numbers = [f32::NEG_INFINITY, -2.5, -1e-30, 0., 1e-30, 1., 2.5, f32::MAX];
        assert!(numbers.map(super::sort_key).is_sorted_by(|a, b| a < b));
    }
}
