//! A victim's settings.

use core::ops::RangeInclusive;

use bevy::prelude::*;
#[cfg(feature = "sprites")]
use bevy_rubble_core::Look;
use bevy_rubble_core::{
    Span,
    internal::Shared,
    internal::determinism::{option_key, sort_key},
};

use super::{
    grid::ChunkGrid, settings::BlastSettings, shattering::renew_victim, traits::ChunkTraits,
};
use crate::{
    emitters::ChunkEmitter,
    law::{Bounce, default_lifetime},
};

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
#[reflect(Component, Clone, Default, no_field_bounds)]
#[type_path = "bevy_goblyn_blast"]
#[non_exhaustive]
pub struct Blastable {
    /// How many chunks it makes, unless it has a [`cut`](Self::cut) or a [`grid`](Self::grid). Default: 4.
    pub chunks: u32,
    /// Its own radius in world units, so that a large victim is hit at its edge. Its `Transform`'s scale does not
    /// change that. At 0, a victim with a [`cut`](Self::cut) is hit at the edge of what it draws. Default: 0.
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
    /// units/s. Default: a fifth of the blast's speed, but 0 in a cone or an all-round radial burst.
    pub jitter: Option<f32>,
    /// The speed that chunks keep when they land. Default: none.
    pub bounce: Bounce,
    /// How far above the victim chunks start, in world units. Default: 0.
    pub height: f32,
    /// Chunks start anywhere within this many world units, but not under the floor. A `cut` or a `grid` refuses it. Default: 0.
    pub start_radius: f32,
    /// Chunks' spin in flight, in radians/s: about z in 2D, a random axis in 3D. Default: -8 to 8.
    pub spin: Span,
    /// Seconds from launch to despawn. Default: until the budget needs room, or 3 if it cannot fall.
    pub lifetime: Option<f32>,
    /// The last seconds of the lifetime, in which a chunk's scale falls to 0. Default: 0.
    pub shrink: f32,
    /// The last seconds of the lifetime, in which a chunk's opacity falls to 0. Default: 0.
    pub fade: f32,
    /// [`Chunk::radius`](crate::Chunk::radius), in world units. Default: a grid cell's, else a share
    /// of the victim's radius, else the distance that the blast's speed covers in 0.01 s. The pieces of a `cut` have their own.
    pub chunk_radius: Option<f32>,
    /// Breaks whatever the victim and its descendants draw into about this many pieces: from 1 to
    /// [`MAX_CUT`](Self::MAX_CUT). Default: none.
    pub cut: Option<u32>,
    /// Cuts the victim's sprite into rectangles. Default: none.
    pub grid: Option<ChunkGrid>,
    /// Speed that is added away from the victim's middle, in units/s: through its own place for a
    /// cut piece, and otherwise in any direction (from the ground, any upward one). Default: 0 to 0.
    pub outward_speed: Span,
    /// How quickly the air slows chunks, per second. With no gravity, a chunk travels its speed
    /// divided by this. Default: 0.
    pub drag: f32,
    /// Where the world has no gravity, a `drag` in place of the usual one. Chunks then slow down and stay, unless they
    /// have a `lifetime`. Default: none.
    pub weightless_drag: Option<f32>,
    /// The share of gravity that chunks feel. Below 0 they rise. Default: 1.
    pub gravity_scale: f32,
    /// From 0 to 1: the most that a chunk's lifetime falls short, as a share of it. Default: 0.
    pub lifetime_spread: f32,
    /// From 0 to 1: the most that a chunk's radius falls short, as a share of it. Cut pieces must fit
    /// together, so a `cut` or a `grid` refuses it. Default: 0.
    pub size_spread: f32,
    /// Whether chunks point their +x along their velocity and do not spin. Default: `false`.
    pub face_velocity: bool,
    /// Over the budget, chunks of a lower priority are removed and thinned first. From -1,000,000 to
    /// 1,000,000. Default: 0.
    pub priority: i32,
    /// Other chunks that it throws at the same time, such as coins and sparks: at most 32. In 2D
    /// each is drawn just in front of the one before. They take the victim's `radius`, `groups`,
    /// `tough` and `keep`, and have no extras of their own. Default: none.
    pub extras: Vec<Blastable>,
    /// What each of its chunks emits, such as a trail: at most 8 emitters, nested at most 4 deep. Default: none.
    pub emits: Vec<ChunkEmitter>,
    #[cfg_attr(
        feature = "presets",
        serde(with = "bevy_rubble_core::internal::presets::look_setting")
    )]
    pub(crate) look: Shared,
}

impl Default for Blastable {
    fn default() -> Self {
        Self::new(4)
    }
}

impl Blastable {
    /// The most chunks that one victim may make.
    pub const MAX_CHUNKS: u32 = 100_000;

    /// The most pieces that [`cut`](Self::cut) may ask for.
    pub const MAX_CUT: u32 = 1000;

    pub(crate) const MAX_PRIORITY: i32 = 1_000_000;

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
            start_radius: 0.,
            spin: (-8.0..=8.0).into(),
            lifetime: None,
            shrink: 0.,
            fade: 0.,
            chunk_radius: None,
            cut: None,
            grid: None,
            outward_speed: default(),
            drag: 0.,
            weightless_drag: None,
            gravity_scale: 1.,
            lifetime_spread: 0.,
            size_spread: 0.,
            face_velocity: false,
            priority: 0,
            extras: Vec::new(),
            emits: Vec::new(),
            look: default(),
        }
    }

    /// A victim that breaks into about `pieces` pieces of whatever it and its descendants draw: sprites, 2D meshes, text
    /// (with the `text` feature), and 3D meshes and scenes (with `pbr`). Each sprite, glyph and mesh gives at least one.
    /// With nothing to cut, as on a server, it gives that many plain chunks.
    ///
    /// ```
    /// # use bevy::prelude::*;
    /// # use bevy_goblyn_blast::prelude::*;
    /// fn spawn_vase(mut commands: Commands, assets: Res<AssetServer>) {
    ///     commands.spawn((Sprite::from(assets.load("vase.png")), Blastable::cut(12).with_bounce(0.3, 0.6)));
    /// }
    /// ```
    pub fn cut(pieces: u32) -> Self {
        Self::default().with_cut(pieces)
    }

    /// Sets [`cut`](Self#structfield.cut).
    #[must_use]
    pub fn with_cut(self, pieces: u32) -> Self {
        Self { cut: Some(pieces), ..self }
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

    /// Sets [`chunks`](Self::chunks).
    #[must_use]
    pub fn with_chunks(self, chunks: u32) -> Self {
        Self { chunks, ..self }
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

    /// Sets [`start_radius`](Self::start_radius).
    #[must_use]
    pub fn with_start_radius(self, start_radius: f32) -> Self {
        Self { start_radius, ..self }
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

    /// Sets [`outward_speed`](Self::outward_speed).
    #[must_use]
    pub fn with_outward_speed(self, outward_speed: RangeInclusive<f32>) -> Self {
        Self { outward_speed: outward_speed.into(), ..self }
    }

    /// Sets [`drag`](Self::drag).
    #[must_use]
    pub fn with_drag(self, drag: f32) -> Self {
        Self { drag, ..self }
    }

    /// Sets [`weightless_drag`](Self::weightless_drag).
    #[must_use]
    pub fn with_weightless_drag(self, weightless_drag: f32) -> Self {
        Self { weightless_drag: Some(weightless_drag), ..self }
    }

    /// Sets [`gravity_scale`](Self::gravity_scale).
    #[must_use]
    pub fn with_gravity_scale(self, gravity_scale: f32) -> Self {
        Self { gravity_scale, ..self }
    }

    /// Sets [`lifetime_spread`](Self::lifetime_spread).
    #[must_use]
    pub fn with_lifetime_spread(self, lifetime_spread: f32) -> Self {
        Self { lifetime_spread, ..self }
    }

    /// Sets [`size_spread`](Self::size_spread).
    #[must_use]
    pub fn with_size_spread(self, size_spread: f32) -> Self {
        Self { size_spread, ..self }
    }

    /// Sets [`face_velocity`](Self::face_velocity).
    #[must_use]
    pub fn with_face_velocity(self, face_velocity: bool) -> Self {
        Self { face_velocity, ..self }
    }

    /// Sets [`priority`](Self::priority).
    #[must_use]
    pub fn with_priority(self, priority: i32) -> Self {
        Self { priority, ..self }
    }

    /// Draws its chunks with `look`, in place of their kind's in [`ChunkLooks`](crate::ChunkLooks). A
    /// preset calls it `look`.
    #[cfg(feature = "sprites")]
    #[must_use]
    pub fn with_look(self, look: Look) -> Self {
        Self { look: Shared::new(look), ..self }
    }

    /// The look that it gives its chunks. Default: none, so they get their kind's.
    #[cfg(feature = "sprites")]
    pub fn look(&self) -> Option<&Look> {
        self.look.get()
    }

    /// Adds the chunks of `other`, and those of its extras, to the [`extras`](Self::extras).
    #[must_use]
    pub fn with_extra(mut self, mut other: Self) -> Self {
        let more = core::mem::take(&mut other.extras);
        self.extras.push(Self { radius: 0., groups: u32::MAX, tough: false, keep: false, ..other });
        self.extras.extend(more);
        self
    }

    /// Adds to what each of its chunks [`emits`](Self::emits).
    #[must_use]
    pub fn with_emitter(mut self, emitter: ChunkEmitter) -> Self {
        self.emits.push(emitter);
        self
    }

    /// Multiplies its chunks' own sizes, speeds and `height` by `factor`, and those of its extras and emitters: to
    /// make an effect larger or smaller, or to take it from pixels to metres.
    #[must_use]
    pub fn scaled(self, factor: f32) -> Self {
        Self {
            jitter: self.jitter.map(|jitter| jitter * factor),
            height: self.height * factor,
            start_radius: self.start_radius * factor,
            emits: self.emits.into_iter().map(|emitter| emitter.scaled(factor)).collect(),
            chunk_radius: self.chunk_radius.map(|radius| radius * factor),
            outward_speed: (self.outward_speed.min * factor..=self.outward_speed.max * factor)
                .into(),
            extras: self.extras.into_iter().map(|extra| extra.scaled(factor)).collect(),
            ..self
        }
    }

    /// A key that tells any two victims with different settings apart.
    pub(crate) fn sort_key(&self) -> impl Ord + use<> {
        (self.own_key(), self.extras.iter().map(Self::own_key).collect::<Vec<_>>())
    }

    fn own_key(&self) -> impl Ord + use<> {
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
            cut,
            ref grid,
            outward_speed,
            drag,
            weightless_drag,
            gravity_scale,
            lifetime_spread,
            size_spread,
            face_velocity,
            priority,
            extras: _,
            start_radius,
            ref emits,
            look: _,
        } = *self;
        (
            (chunks, groups, tough, keep, kind, cut),
            [radius, bounce.vertical, bounce.ground, height, spin.min, spin.max, shrink, fade]
                .map(sort_key),
            [jitter, lifetime, chunk_radius].map(option_key),
            grid.as_ref().map(|&ChunkGrid { columns, rows, size, anchor }| {
                (columns, rows, [size.x, size.y, anchor.x, anchor.y].map(sort_key))
            }),
            [
                outward_speed.min,
                outward_speed.max,
                drag,
                gravity_scale,
                lifetime_spread,
                size_spread,
            ]
            .map(sort_key),
            (face_velocity, priority, option_key(weightless_drag), sort_key(start_radius)),
            emits.iter().map(|emitter| format!("{emitter:?}")).collect::<Vec<_>>(),
        )
    }

    /// What it throws: its own chunks, then each of its extras.
    pub(crate) fn emissions(&self) -> impl Iterator<Item = &Self> + Clone {
        core::iter::once(self).chain(&self.extras)
    }

    fn drag_in(&self, settings: &BlastSettings) -> Option<f32> {
        self.weightless_drag.filter(|_| settings.effective_gravity() == 0.)
    }

    pub(crate) fn traits(&self, settings: &BlastSettings) -> ChunkTraits {
        let Self { drag, gravity_scale, face_velocity, priority, .. } = *self;
        ChunkTraits {
            drag: self.drag_in(settings).unwrap_or(drag),
            gravity_scale,
            face_velocity,
            priority,
        }
    }

    /// The seconds that its chunks last, if they end.
    pub(crate) fn lifetime_in(&self, settings: &BlastSettings) -> Option<f32> {
        let stays = self.drag_in(settings).is_some();
        self.lifetime.or(default_lifetime(settings.space, self.gravity_scale).filter(|_| !stays))
    }

    /// Whether any of its chunks are cut from its picture.
    pub(crate) fn is_cut(&self) -> bool {
        self.has_grid() || self.pieces().is_some()
    }

    pub(crate) fn has_grid(&self) -> bool {
        self.emissions().any(|emission| emission.grid.is_some())
    }

    /// The pieces that it, or one of its extras, asks `cut` for.
    #[inline]
    pub(crate) fn pieces(&self) -> Option<u32> {
        self.cut.or_else(|| self.extras.iter().find_map(|extra| extra.cut))
    }

    /// Fits it to a rock, whose picture is as wide as it is.
    pub(crate) fn fit_to_rock(&mut self, radius: f32) {
        self.radius = radius;
        let extras = self.extras.iter_mut().flat_map(|extra| &mut extra.grid);
        for grid in extras.chain(&mut self.grid) {
            (grid.size, grid.anchor) = (Vec2::splat(2. * radius), Vec2::ZERO);
        }
    }

    /// How many chunks it makes, without its extras. The settings must be valid.
    pub(crate) fn count(&self) -> u32 {
        self.grid.as_ref().map_or(self.cut.unwrap_or(self.chunks), |grid| grid.columns * grid.rows)
    }
}
