//! Blasts and victims from preset files.

use std::sync::LazyLock;

use bevy::prelude::*;
use bevy_rubble_core::{
    PresetFile,
    internal::{Checked, Settings, add_core, assets_ready, follow_presets, load_presets},
};

use crate::model::{Blast, Blastable, ChunkEmitter};

/// Loads [`Blastable`]s from `*.blastable.ron` assets and [`ChunkEmitter`]s from `*.emitter.ron`,
/// for use with [`Preset`](crate::Preset), and [`Blast`]s from `*.blast.ron`, to take from
/// `Assets<Blast>`. Looks load from `*.look.ron`. Add it after `DefaultPlugins`.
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
            add_core(app);
            load_presets::<Blast>(app);
            load_presets::<Blastable>(app);
            follow_presets::<Blastable>(app);
            load_presets::<ChunkEmitter>(app);
            follow_presets::<ChunkEmitter>(app);
        }
    }
}

impl Settings for Blast {
    const EXTENSION: &'static str = "blast.ron";
    const EXAMPLE: &'static str = "(
        radius: 200,
        speed: 600,
        speed_spread: 0.5,
        falloff: 0.5,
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

macro_rules! blastable_example {
    () => {
        r##"(
        chunks: 4,
        radius: 16,
        groups: 0b110,
        tough: true,
        keep: true,
        kind: 1,
        jitter: 120,
        bounce: (vertical: 0.4, ground: 0.7),
        height: 20,
        start_radius: 10,
        spin: (min: -8, max: 8),
        lifetime: 5,
        shrink: 0.5,
        fade: 0.5,
        chunk_radius: 6,
        cut: 12,
        pattern: Even,
        pattern: Impact,
        pattern: Splinters,
        hollow: true,
        chips: Base,
        chips: Rim,
        chips: Core,
        grid: (columns: 3, rows: 3, size: (48, 48), anchor: (0, -0.5)),
        outward_speed: (min: 80, max: 200),
        drag: 2.5,
        weightless_drag: 2.5,
        gravity_scale: -0.1,
        lifetime_spread: 0.5,
        size_spread: 0.5,
        face_velocity: true,
        priority: 1,
        particles: true,
        extras: [(chunks: 5, kind: 1)],
        emits: [
            (when: Every(0.1), throws: (chunks: 1), duration: 2),
            (when: Moved(8), blast: (speed: 300, launch: Cone(direction: (1, 0), angle: 25)), inherit_velocity: 0.5),
        ],
        look: (art: Atlas(image: "fire.png", columns: 4, rows: 2), tint: "#ffaa33", size_over_life: [1, 0]),
    )"##
    };
}

impl Settings for Blastable {
    const EXTENSION: &'static str = "blastable.ron";
    const EXAMPLE: &'static str = blastable_example!();

    fn check(&self) -> Checked {
        self.validate()
    }

    #[cfg(feature = "sprites")]
    fn looks(&self) -> impl Iterator<Item = &bevy_rubble_core::Look> {
        let mut all = Vec::new();
        let mut next = vec![self];
        while let Some(throws) = next.pop() {
            all.extend(throws.emissions().filter_map(Self::look));
            next.extend(
                throws
                    .emissions()
                    .flat_map(|emission| &emission.emits)
                    .map(|emitter| &emitter.throws),
            );
        }
        all.into_iter()
    }
}

impl Settings for ChunkEmitter {
    const EXTENSION: &'static str = "emitter.ron";
    const EXAMPLE: &'static str = concat!(
        "(
        when: Every(0.1),
        when: Moved(8),
        when: Lands,
        when: Expires,
        blast: (speed: 300, launch: Fountain, launch: Radial, launch: Cone(direction: (1, 0), angle: 25)),
        inherit_velocity: 0.5,
        follow: true,
        duration: 2,
        enabled: false,
        throws: ",
        blastable_example!(),
        ")"
    );

    fn check(&self) -> Checked {
        self.validate()
    }

    #[cfg(feature = "sprites")]
    fn looks(&self) -> impl Iterator<Item = &bevy_rubble_core::Look> {
        self.throws.looks()
    }
}

/// Reads a file of the crate's `presets` folder, once.
macro_rules! ready {
    ($type:ty, $name:literal) => {{
        const TEXT: &str = include_str!(concat!("../presets/", $name, ".ron"));
        static READ: LazyLock<$type> =
            LazyLock::new(|| <$type>::from_ron(TEXT).expect("a test reads each"));
        READ.clone()
    }};
}

/// Ready effects, in pixels; [`scaled`](Self::scaled) changes their size. Throw one with
/// [`ThrowChunks::at`](crate::ThrowChunks::at), or add it to a victim with
/// [`with_extra`](Self::with_extra). Each is a file in the crate's `presets` folder, to copy and
/// edit.
impl Blastable {
    /// A flash, a fireball about 200 units across, sparks and smoke. Its fire is additive.
    pub fn explosion() -> Self {
        ready!(Blastable, "explosion.blastable")
    }

    /// A ring of light that spreads to about 400 units across. It is additive, and in 3D lies
    /// level.
    pub fn shockwave() -> Self {
        ready!(Blastable, "shockwave.blastable")
    }

    /// Hot sparks that arc, bounce and cool. They are additive.
    pub fn sparks() -> Self {
        ready!(Blastable, "sparks.blastable")
    }

    /// Grey puffs that spread, rise and thin out.
    pub fn smoke() -> Self {
        ready!(Blastable, "smoke.blastable")
    }

    /// Drops of water, and a little spray.
    pub fn splash() -> Self {
        ready!(Blastable, "splash.blastable")
    }

    /// A rocket that climbs about 450 units on a trail of sparks, and bursts into glittering stars.
    /// They are additive.
    pub fn firework() -> Self {
        ready!(Blastable, "firework.blastable")
    }

    /// A pop of coloured paper, which flutters down and drifts in the wind.
    pub fn confetti() -> Self {
        ready!(Blastable, "confetti.blastable")
    }

    /// Six coins of priority 1, which bounce and stay; with no gravity, they slow down and stay.
    /// Their `kind` is 1, so change that if your game has a kind 1 of its own.
    pub fn coins() -> Self {
        ready!(Blastable, "coins.blastable")
    }
}

/// Ready effects that go on, in pixels. Insert one on any entity.
impl ChunkEmitter {
    /// Flames about 100 units tall, with embers and smoke. They are additive, and lean in the wind.
    pub fn campfire() -> Self {
        ready!(ChunkEmitter, "campfire.emitter")
    }

    /// An even trail of grey puffs, behind whatever moves.
    pub fn smoke_trail() -> Self {
        ready!(ChunkEmitter, "smoke_trail.emitter")
    }
}
