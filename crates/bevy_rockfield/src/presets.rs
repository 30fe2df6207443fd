//! Fields from preset files.

use bevy::prelude::*;
use bevy_rubble_core::internal::{
    Checked, Settings, add_core, assets_ready, follow_presets, load_presets,
};

use crate::model::Rockfield;

/// Loads [`Rockfield`]s from `*.rockfield.ron` assets, and looks from `*.look.ron`, for use with
/// [`Preset`](crate::Preset). Add it after `DefaultPlugins`.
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
            add_core(app);
            load_presets::<Rockfield>(app);
            follow_presets::<Rockfield>(app);
        }
    }
}

impl Settings for Rockfield {
    const EXTENSION: &'static str = "rockfield.ron";
    const EXAMPLE: &'static str = r#"(
        amount: Count(40),
        amount: Density(0.0001),
        velocity: Between(min: (-200, -50), max: (-100, 50)),
        velocity: Heading(direction: (1, -4), speed: (min: 600, max: 900)),
        velocity: AnyDirection(speed: (min: 0, max: 260)),
        radius: (min: 8, max: 24),
        spin: (min: -1, max: 1),
        face_velocity: true,
        depth: (min: -2, max: -1),
        parallax: 0.5,
        margin: 100,
        prewarm: true,
        clear_zone: (center: (0, 100), radius: 150),
        refill: true,
        seed: 7,
        kinds: [(weight: 6, radius: (min: 5, max: 9), look: (art: Atlas(image: "gold.png", columns: 4, rows: 2)))],
        zones: [
            (shape: Disc(center: (0, 100), radius: 5000), share: 1, edge: 300),
            (shape: Ring(center: (0, 100), inner: 2000, outer: 3000)),
            (shape: Box(center: (0, 100), size: (500, 500))),
        ],
        elsewhere: 0,
        particles: true,
        density_transition: 0.5,
        wind: (200, 0),
        time_scale: 0.5,
        no_overlap: false,
        persistent: false,
        range: 400,
    )"#;

    fn check(&self) -> Checked {
        self.validate()
    }

    #[cfg(feature = "sprites")]
    fn looks(&self) -> impl Iterator<Item = &bevy_rubble_core::Look> {
        self.kinds.iter().filter_map(|kind| kind.look())
    }
}
