//! Fields from preset files.

use bevy::prelude::*;
use bevy_rubble_core::internal::{Checked, Settings, assets_ready, follow_presets, load_presets};

use crate::Rockfield;

/// Loads [`Rockfield`]s from `*.rockfield.ron` assets, for use with [`Preset`](crate::Preset).
/// Add it after `DefaultPlugins`.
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
