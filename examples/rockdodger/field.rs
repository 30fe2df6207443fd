//! The rocks, the layers behind them, and how their chunks look.

use bevy::prelude::*;
use bevy_goblyn_blast::prelude::*;
use bevy_rockfield::prelude::*;
use rubble_demo_shell::{InRound, NewRound, Presets, Round};

const PRESET: &str = "presets/rockdodger/rocks.rockfield.ron";
/// Over this many seconds, the preset's count grows by this share.
const THICKENING: (f32, f32) = (120., 0.75);
/// The `kind` that the presets give to flames and to sparks.
pub const FLAME: u32 = 1;
const SPARK: u32 = 2;

/// The field whose rocks can be hit.
#[derive(Component)]
pub struct Solid;

pub fn plugin(app: &mut App) {
    app.add_observer(spawn_layers).add_observer(make_solid);
}

fn spawn_layers(_: On<NewRound>, mut commands: Commands, server: Res<AssetServer>) {
    let cells = server.add(TextureAtlasLayout::from_grid(UVec2::splat(128), 4, 2, None, None));
    let rocks = Look::atlas(server.load("art/rocks.png"), cells);
    let picture = |path| Look::images([server.load(path)]);
    let layer = |path| (InRound, Preset::<Rockfield>::new(server.load(path)));

    commands.spawn((
        layer("presets/rockdodger/far_stars.rockfield.ron"),
        picture("art/star.png").with_tint(Color::srgb(0.6, 0.65, 1.)),
    ));
    commands.spawn((layer("presets/rockdodger/near_stars.rockfield.ron"), picture("art/star.png")));
    commands.spawn((
        layer("presets/rockdodger/far_rocks.rockfield.ron"),
        rocks.clone().with_tint(Color::srgb(0.3, 0.3, 0.52)),
    ));
    commands.spawn((layer(PRESET), rocks.clone(), Solid));
    commands.insert_resource(
        ChunkLooks::new(rocks)
            .with_kind(FLAME, picture("art/puff.png"))
            .with_kind(SPARK, picture("art/star.png").with_tint(Color::srgb(1., 0.9, 0.5))),
    );
}

/// Only the solid field's rocks are victims, which is also how the game tells them from scenery.
fn make_solid(
    add: On<Add, Rock>,
    mut commands: Commands,
    server: Res<AssetServer>,
    rocks: Query<&Rock>,
    solid: Query<(), With<Solid>>,
) {
    if rocks.get(add.entity).is_ok_and(|rock| solid.contains(rock.field)) {
        let preset = Preset::<Blastable>::new(server.load("presets/rockdodger/rock.blastable.ron"));
        commands.entity(add.entity).insert((preset, VictimVelocity::default()));
    }
}

/// Larger rocks make larger chunks, which carry on the way that the rock was going.
pub fn describe_victims(mut rocks: Query<(&Rock, &Drift, &mut Blastable, &mut VictimVelocity)>) {
    for (rock, drift, mut victim, mut velocity) in &mut rocks {
        (victim.radius, velocity.0) = (rock.radius, drift.velocity);
    }
}

pub fn thicken(
    round: Res<Round>,
    presets: Presets<Rockfield>,
    mut field: Single<&mut Rockfield, With<Solid>>,
) {
    if let Some(start) = presets.get(PRESET).and_then(Rockfield::count) {
        let growth = THICKENING.1 * (round.seconds / THICKENING.0).min(1.);
        field.set_count((start as f32 * (1. + growth)).round() as u32);
    }
}
