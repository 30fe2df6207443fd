//! Flies the ship on the title screen: well, but not so well that nothing ever blows up.

use bevy::prelude::*;
use bevy_goblyn_blast::prelude::*;
use bevy_rockfield::prelude::*;

use crate::ship::Ship;

/// How far ahead it looks, in seconds.
const FORESIGHT: f32 = 0.6;

pub fn steer(
    ship: Single<(&mut Ship, &Transform)>,
    rocks: Query<(&Rock, &Drift, &Transform), With<Blastable>>,
) {
    let (mut ship, pose) = ship.into_inner();
    let dodges = rocks.iter().map(|(rock, drift, at)| {
        let (offset, closing) =
            ((at.translation - pose.translation).xy(), drift.velocity.xy() - ship.velocity);
        let soonest =
            (-offset.dot(closing) / closing.length_squared().max(1.)).clamp(0., FORESIGHT);
        let miss = offset + closing * soonest;
        -miss.normalize_or(Vec2::Y) * (1. - miss.length() / (rock.radius + 60.)).max(0.)
    });
    ship.thrust = (0.8 * Vec2::X + 1.5 * dodges.sum::<Vec2>()).clamp_length_max(1.);
}
