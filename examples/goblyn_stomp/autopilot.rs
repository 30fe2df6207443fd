//! Plays on the title screen: circles the street, leaves mines, and waits for a crowd.

use bevy::prelude::*;
use rubble_demo_shell::Round;

use super::{
    hero::Orders,
    horde::Goblyn,
    mines::{self, Mine},
    street::ROAD,
};

/// How many goblyns near its mines are worth setting them off for.
const CROWD: usize = 170;

pub fn decide(
    round: Res<Round>,
    hero: Single<(&mut Orders, &Transform)>,
    goblyns: Query<&Transform, With<Goblyn>>,
    mines: Query<&Transform, With<Mine>>,
) {
    let (mut orders, pose) = hero.into_inner();
    let near = |a: &Transform, b: &Transform, distance: f32| {
        a.translation.xy().distance(b.translation.xy()) < distance
    };
    let waypoint = ROAD.center() + Vec2::from_angle(round.seconds * 0.9) * Vec2::new(230., 130.);
    let in_range =
        goblyns.iter().filter(|goblyn| mines.iter().any(|mine| near(mine, goblyn, 160.)));
    *orders = Orders {
        run: ((waypoint - pose.translation.xy()) / 30.).clamp_length_max(1.),
        jump: goblyns.iter().any(|goblyn| near(goblyn, pose, 45.)),
        lay_mine: !mines.iter().any(|mine| near(mine, pose, 125.)),
        set_off: mines.count() >= mines::MOST - 1 && in_range.count() > CROWD,
    };
}
