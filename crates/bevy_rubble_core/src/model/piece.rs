//! One rock's or chunk's picture, described once for sprites, batches and meshes.

use core::num::NonZero;

use bevy::prelude::*;

use super::{
    look::Facing,
    over_life::{Curves, Lifespan},
    picture::Picture,
    shared::Shared,
};

/// How one rock or chunk is drawn, as a sprite, in a batch or as a mesh. Its [`Look`](crate::Look)
/// adds it. Change it to flash or resize that one entity.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_rubble_core::Piece;
/// # #[derive(Component)]
/// # struct Hurt;
/// fn flash(mut pieces: Query<&mut Piece, Added<Hurt>>) {
///     for mut piece in &mut pieces {
///         piece.tint = LinearRgba::RED;
///     }
/// }
/// ```
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Clone, Default, no_auto_register)]
#[type_path = "rubble"]
#[non_exhaustive]
pub struct Piece {
    /// Width and height in world units, before the entity's scale. The larger is a mesh's diameter.
    pub size: Vec2,
    /// The colour that multiplies the art.
    pub tint: LinearRgba,
    #[doc(hidden)]
    pub detail: PieceDetail,
}

/// The part of a [`Piece`] that only the plugins use. What its look can make again is not saved.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Clone, Default, no_auto_register)]
#[type_path = "rubble"]
pub struct PieceDetail {
    /// The size and tint that its look gave it. Where its own differ, the game has changed them.
    pub(crate) given_size: Vec2,
    pub(crate) given_tint: LinearRgba,
    /// Its art, unless it is a mesh.
    #[reflect(ignore)]
    pub picture: Picture,
    /// Among batched pieces at one z, a higher number is drawn in front.
    #[reflect(ignore)]
    pub(crate) order: u32,
    /// Whether it adds its light to what is behind it.
    #[reflect(ignore)]
    pub is_additive: bool,
    /// In 3D, whether it points along its motion on the screen.
    #[reflect(ignore)]
    pub(crate) has_heading: bool,
    /// In 3D, which way it faces.
    #[reflect(ignore)]
    pub(crate) facing: Facing,
    /// What it lies on, if it faces a surface.
    #[reflect(ignore)]
    pub(crate) plane: Option<Plane>,
    /// The share of its size that is there.
    #[reflect(ignore)]
    pub(crate) presence: f32,
    #[reflect(ignore)]
    pub(crate) life: Lifespan,
    /// Its look's [`Curves`].
    #[reflect(ignore)]
    pub(crate) curves: Shared,
    #[reflect(ignore)]
    pub(crate) choice: Choice,
}

/// A plane, in the two words that `billboard.wgsl` reads.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plane {
    /// Ten bits for each axis.
    pub(crate) normal: NonZero<u32>,
    /// From the origin, along the normal.
    pub(crate) distance: f32,
}

impl Plane {
    /// The plane through `point` that has about this unit `normal`.
    pub fn new(point: Vec3, normal: Vec3) -> Option<Self> {
        let steps = (normal * 511.).round();
        let bits = (steps + 512.).as_uvec3();
        Some(Self {
            normal: NonZero::new(bits.x | bits.y << 10 | bits.z << 20)?,
            distance: point.dot(steps.try_normalize()?),
        })
    }
}

/// Which of its look's pictures a piece shows.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Choice {
    pub index: u32,
    pub out_of: u32,
}

impl PieceDetail {
    /// Whether it is changing with age at a time.
    #[inline]
    pub(crate) fn changes_at(&self, clock: f64) -> bool {
        self.ages() && (!self.curves.is_empty() || self.life.opacity(clock) < 1.)
    }

    /// Whether it looks different at different times.
    #[inline]
    pub(crate) fn ages(&self) -> bool {
        self.life.deadline < f64::MAX && (self.life.fade > 0. || !self.curves.is_empty())
    }
}

/// Makes a piece that shows `picture`.
#[inline]
pub fn new_piece(picture: Picture, size: Vec2, tint: LinearRgba) -> Piece {
    let detail =
        PieceDetail { given_size: size, given_tint: tint, picture, presence: 1., ..default() };
    Piece { size, tint, detail }
}

/// The colour and size that `piece` shows at a time, with its curves, fade and presence.
#[inline]
pub fn shown_at(piece: &Piece, clock: f64) -> (LinearRgba, Vec2) {
    let PieceDetail { life, ref curves, presence, .. } = piece.detail;
    let (shade, growth) = curves
        .get::<Curves>()
        .map_or((LinearRgba::WHITE, 1.), |curves| curves.at(life.share(clock)));
    let color = LinearRgba::from_vec4(piece.tint.to_vec4() * shade.to_vec4());
    (color.with_alpha(color.alpha * life.opacity(clock)), piece.size * (presence * growth))
}

impl Piece {
    pub(crate) fn multiply_tint(&mut self, tint: Color) {
        self.tint = LinearRgba::from_vec4(self.tint.to_vec4() * tint.to_linear().to_vec4());
        self.detail.given_tint = self.tint;
    }

    /// Takes on what the game has set on the `old` piece.
    pub(crate) fn keep_changes(&mut self, old: &Self) {
        if old.tint != old.detail.given_tint {
            self.tint = old.tint;
        }
        if old.size != old.detail.given_size {
            // The game's own size still follows the radius.
            let growth = self.size.max_element() / old.detail.given_size.max_element();
            self.size = if growth.is_normal() { old.size * growth } else { old.size };
        }
    }

    /// Makes it stay as it is shown at a time.
    pub(crate) fn stop_aging(&mut self, clock: f64) {
        if self.detail.ages() {
            (self.tint, self.size) = shown_at(self, clock);
            self.detail.life = default();
            self.detail.curves = default();
        }
    }
}
