//! Flies the ship on the title screen. Now and then it rams a rock, for show.

use bevy::prelude::*;
use rubble_demo_shell::Round;

use super::{field::SolidRocks, ship::Ship};

/// How far ahead it looks, in seconds.
const FORESIGHT: f32 = 0.6;

/// The part of each quarter of a minute in which it rams, in seconds.
const RECKLESS: std::ops::Range<f32> = 11.0..13.5;

pub fn steer(round: Res<Round>, ship: Single<(&mut Ship, &Transform)>, mut rocks: SolidRocks) {
    let (mut ship, pose) = ship.into_inner();
    let dodges = rocks.iter().map(|(rock, at, drift)| {
        let (offset, closing) =
            ((at.translation - pose.translation).xy(), drift.velocity.xy() - ship.velocity);
        let soonest =
            (-offset.dot(closing) / closing.length_squared().max(1.)).clamp(0., FORESIGHT);
        let miss = offset + closing * soonest;
        -miss.normalize_or(Vec2::Y) * (1. - miss.length() / (rock.radius + 60.)).max(0.)
    });
    let careful = 0.8 * Vec2::X + 1.5 * dodges.sum::<Vec2>();

    let leads = rocks.iter().map(|(_, at, drift)| {
        (at.translation - pose.translation).xy() + 0.5 * (drift.velocity.xy() - ship.velocity)
    });
    let prey = leads.min_by(|a, b| a.length().total_cmp(&b.length()));
    ship.thrust = prey
        .filter(|_| RECKLESS.contains(&(round.seconds % 15.)))
        .unwrap_or(careful)
        .clamp_length_max(1.);
}
