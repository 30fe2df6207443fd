//! Blasts with their flash, dust and shake, and what they leave behind.

use bevy::prelude::*;
use bevy_goblyn_blast::prelude::*;
use rubble_demo_shell::{NewRound, Presets, Shake, shockwave};

use crate::street::{REMAINS_Z, ROAD};

/// The `kind` that the dust's preset has.
const DUST: u32 = 1;
/// Pieces on the ground take the street's shade, so that the living stand out.
const GRIME: LinearRgba = LinearRgba::new(0.42, 0.38, 0.55, 0.75);

#[derive(Event)]
pub struct Boom {
    at: Vec3,
    preset: &'static str,
    color: Color,
}

impl Boom {
    pub fn stomp(at: Vec3) -> Self {
        Self {
            at,
            preset: "presets/goblyn_stomp/stomp.blast.ron",
            color: Color::srgb(0.7, 0.85, 1.),
        }
    }

    pub fn mine(at: Vec3) -> Self {
        Self {
            at,
            preset: "presets/goblyn_stomp/mine.blast.ron",
            color: Color::srgb(1., 0.75, 0.35),
        }
    }
}

pub fn plugin(app: &mut App) {
    app.add_observer(boom).add_observer(
        |_: On<NewRound>, mut commands: Commands, server: Res<AssetServer>| {
            let dust =
                Look::images([server.load("art/puff.png")]).with_tint(Color::srgb(1., 0.93, 0.8));
            commands.insert_resource(ChunkLooks::default().with_kind(DUST, dust).with_shadow(0.4));
            commands.insert_resource(Remains::new(200_000, REMAINS_Z));
        },
    );
}

fn boom(
    boom: On<Boom>,
    mut commands: Commands,
    (server, blasts, victims): (Res<AssetServer>, Presets<Blast>, Presets<Blastable>),
    mut shake: ResMut<Shake>,
) {
    let blast = blasts.get_or_default(boom.preset).with_source(boom.at);
    let dust = victims.get_or_default("presets/goblyn_stomp/dust.blastable.ron");
    commands.spawn(shockwave(&server, boom.at.with_z(0.5), blast.radius, boom.color));
    commands.trigger(ThrowChunks::new(
        boom.at,
        dust.with_jitter(2.5 * blast.radius),
        blast.clone().with_speed(150.),
    ));
    shake.0 += blast.radius / 220.;
    commands.trigger(blast);
}

pub fn settle(
    mut commands: Commands,
    mut landings: MessageReader<ChunkLanded>,
    mut pieces: Query<&mut Piece>,
) {
    for landed in landings.read().filter(|landed| landed.kind != DUST) {
        if landed.position.y > ROAD.max.y + 30. {
            // It has come down among the houses.
            commands.entity(landed.entity).try_despawn();
        } else if let Ok(mut piece) = pieces.get_mut(landed.entity) {
            piece.tint = piece.tint.mix(&GRIME, if landed.rests { 1. } else { 0.3 });
        }
    }
}
