//! Inputs for property tests: mostly ordinary, sometimes anything but.

use std::cell::Cell;

use bevy::prelude::*;
use proptest::{
    prelude::*,
    sample::select,
    test_runner::{RngSeed, TestRunner},
};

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

/// Runs `test` on 400 seeded cases. It returns whether its case had anything to check, and a third
/// of them must, so that inputs which are all refused cannot pass.
#[track_caller]
pub fn check<S: Strategy>(cases: S, test: impl Fn(S::Value) -> bool) {
    const CASES: u32 = 400;
    let config = ProptestConfig {
        cases: CASES,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..default()
    };
    let checked = Cell::new(0);
    let outcome = TestRunner::new(config).run(&cases, |case| {
        checked.set(checked.get() + u32::from(test(case)));
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
    assert!(checked.get() > CASES / 3, "only {} cases had anything to check", checked.get());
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
