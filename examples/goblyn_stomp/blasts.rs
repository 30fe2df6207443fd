//! Blasts with their flash, dust and shake, and what they leave behind.

use bevy::prelude::*;
use bevy_goblyn_blast::prelude::*;
use rubble_demo_shell::{NewRound, Presets, Shake, shockwave};

use super::street::REMAINS_Z;

#[derive(Event)]
pub struct Boom {
    at: Vec3,
    preset: &'static str,
    color: Color,
    is_fiery: bool,
}

impl Boom {
    pub fn stomp(at: Vec3) -> Self {
        Self {
            at,
            preset: "presets/goblyn_stomp/stomp.blast.ron",
            color: Color::srgb(0.7, 0.85, 1.),
            is_fiery: false,
        }
    }

    pub fn mine(at: Vec3) -> Self {
        Self {
            at,
            preset: "presets/goblyn_stomp/mine.blast.ron",
            color: Color::srgb(1., 0.75, 0.35),
            is_fiery: true,
        }
    }
}

pub fn plugin(app: &mut App) {
    app.insert_resource(ChunkLooks::default().with_shadow(0.4)).add_observer(boom).add_observer(
        |_: On<NewRound>, mut commands: Commands| {
            commands.insert_resource(Remains::new(200_000, REMAINS_Z))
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
    let along_the_ground =
        Blast::new(boom.at, 0.).with_launch(Launch::Radial).with_speed(6. * blast.radius);
    commands.trigger(ThrowChunks::new(boom.at, dust, along_the_ground));
    if boom.is_fiery {
        commands.trigger(ThrowChunks::at(boom.at, Blastable::explosion().with_particles(true)));
    }
    shake.0 += blast.radius / 220.;
    commands.trigger(blast);
}
