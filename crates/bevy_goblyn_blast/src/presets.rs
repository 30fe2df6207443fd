//! Blasts and victims from preset files.

use std::sync::LazyLock;

use bevy::prelude::*;
use bevy_rubble_core::PresetFile;
use bevy_rubble_core::internal::{
    checks::Checked,
    presets::{Settings, assets_ready, follow_presets, load_presets},
};

use crate::model::{Blast, Blastable};

/// Loads [`Blastable`]s from `*.blastable.ron` assets, for use with [`Preset`](crate::Preset), and
/// [`Blast`]s from `*.blast.ron`, to take from `Assets<Blast>`. Looks load from `*.look.ron`. Add it after `DefaultPlugins`.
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
        launch: Fountain,
        launch: Radial,
        launch: Cone(direction: (1, 0), angle: 25),
        stops_at_walls: true,
    )";

    fn check(&self) -> Checked {
        self.validate()
    }
}

impl Settings for Blastable {
    const EXTENSION: &'static str = "blastable.ron";
    const EXAMPLE: &'static str = r##"(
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
        outward_speed: (min: 80, max: 200),
        drag: 2.5,
        gravity_scale: -0.1,
        lifetime_spread: 0.5,
        size_spread: 0.5,
        face_velocity: true,
        priority: 1,
        extras: [(chunks: 5, kind: 1)],
        look: (art: Atlas(image: "fire.png", columns: 4, rows: 2), tint: "#ffaa33", size_over_life: [1, 0]),
    )"##;

    fn check(&self) -> Checked {
        self.validate()
    }

    #[cfg(feature = "sprites")]
    fn looks(&self) -> impl Iterator<Item = &bevy_rubble_core::Look> {
        self.sorts().filter_map(Self::look)
    }
}

/// Reads a file of the crate's `presets` folder, once.
macro_rules! ready {
    ($name:literal) => {{
        const TEXT: &str = include_str!(concat!("../presets/", $name, ".blastable.ron"));
        static READ: LazyLock<Blastable> =
            LazyLock::new(|| Blastable::from_ron(TEXT).expect("a test reads each"));
        READ.clone()
    }};
}

/// Ready effects, in pixels; [`scaled`](Self::scaled) changes their size. Throw one with
/// [`ThrowChunks::at`](crate::ThrowChunks::at), or add it to a victim with [`with_extra`](Self::with_extra).
/// Each is a file in the crate's `presets` folder, to copy and edit.
impl Blastable {
    /// A flash, a fireball about 200 units across, sparks and smoke. Its fire is additive.
    pub fn explosion() -> Self {
        ready!("explosion")
    }

    /// Hot sparks that arc, bounce and cool. They are additive.
    pub fn sparks() -> Self {
        ready!("sparks")
    }

    /// Grey puffs that spread, rise and thin out.
    pub fn smoke() -> Self {
        ready!("smoke")
    }

    /// Drops of water, and a little spray.
    pub fn splash() -> Self {
        ready!("splash")
    }

    /// Six coins of kind 1 and priority 1, which bounce and stay.
    pub fn coins() -> Self {
        ready!("coins")
    }
}
