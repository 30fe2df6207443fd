//! The ship and its exhaust.

use bevy::prelude::*;
use bevy_goblyn_blast::prelude::*;
use rubble_demo_shell::{InRound, NewRound, Round, steering};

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

#[derive(Component, Default)]
pub struct Ship {
    pub velocity: Vec2,
    /// Where the pilot wants to go: at most 1 long.
    pub thrust: Vec2,
    /// How far it is to the left of its record. Only new ground scores.
    setback: f32,
}

pub fn plugin(app: &mut App) {
    app.add_observer(|_: On<NewRound>, mut commands: Commands, server: Res<AssetServer>| {
        let sprite =
            Sprite { custom_size: Some(Vec2::splat(64.)), ..server.load("art/ship.png").into() };
        let flame =
            Preset::<ChunkEmitter>::new(server.load("presets/rockdodger/flame.emitter.ron"));
        let nozzle = children![(flame, Transform::from_xyz(-24., 0., -1.))];
        commands.spawn((Ship::default(), InRound, sprite, Transform::from_xyz(0., 0., 2.), nozzle));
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
    let (mut ship, mut transform, mut sprite) = ship.into_inner();
    let dt = time.delta_secs();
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
    time: Res<Time>,
    ship: Single<(&Ship, &Transform)>,
    nozzle: Query<&mut ChunkEmitter>,
    mut rocks: SolidRocks,
) {
    let (ship, pose) = *ship;
    let burn = ship.thrust.length() * time.delta_secs();
    let back = pose.left();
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
    for mut it in nozzle {
        it.enabled = ship.thrust != Vec2::ZERO;
    }
}
