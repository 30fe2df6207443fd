//! A victim's settings.

use core::ops::RangeInclusive;

use bevy::prelude::*;
use bevy_rubble_core::{
    InvalidSetting, Span,
    internal::checks::{
        ANY_SIGN, NON_NEGATIVE, check_count, check_number, check_option, check_span,
    },
    internal::determinism::{option_key, sort_key},
};

use super::{grid::ChunkGrid, shattering::renew_victim};
use crate::law::Bounce;

/// Makes an entity a victim: a [`Blast`](crate::Blast) that reaches it despawns it, with its
/// children, and throws these chunks.
///
/// A victim with a bad setting logs one error when it is first hit, and is left whole.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_goblyn_blast::prelude::*;
/// fn spawn_crate(mut commands: Commands) {
///     let splinters = Blastable::new(12).with_radius(16.).with_bounce(0.4, 0.7);
///     commands.spawn((splinters.with_lifetime(5.).with_fade(1.), Transform::from_xyz(90., 0., 0.)));
/// }
/// ```
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[require(Transform)]
#[component(on_insert = renew_victim)]
#[cfg_attr(
    feature = "presets",
    derive(Asset, serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[reflect(Component, Clone, Default)]
#[type_path = "bevy_goblyn_blast"]
#[non_exhaustive]
pub struct Blastable {
    /// How many chunks it makes, unless it has a [`grid`](Self::grid). Default: 4.
    pub chunks: u32,
    /// Its own radius in world units, so that a large victim is hit at its edge. Default: 0.
    pub radius: f32,
    /// The bits that a blast's [`mask`](crate::Blast::mask) must share to hit it. Default: all.
    pub groups: u32,
    /// Whether a blast only sends it a [`BlastHit`](crate::BlastHit). Default: `false`.
    pub tough: bool,
    /// Whether shattering takes only this component and leaves the entity. Default: `false`.
    pub keep: bool,
    /// The game's own number, passed on as [`Chunk::kind`](crate::Chunk::kind). Default: 0.
    pub kind: u32,
    /// The most that a chunk after the first strays from the launch velocity on each axis, in
    /// units/s. Default: a fifth of the blast's speed.
    pub jitter: Option<f32>,
    /// The speed that chunks keep when they land. Default: none.
    pub bounce: Bounce,
    /// How far above the victim chunks start, in world units. Default: 0.
    pub height: f32,
    /// Chunks' spin in flight, in radians/s: about z in 2D, a random axis in 3D. Default: -8 to 8.
    pub spin: Span,
    /// Seconds from launch to despawn. Default: until the budget needs room, or 3 when weightless.
    pub lifetime: Option<f32>,
    /// The last seconds of the lifetime, in which a chunk's scale falls to 0. Default: 0.
    pub shrink: f32,
    /// The last seconds of the lifetime, in which a chunk's opacity falls to 0. Default: 0.
    pub fade: f32,
    /// [`Chunk::radius`](crate::Chunk::radius), in world units. Default: a grid cell's, else a share
    /// of the victim's radius, else the distance that the blast's speed covers in 0.01 s.
    pub chunk_radius: Option<f32>,
    /// Cuts the victim's picture into chunks. Default: none.
    pub grid: Option<ChunkGrid>,
}

impl Default for Blastable {
    fn default() -> Self {
        Self::new(4)
    }
}

impl Blastable {
    /// The most chunks that one victim may make.
    pub const MAX_CHUNKS: u32 = 100_000;

    /// A victim that makes `chunks` chunks.
    pub fn new(chunks: u32) -> Self {
        Self {
            chunks,
            radius: 0.,
            groups: u32::MAX,
            tough: false,
            keep: false,
            kind: 0,
            jitter: None,
            bounce: default(),
            height: 0.,
            spin: (-8.0..=8.0).into(),
            lifetime: None,
            shrink: 0.,
            fade: 0.,
            chunk_radius: None,
            grid: None,
        }
    }

    /// A victim whose own picture is cut up, with one chunk for each cell of `grid`.
    pub fn from_grid(grid: ChunkGrid) -> Self {
        Self { grid: Some(grid), ..default() }
    }

    /// Sets [`bounce`](Self::bounce): the shares of vertical speed (0 to 0.95) and of ground
    /// speed (0 to 1) that a chunk keeps.
    #[must_use]
    pub fn with_bounce(self, vertical: f32, ground: f32) -> Self {
        Self { bounce: Bounce { vertical, ground }, ..self }
    }

    /// Sets [`radius`](Self::radius).
    #[must_use]
    pub fn with_radius(self, radius: f32) -> Self {
        Self { radius, ..self }
    }

    /// Sets [`groups`](Self::groups).
    #[must_use]
    pub fn with_groups(self, groups: u32) -> Self {
        Self { groups, ..self }
    }

    /// Sets [`tough`](Self::tough).
    #[must_use]
    pub fn with_tough(self, tough: bool) -> Self {
        Self { tough, ..self }
    }

    /// Sets [`keep`](Self::keep).
    #[must_use]
    pub fn with_keep(self, keep: bool) -> Self {
        Self { keep, ..self }
    }

    /// Sets [`kind`](Self::kind).
    #[must_use]
    pub fn with_kind(self, kind: u32) -> Self {
        Self { kind, ..self }
    }

    /// Sets [`jitter`](Self::jitter).
    #[must_use]
    pub fn with_jitter(self, jitter: f32) -> Self {
        Self { jitter: Some(jitter), ..self }
    }

    /// Sets [`height`](Self::height).
    #[must_use]
    pub fn with_height(self, height: f32) -> Self {
        Self { height, ..self }
    }

    /// Sets [`spin`](Self::spin).
    #[must_use]
    pub fn with_spin(self, spin: RangeInclusive<f32>) -> Self {
        Self { spin: spin.into(), ..self }
    }

    /// Sets [`lifetime`](Self::lifetime).
    #[must_use]
    pub fn with_lifetime(self, lifetime: f32) -> Self {
        Self { lifetime: Some(lifetime), ..self }
    }

    /// Sets [`shrink`](Self::shrink).
    #[must_use]
    pub fn with_shrink(self, shrink: f32) -> Self {
        Self { shrink, ..self }
    }

    /// Sets [`fade`](Self::fade).
    #[must_use]
    pub fn with_fade(self, fade: f32) -> Self {
        Self { fade, ..self }
    }

    /// Sets [`chunk_radius`](Self::chunk_radius).
    #[must_use]
    pub fn with_chunk_radius(self, chunk_radius: f32) -> Self {
        Self { chunk_radius: Some(chunk_radius), ..self }
    }

    /// Returns the error that the plugin would log for these settings.
    pub fn validate(&self) -> Result<(), InvalidSetting> {
        check_count("chunks", self.chunks.into(), Self::MAX_CHUNKS)?;
        check_number("radius", self.radius, NON_NEGATIVE)?;
        check_option("jitter", self.jitter, NON_NEGATIVE)?;
        check_number("bounce.vertical", self.bounce.vertical, 0.0..=0.95)?;
        check_number("bounce.ground", self.bounce.ground, 0.0..=1.)?;
        check_number("height", self.height, NON_NEGATIVE)?;
        check_span("spin", self.spin, ANY_SIGN)?;
        check_option("lifetime", self.lifetime, NON_NEGATIVE)?;
        check_number("shrink", self.shrink, NON_NEGATIVE)?;
        check_number("fade", self.fade, NON_NEGATIVE)?;
        check_option("chunk_radius", self.chunk_radius, NON_NEGATIVE)?;
        self.grid.as_ref().map_or(Ok(()), |grid| grid.validate(Self::MAX_CHUNKS))
    }

    /// A key that tells any two victims with different settings apart.
    pub(crate) fn sort_key(&self) -> impl Ord + use<> {
        let Self {
            chunks,
            radius,
            groups,
            tough,
            keep,
            kind,
            jitter,
            bounce,
            height,
            spin,
            lifetime,
            shrink,
            fade,
            chunk_radius,
            ref grid,
        } = *self;
        (
            (chunks, groups, tough, keep, kind),
            [radius, bounce.vertical, bounce.ground, height, spin.min, spin.max, shrink, fade]
                .map(sort_key),
            [jitter, lifetime, chunk_radius].map(option_key),
            grid.as_ref().map(|&ChunkGrid { columns, rows, size, anchor }| {
                (columns, rows, [size.x, size.y, anchor.x, anchor.y].map(sort_key))
            }),
        )
    }

    /// How many chunks it makes. The settings must be valid.
    pub(crate) fn count(&self) -> u32 {
        self.grid.as_ref().map_or(self.chunks, |grid| grid.columns * grid.rows)
    }
}

/// A victim's velocity in world units/s, which its chunks inherit. The game keeps it up to date.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_goblyn_blast::prelude::*;
/// # #[derive(Component)]
/// # struct Velocity(Vec3);
/// fn pass_on_momentum(mut victims: Query<(&Velocity, &mut VictimVelocity)>) {
///     victims.iter_mut().for_each(|(own, mut inherited)| inherited.0 = own.0);
/// }
/// ```
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Clone, Default)]
#[type_path = "bevy_goblyn_blast"]
pub struct VictimVelocity(pub Vec3);

/// The world y that this victim's chunks land on, in place of
/// [`BlastSettings::floor`](crate::BlastSettings::floor).
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Clone, Default)]
#[type_path = "bevy_goblyn_blast"]
pub struct VictimFloor(pub f32);
