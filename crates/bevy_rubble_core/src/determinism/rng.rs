//! Where seeds come from.

use bevy::prelude::*;
use bevy_rand::prelude::{GlobalRng, WyRand};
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
    settled: bool,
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

/// Scrambles a number: near inputs give unrelated outputs (the `SplitMix64` finaliser).
#[inline]
pub fn scramble(mut bits: u64) -> u64 {
    bits = bits.wrapping_add(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

/// A generator for `seed`.
#[inline]
pub fn seeded(seed: u64) -> WyRand {
    WyRand::from_seed(scramble(seed).to_le_bytes())
}

pub(crate) fn plugin(app: &mut App) {
    app.register_type::<RubbleRng>()
        .init_resource::<RubbleRng>()
        .add_systems(PreStartup, fork_from_host);
}

fn fork_from_host(mut own: ResMut<RubbleRng>, host: Option<Single<&mut WyRand, With<GlobalRng>>>) {
    if let (false, Some(mut host)) = (own.settled, host) {
        *own = RubbleRng::new(host.next_u64());
    }
    own.settled = true;
}
