//! A hit costs a life, and sets off a blast that shatters the rocks nearby.

use bevy::prelude::*;
use bevy_goblyn_blast::prelude::*;
use rubble_demo_shell::{Presets, Round, Shake, shockwave};

use super::{
    field::SolidRocks,
    ship::{self, Ship},
};

pub fn collide(
    mut commands: Commands,
    (server, blasts, victims): (Res<AssetServer>, Presets<Blast>, Presets<Blastable>),
    (mut round, mut shake): (ResMut<Round>, ResMut<Shake>),
    ship: Single<(Entity, &mut Ship, &Transform)>,
    mut rocks: SolidRocks,
) {
    let (entity, mut ship, pose) = ship.into_inner();
    // A rock's picture does not fill its circle, and a near miss should be a miss.
    let is_hit = rocks.iter().any(|(rock, at, _)| {
        at.translation.xy().distance(pose.translation.xy()) < ship::RADIUS + 0.8 * rock.radius
    });
    if !(is_hit && round.hurt()) {
        return;
    }
    let blast =
        blasts.get_or_default("presets/rockdodger/crash.blast.ron").with_source(pose.translation);
    commands.spawn(shockwave(
        &server,
        pose.translation.with_z(-0.5),
        blast.radius,
        Color::srgb(0.9, 0.35, 0.15),
    ));
    commands.trigger(ThrowChunks::at(
        pose.translation.with_z(1.),
        Blastable::explosion().scaled(1.3).with_particles(true),
    ));
    if round.is_lost() {
        let wreck = victims.get_or_default("presets/rockdodger/wreck.blastable.ron");
        commands.entity(entity).insert(wreck);
        commands.trigger(Shatter::new(entity, blast.clone().with_speed(20.)));
    }
    commands.trigger(blast);
    ship.velocity *= 0.2;
    shake.0 = 1.;
}
