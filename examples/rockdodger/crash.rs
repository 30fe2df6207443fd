//! A hit costs a life, and sets off a blast that shatters the rocks nearby.

use bevy::prelude::*;
use bevy_goblyn_blast::prelude::*;
use bevy_rockfield::prelude::*;
use rubble_demo_shell::{Presets, Round, Shake, shockwave};

use crate::ship::{self, Ship};

pub fn collide(
    mut commands: Commands,
    (server, blasts, victims): (Res<AssetServer>, Presets<Blast>, Presets<Blastable>),
    (mut round, mut shake): (ResMut<Round>, ResMut<Shake>),
    ship: Single<(Entity, &mut Ship, &Transform)>,
    rocks: Query<(&Rock, &Transform), With<Blastable>>,
) {
    let (entity, mut ship, pose) = ship.into_inner();
    // A rock's picture does not fill its circle, and a near miss should be a miss.
    let touches = |(rock, at): (&Rock, &Transform)| {
        at.translation.xy().distance(pose.translation.xy()) < ship::RADIUS + 0.8 * rock.radius
    };
    if !(rocks.iter().any(touches) && round.hurt()) {
        return;
    }
    let blast =
        blasts.get_or_default("presets/rockdodger/crash.blast.ron").with_source(pose.translation);
    let sparks = victims.get_or_default("presets/rockdodger/sparks.blastable.ron");
    commands.spawn(shockwave(
        &server,
        pose.translation.with_z(3.),
        blast.radius,
        Color::srgb(1., 0.8, 0.5),
    ));
    commands.trigger(ThrowChunks::new(pose.translation, sparks, blast.clone().with_speed(0.)));
    if round.is_lost() {
        let wreck = Blastable::from_grid(ChunkGrid::new(3, 3, Vec2::splat(64.)))
            .with_jitter(120.)
            .with_lifetime(8.);
        commands.entity(entity).insert(wreck);
        commands.trigger(Shatter::new(entity, blast.clone().with_speed(20.)));
    }
    commands.trigger(blast);
    ship.velocity *= 0.2;
    shake.0 = 1.;
}
