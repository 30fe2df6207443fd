//! Random numbers from seeds.

use bevy_rand::prelude::WyRand;
use rand::SeedableRng;

/// Scrambles a number: near inputs give unrelated outputs (the `SplitMix64` finaliser).
#[inline]
pub fn scramble(mut bits: u64) -> u64 {
    bits = bits.wrapping_add(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

/// The number that picks a rock's or chunk's tint, apart from its art. It fits a shader's 32 bits,
/// and every count up to 22 divides its range.
#[inline]
pub(crate) fn tint_number(variant: u32) -> u32 {
    (scramble(variant.into()) % 232_792_560) as u32
}

/// A generator for `seed`.
#[inline]
pub fn seeded(seed: u64) -> WyRand {
    WyRand::from_seed(scramble(seed).to_le_bytes())
}
