//! The rocks, and the layers behind them.

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_goblyn_blast::prelude::*;
use bevy_rockfield::prelude::*;
use rubble_demo_shell::{InRound, NewRound, Presets, Round};

const PRESET: &str = "presets/rockdodger/rocks.rockfield.ron";
/// Over this many seconds, the preset's count grows by this share.
const THICKENING: (f32, f32) = (120., 0.75);

/// The rocks that can be hit. The other fields are scenery.
#[derive(SystemParam)]
pub struct SolidRocks<'w, 's> {
    field: Single<'w, 's, Entity, With<BlastableRocks>>,
    rocks: Query<'w, 's, (&'static Rock, &'static Transform, &'static mut Drift)>,
}

impl SolidRocks<'_, '_> {
    pub fn iter(&mut self) -> impl Iterator<Item = (&Rock, &Transform, Mut<'_, Drift>)> {
        let field = *self.field;
        self.rocks.iter_mut().filter(move |(rock, ..)| rock.field == field)
    }
}

pub fn plugin(app: &mut App) {
    app.add_observer(spawn_layers);
}

fn spawn_layers(_: On<NewRound>, mut commands: Commands, server: Res<AssetServer>) {
    let layer = |name: &str| {
        let path = |kind| format!("presets/rockdodger/{name}.{kind}.ron");
        (
            InRound,
            Preset::<Rockfield>::new(server.load(path("rockfield"))),
            Preset::<Look>::new(server.load(path("look"))),
        )
    };
    commands.spawn_batch(["far_stars", "near_stars", "far_rocks"].map(layer));
    let pieces = Preset::<Blastable>::new(server.load("presets/rockdodger/rock.blastable.ron"));
    commands.spawn((layer("rocks"), BlastableRocks, pieces));
}

pub fn thicken(
    round: Res<Round>,
    presets: Presets<Rockfield>,
    mut field: Single<&mut Rockfield, With<BlastableRocks>>,
) {
    if let Some(start) = presets.get(PRESET).and_then(Rockfield::count) {
        let growth = THICKENING.1 * (round.seconds / THICKENING.0).min(1.);
        field.set_count((start as f32 * (1. + growth)).round() as u32);
    }
}
