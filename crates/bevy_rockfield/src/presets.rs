//! Fields from preset files.

use bevy::prelude::*;
use bevy_rubble_core::internal::{
    checks::Checked,
    presets::{Settings, assets_ready, follow_presets, load_presets},
};

use crate::model::Rockfield;

/// Loads [`Rockfield`]s from `*.rockfield.ron` assets, for use with [`Preset`](crate::Preset).
/// Add it after `DefaultPlugins`.
///
/// ```no_run
/// # use bevy::prelude::*;
/// # use bevy_rockfield::prelude::*;
/// App::new()
///     .add_plugins((DefaultPlugins, RockfieldPlugin::default(), RockfieldPresetPlugin))
///     .add_systems(Startup, |mut commands: Commands, assets: Res<AssetServer>| {
///         commands.spawn(Preset::<Rockfield>::new(assets.load("belt.rockfield.ron")));
///     });
/// ```
#[derive(Clone, Debug, Default)]
pub struct RockfieldPresetPlugin;

impl Plugin for RockfieldPresetPlugin {
    fn build(&self, app: &mut App) {
        if assets_ready(app, "RockfieldPresetPlugin") {
            load_presets::<Rockfield>(app);
            follow_presets::<Rockfield>(app);
        }
    }
}

impl Settings for Rockfield {
    const EXTENSION: &'static str = "rockfield.ron";

    fn check(&self) -> Checked {
        self.validate()
    }
}
