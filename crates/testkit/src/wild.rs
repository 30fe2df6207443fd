//! Inputs for property tests: mostly ordinary, sometimes anything but.

use bevy::prelude::*;
use proptest::{prelude::*, sample::select, test_runner::RngSeed};

const ODD: [f32; 12] = [
    f32::NAN,
    f32::INFINITY,
    f32::NEG_INFINITY,
    0.,
    -0.,
    -1.,
    1e-30,
    -1e-30,
    1e30,
    -1e30,
    1e12,
    -1e12,
];

/// A seeded run of `cases` cases.
pub fn config(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..default() }
}

/// A number from `low` to `high`, or one time in twelve an odd one.
pub fn number(low: f32, high: f32) -> impl Strategy<Value = f32> + Clone {
    prop_oneof![11 => low..high, 1 => select(&ODD)]
}

/// Three such numbers.
pub fn vector(low: f32, high: f32) -> impl Strategy<Value = Vec3> {
    proptest::array::uniform3(number(low, high)).prop_map(Vec3::from)
}

/// A frame's length in seconds, from none to eleven days.
pub fn frame() -> impl Strategy<Value = f64> {
    select(&[0., 1e-9, 1. / 240., 1. / 60., 1. / 60., 0.2, 30., 1e6])
}
