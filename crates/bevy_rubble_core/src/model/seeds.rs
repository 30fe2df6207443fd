//! Where seeds come from.

use bevy::prelude::*;
use bevy_rand::prelude::WyRand;
use rand::{Rng, SeedableRng};

/// The generator that unseeded fields and blasts take their seeds from, so that one seed replays
/// a whole game.
///
/// Insert `RubbleRng::new(seed)` at any time to reseed. If the game has not done so by start-up,
/// it is forked from `bevy_rand`'s global `WyRand`, or is random where there is none.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_rubble_core::RubbleRng;
/// App::new().insert_resource(RubbleRng::new(7));
/// ```
#[derive(Resource, Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Resource, Clone, Default)]
#[type_path = "rubble"]
pub struct RubbleRng {
    rng: WyRand,
    /// Keeps start-up from replacing a chosen or loaded generator.
    pub(crate) settled: bool,
}

impl RubbleRng {
    /// A generator that gives the same seeds whenever `seed` is the same.
    pub fn new(seed: u64) -> Self {
        Self { rng: WyRand::seed_from_u64(seed), settled: true }
    }
}

/// The game's own seed if it gave one, else the next from the shared generator.
pub fn seed_or_next(seed: Option<u64>, source: &mut RubbleRng) -> u64 {
    seed.unwrap_or_else(|| source.rng.next_u64())
}
