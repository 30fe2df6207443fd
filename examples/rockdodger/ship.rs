//! The ship and its exhaust.

use bevy::prelude::*;
use bevy_goblyn_blast::prelude::*;
use rubble_demo_shell::{InRound, NewRound, Presets, Round, steering};

use super::field::SolidRocks;

pub const RADIUS: f32 = 15.;
/// Units/s².
const THRUST: f32 = 900.;
/// The share of its speed that the ship loses each second, which caps that speed.
const DRAG: f32 = 1.5;
const UNITS_A_POINT: f32 = 20.;
const PLUME_LENGTH: f32 = 240.;
/// Units/s², on a rock of radius 30 at the nozzle.
const PLUME_PUSH: f32 = 1500.;
const PUFFS_A_SECOND: f32 = 70.;

#[derive(Component, Default)]
pub struct Ship {
    pub velocity: Vec2,
    /// Where the pilot wants to go: at most 1 long.
    pub thrust: Vec2,
    /// How far it is to the left of its record. Only new ground scores.
    setback: f32,
    /// The part of the next puff that has built up.
    puffs: f32,
}

pub fn plugin(app: &mut App) {
    app.add_observer(|_: On<NewRound>, mut commands: Commands, server: Res<AssetServer>| {
        let sprite =
            Sprite { custom_size: Some(Vec2::splat(64.)), ..server.load("art/ship.png").into() };
        commands.spawn((Ship::default(), InRound, sprite, Transform::from_xyz(0., 0., 2.)));
    });
}

pub fn read_keys(keys: Res<ButtonInput<KeyCode>>, mut ship: Single<&mut Ship>) {
    ship.thrust = steering(&keys);
}

pub fn fly(
    time: Res<Time>,
    mut round: ResMut<Round>,
    ship: Single<(&mut Ship, &mut Transform, &mut Sprite)>,
) {
    let ((mut ship, mut transform, mut sprite), dt) = (ship.into_inner(), time.delta_secs());
    let cruise = ship.thrust * THRUST / DRAG;
    ship.velocity.smooth_nudge(&cruise, DRAG, dt);
    transform.translation += ship.velocity.extend(0.) * dt;
    if ship.thrust != Vec2::ZERO {
        transform.rotation.smooth_nudge(&Quat::from_rotation_z(ship.thrust.to_angle()), 14., dt);
    }
    sprite.color.set_alpha(round.blink());

    let setback = ship.setback - ship.velocity.x * dt;
    round.score += (-setback).max(0.) / UNITS_A_POINT;
    ship.setback = setback.max(0.);
}

pub fn exhaust(
    mut commands: Commands,
    time: Res<Time>,
    presets: Presets<Blastable>,
    ship: Single<(&mut Ship, &Transform)>,
    mut rocks: SolidRocks,
) {
    let (mut ship, pose) = ship.into_inner();
    let (burn, back) = (ship.thrust.length() * time.delta_secs(), pose.left());
    for (rock, at, mut drift) in rocks.iter() {
        let offset = (at.translation - pose.translation).with_z(0.);
        let along = offset.dot(*back);
        if (0.0..PLUME_LENGTH).contains(&along)
            && offset.reject_from(*back).length() < rock.radius + 0.3 * along
        {
            drift.velocity +=
                offset.normalize_or_zero() * PLUME_PUSH * (1. - along / PLUME_LENGTH) * 30.
                    / rock.radius
                    * burn;
        }
    }

    let Some(flame) = presets.get("presets/rockdodger/flame.blastable.ron") else {
        return;
    };
    let source = pose.translation.with_z(1.);
    let jet = Blast::new(source, 0.)
        .with_speed(480.)
        .with_launch(Launch::Cone { direction: *back, angle: 9. });
    ship.puffs += PUFFS_A_SECOND * burn;
    while ship.puffs >= 1. {
        ship.puffs -= 1.;
        // Each puff starts as far along as it would have flown, so the plume has no gaps.
        let start = source + back * (24. + jet.speed * ship.puffs / PUFFS_A_SECOND);
        commands.trigger(
            ThrowChunks::new(start, flame.clone(), jet.clone())
                .with_velocity(ship.velocity.extend(0.)),
        );
    }
}
