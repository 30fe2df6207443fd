//! A victim's settings, and an emitter's. Each may hold the other.

use core::ops::RangeInclusive;

use bevy::prelude::*;
#[cfg(feature = "sprites")]
use bevy_rubble_core::Look;
use bevy_rubble_core::{Span, internal::Shared};

use super::{
    blast::Blast,
    grid::ChunkGrid,
    pieces::{CutPattern, HeldBy},
    progress::Progress,
    settings::BlastSettings,
    tracker::Tracker,
    traits::ChunkTraits,
    victims::renew_victim,
};
use crate::law::{Bounce, default_lifetime};

/// A zero that the game has not set, so that a `cut` may have a default of its own. Only its sign
/// tells it from the game's 0, so it is a plain 0 to whoever reads the field, and to every formula.
const UNSET: f32 = -0.;

/// The bounce of a `cut` that sets none.
const CUT_BOUNCE: Bounce = Bounce { vertical: 0.3, ground: 0.55 };

fn is_unset(number: f32) -> bool {
    number.to_bits() == UNSET.to_bits()
}

fn is_bounce_unset(bounce: &Bounce) -> bool {
    is_unset(bounce.vertical) && is_unset(bounce.ground)
}

fn is_speed_unset(speed: &Span) -> bool {
    is_unset(speed.max)
}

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
    /// How many chunks it makes, unless it has a [`cut`](Self::cut) or a [`grid`](Self::grid).
    /// Default: 4.
    pub chunks: u32,
    /// Its own radius in world units, so that a large victim is hit at its edge. Its `Transform`'s
    /// scale does not change that. At 0, a victim with a [`cut`](Self::cut) is hit at the edge of
    /// what it draws. Default: 0.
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
    /// units/s. Default: a fifth of the blast's speed, but 0 in a cone or an all-round radial
    /// burst.
    pub jitter: Option<f32>,
    /// The speed that chunks keep when they land. Default: none, but (0.3, 0.55) with a `cut`.
    #[cfg_attr(feature = "presets", serde(skip_serializing_if = "is_bounce_unset"))]
    pub bounce: Bounce,
    /// How far above the victim chunks start, in world units. Default: 0.
    pub height: f32,
    /// Chunks start anywhere within this many world units, but not under the floor. A `cut` or a
    /// `grid` refuses it. Default: 0.
    pub start_radius: f32,
    /// Chunks' spin in flight, in radians/s: about z in 2D, a random axis in 3D. Default: -8 to 8.
    pub spin: Span,
    /// Seconds from launch to despawn. Default: until the budget needs room, or 3 if it cannot
    /// fall.
    pub lifetime: Option<f32>,
    /// The last seconds of the lifetime, in which a chunk's scale falls to 0. Default: 0.
    pub shrink: f32,
    /// The last seconds of the lifetime, in which a chunk's opacity falls to 0. Default: 0.
    pub fade: f32,
    /// [`Chunk::radius`](crate::Chunk::radius), in world units. Default: a grid cell's, else a
    /// share of the victim's radius, else the distance that it covers in 0.01 s at its launch
    /// speed. The pieces of a `cut` have their own.
    pub chunk_radius: Option<f32>,
    /// Breaks whatever the victim and its descendants draw into about this many pieces: from 1 to
    /// [`MAX_CUT`](Self::MAX_CUT). Default: none.
    pub cut: Option<u32>,
    /// The shapes of the pieces of its `cut`. Default: even.
    pub pattern: CutPattern,
    /// Whether its `cut` takes each 3D part to be a wall, a twentieth of that part's least side
    /// thick, as a barrel or a crate is. Default: `false`.
    pub hollow: bool,
    /// With this, a blast takes only the pieces of its `cut` that it touches, and those that
    /// nothing holds any more. The rest stands, as a [`Remainder`](crate::Remainder). Default:
    /// none, so it breaks whole.
    pub chips: Option<HeldBy>,
    /// Cuts the victim's sprite into rectangles. Default: none.
    pub grid: Option<ChunkGrid>,
    /// Speed that is added away from the victim's middle, in units/s: through its own place for a
    /// cut piece, and otherwise in any direction (from the ground, any upward one). Default: 0 to
    /// 0, but the pieces of a `cut` burst apart, each by about 4 times its distance from the middle
    /// in a second.
    #[cfg_attr(feature = "presets", serde(skip_serializing_if = "is_speed_unset"))]
    pub outward_speed: Span,
    /// How quickly the air slows chunks, per second. With no gravity, a chunk travels its speed
    /// divided by this. Default: 0.
    pub drag: f32,
    /// Where the world has no gravity, a `drag` in place of the usual one. Chunks then slow down
    /// and stay, unless they have a `lifetime`. Default: none.
    pub weightless_drag: Option<f32>,
    /// The share of gravity that chunks feel. Below 0 they rise. Default: 1.
    pub gravity_scale: f32,
    /// From 0 to 1: the most that a chunk's lifetime falls short, as a share of it. Default: 0.
    pub lifetime_spread: f32,
    /// From 0 to 1: the most that a chunk's radius falls short, as a share of it. Cut pieces must
    /// fit together, so a `cut` or a `grid` refuses it. Default: 0.
    pub size_spread: f32,
    /// Whether chunks point their +x along their velocity and do not spin. Default: `false`.
    pub face_velocity: bool,
    /// Over the budget, chunks of a lower priority are removed and thinned first. From -1,000,000
    /// to 1,000,000. Default: 0.
    pub priority: i32,
    /// Whether its chunks, its extras and what they emit are particles: no entities, but drawn for
    /// a small part of the cost. They keep the wind, gravity and terrain of their birth, and send
    /// no events. Chunks that are cut, are meshes, emit or have no lifetime stay entities. Default:
    /// `false`.
    pub particles: bool,
    /// Other chunks that it throws at the same time, such as coins and sparks: at most 32. In 2D
    /// each is drawn just in front of the one before. They take the victim's `radius`, `groups`,
    /// `tough` and `keep`, and have no extras of their own. Default: none.
    pub extras: Vec<Blastable>,
    /// What each of its chunks emits, such as a trail: at most 8 emitters, nested at most 4 deep.
    /// Default: none.
    pub emits: Vec<ChunkEmitter>,
    #[cfg_attr(feature = "presets", serde(with = "bevy_rubble_core::internal::look_setting"))]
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
            bounce: Bounce { vertical: UNSET, ground: UNSET },
            height: 0.,
            start_radius: 0.,
            spin: (-8.0..=8.0).into(),
            lifetime: None,
            shrink: 0.,
            fade: 0.,
            chunk_radius: None,
            cut: None,
            pattern: CutPattern::Even,
            hollow: false,
            chips: None,
            grid: None,
            outward_speed: (UNSET..=UNSET).into(),
            drag: 0.,
            weightless_drag: None,
            gravity_scale: 1.,
            lifetime_spread: 0.,
            size_spread: 0.,
            face_velocity: false,
            priority: 0,
            particles: false,
            extras: Vec::new(),
            emits: Vec::new(),
            look: default(),
        }
    }

    /// A victim that breaks into about `pieces` pieces of whatever it and its descendants draw:
    /// sprites, 2D meshes, text (with the `text` feature), and 3D meshes and scenes (with `pbr`).
    /// Each sprite, glyph and mesh gives at least one. With nothing to cut, as on a server, it
    /// gives that many plain chunks.
    ///
    /// ```
    /// # use bevy::prelude::*;
    /// # use bevy_goblyn_blast::prelude::*;
    /// fn spawn_vase(mut commands: Commands, assets: Res<AssetServer>) {
    ///     commands.spawn((Sprite::from(assets.load("vase.png")), Blastable::cut(12)));
    /// }
    /// ```
    pub fn cut(pieces: u32) -> Self {
        Self::default().with_cut(pieces)
    }

    bevy_rubble_core::builders! {
        with_cut => cut: u32,
        with_pattern => pattern: CutPattern,
        with_hollow => hollow: bool,
        with_chips => chips: HeldBy,
        with_chunks => chunks: u32,
        with_radius => radius: f32,
        with_groups => groups: u32,
        with_tough => tough: bool,
        with_keep => keep: bool,
        with_kind => kind: u32,
        with_jitter => jitter: f32,
        with_height => height: f32,
        with_start_radius => start_radius: f32,
        with_spin => spin: RangeInclusive<f32>,
        with_lifetime => lifetime: f32,
        with_shrink => shrink: f32,
        with_fade => fade: f32,
        with_chunk_radius => chunk_radius: f32,
        with_outward_speed => outward_speed: RangeInclusive<f32>,
        with_drag => drag: f32,
        with_weightless_drag => weightless_drag: f32,
        with_gravity_scale => gravity_scale: f32,
        with_lifetime_spread => lifetime_spread: f32,
        with_size_spread => size_spread: f32,
        with_face_velocity => face_velocity: bool,
        with_priority => priority: i32,
        with_particles => particles: bool,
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

    /// Draws its chunks with `look`, in place of their kind's in [`ChunkLooks`](crate::ChunkLooks).
    /// A preset calls it `look`.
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
        let mut more = core::mem::take(&mut other.extras);
        for extra in &mut more {
            extra.particles |= other.particles;
        }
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

    /// Multiplies its chunks' own sizes, speeds and `height` by `factor`, and those of its extras
    /// and emitters: to make an effect larger or smaller, or to take it from pixels to metres.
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

    /// What it throws: its own chunks, then each of its extras.
    pub(crate) fn emissions(&self) -> impl Iterator<Item = &Self> + Clone {
        core::iter::once(self).chain(&self.extras)
    }

    /// Whether one of its emissions asks for particles, and has no setting that needs entities.
    pub(crate) fn has_particles(&self, emission: &Self, settings: &BlastSettings) -> bool {
        (self.particles || emission.particles)
            && emission.cut.is_none()
            && emission.grid.is_none()
            && emission.emits.is_empty()
            && emission.lifetime_in(settings).is_some()
    }

    /// The bounce that its chunks get.
    pub(crate) fn effective_bounce(&self) -> Bounce {
        match self.cut {
            Some(_) if is_bounce_unset(&self.bounce) => CUT_BOUNCE,
            _ if is_bounce_unset(&self.bounce) => default(),
            _ => self.bounce,
        }
    }

    /// Whether its pieces part by their distance from the middle, since it sets no speed for that.
    pub(crate) fn bursts_apart(&self) -> bool {
        self.cut.is_some() && is_speed_unset(&self.outward_speed)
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

    /// Itself or the one of its extras that has a `cut`.
    pub(crate) fn cutter(&self) -> Option<&Self> {
        self.emissions().find(|emission| emission.cut.is_some())
    }

    /// The pieces that it, or one of its extras, asks `cut` for.
    pub(crate) fn pieces(&self) -> Option<u32> {
        self.cutter()?.cut
    }

    /// Fits it to a rock, whose picture is as wide as it is.
    pub(crate) fn fit_to_rock(&mut self, radius: f32) {
        self.radius = radius;
        let extras = self.extras.iter_mut().flat_map(|extra| &mut extra.grid);
        for grid in extras.chain(&mut self.grid) {
            grid.size = Vec2::splat(2. * radius);
            grid.anchor = Vec2::ZERO;
        }
    }

    /// How many chunks it makes, without its extras. The settings must be valid.
    pub(crate) fn count(&self) -> u32 {
        self.grid.as_ref().map_or(self.cut.unwrap_or(self.chunks), |grid| grid.columns * grid.rows)
    }
}

/// When a [`ChunkEmitter`] throws.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "presets", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Clone)]
#[type_path = "bevy_goblyn_blast"]
#[non_exhaustive]
pub enum EmitWhen {
    /// Once in this many seconds. The first throw is one period in.
    Every(f32),
    /// Each time that it has moved this many world units.
    Moved(f32),
    /// At each of a chunk's bounces, and as it comes to rest.
    Lands,
    /// When a chunk's lifetime is up.
    Expires,
}

/// Throws chunks from its entity when something happens: a trail, a torch or a firework. In a
/// [`Blastable`]'s `emits`, it throws from each chunk, and on a field with
/// [`BlastableRocks`](crate::BlastableRocks), from each rock.
///
/// Each throw happens at its exact time and place, whatever the frame rate. A bad setting logs one
/// error, and stops it.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_goblyn_blast::prelude::*;
/// fn add_trail(commands: &mut Commands, rocket: Entity) {
///     let puff = Blastable::new(1).with_chunk_radius(6.).with_gravity_scale(0.).with_lifetime(0.5);
///     commands.entity(rocket).insert(ChunkEmitter::new(EmitWhen::Moved(8.), puff));
/// }
/// ```
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[require(Transform, Tracker)]
#[cfg_attr(
    feature = "presets",
    derive(Asset, serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[reflect(Component, Clone, Default, no_field_bounds)]
#[type_path = "bevy_goblyn_blast"]
#[non_exhaustive]
pub struct ChunkEmitter {
    /// When it throws. Default: every 0.1 s.
    pub when: EmitWhen,
    /// What it throws each time. Default: four plain chunks.
    pub throws: Blastable,
    /// The speed and launch that it throws with, from where it is. A cone turns with the entity, or
    /// at a landing points out of the surface. It hits nothing. Default: none, so chunks have only
    /// their own speeds.
    pub blast: Option<Blast>,
    /// The share of its own velocity that it passes on. Default: 0.
    pub inherit_velocity: f32,
    /// Whether its particles move, turn and scale with it, as a torch's flame does. They then meet
    /// no ground. It must throw only [`particles`](Blastable::particles), each with a `lifetime`.
    /// Default: `false`.
    pub follow: bool,
    /// The seconds after which it stops. Default: none.
    pub duration: Option<f32>,
    /// With `false` it throws nothing, and once `true` again it starts afresh. Default: `true`.
    pub enabled: bool,
    /// Here, so that an emitter which the game replaces starts afresh, and one that is restored
    /// goes on.
    #[cfg_attr(feature = "presets", serde(skip))]
    pub(crate) progress: Progress,
}
