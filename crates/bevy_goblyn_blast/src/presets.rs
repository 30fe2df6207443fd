//! Blasts and victims from preset files.

use bevy::prelude::*;
use bevy_rubble_core::internal::{
    checks::Checked,
    presets::{Settings, assets_ready, follow_presets, load_presets},
};

use crate::model::{Blast, Blastable};

/// Loads [`Blastable`]s from `*.blastable.ron` assets, for use with [`Preset`](crate::Preset), and
/// [`Blast`]s from `*.blast.ron`, to take from `Assets<Blast>`. Add it after `DefaultPlugins`.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_goblyn_blast::prelude::*;
/// fn spawn_imp(mut commands: Commands, assets: Res<AssetServer>) {
///     let preset = Preset::<Blastable>::new(assets.load("imp.blastable.ron"));
///     commands.spawn((preset, Transform::from_xyz(90., 0., 0.)));
/// }
/// ```
#[derive(Clone, Debug, Default)]
pub struct BlastPresetPlugin;

impl Plugin for BlastPresetPlugin {
    fn build(&self, app: &mut App) {
        if assets_ready(app, "BlastPresetPlugin") {
            load_presets::<Blast>(app);
            load_presets::<Blastable>(app);
            follow_presets::<Blastable>(app);
        }
    }
}

impl Settings for Blast {
    const EXTENSION: &'static str = "blast.ron";
    const EXAMPLE: &'static str = "(
        radius: 200,
        speed: 600,
        angle_scale: 2.5,
        min_angle: 10,
        mask: 0b110,
        rethrow: true,
        seed: 7,
    )";

    fn check(&self) -> Checked {
        self.validate()
    }
}

impl Settings for Blastable {
    const EXTENSION: &'static str = "blastable.ron";
    const EXAMPLE: &'static str = "(
        chunks: 4,
        radius: 16,
        groups: 0b110,
        tough: true,
        keep: true,
        kind: 1,
        jitter: 120,
        bounce: (vertical: 0.4, ground: 0.7),
        height: 20,
        spin: (min: -8, max: 8),
        lifetime: 5,
        shrink: 0.5,
        fade: 0.5,
        chunk_radius: 6,
        grid: (columns: 3, rows: 3, size: (48, 48), anchor: (0, -0.5)),
    )";

    fn check(&self) -> Checked {
        self.validate()
    }
}
