//! One rock's or chunk's picture, described once for sprites and batches.

use bevy::{math::U16Vec4, prelude::*};

/// Steps in a pixel. A cell is exact for whole pixels, in images up to 16,383 across.
const PIXEL_STEPS: f32 = 4.;
/// Steps across an image, for a cell that is a share of it. `quad.wgsl` has both numbers.
const IMAGE_STEPS: u16 = 32_768;

/// How one rock or chunk is drawn, as a sprite or in a batch. Its [`Look`](crate::Look) adds it.
/// Change it to flash or resize that one entity.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_rubble_core::Piece;
/// # #[derive(Component)]
/// # struct Hurt;
/// fn flash(mut pieces: Query<&mut Piece, Added<Hurt>>) {
///     pieces.iter_mut().for_each(|mut piece| piece.tint = LinearRgba::RED);
/// }
/// ```
#[derive(Component, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Piece {
    /// Width and height in world units, before the entity's scale.
    pub size: Vec2,
    /// The colour that multiplies the art.
    pub tint: LinearRgba,
    #[doc(hidden)]
    pub detail: PieceDetail,
}

/// The part of a [`Piece`] that only the plugins use.
#[derive(Clone, Debug, PartialEq)]
pub struct PieceDetail {
    /// The image that it is a part of.
    pub image: Handle<Image>,
    /// From the entity to the picture's middle, in units of `size`.
    pub offset: Vec2,
    /// Multiplies the tint's alpha, so that fading leaves the game's tint alone.
    pub opacity: f32,
    /// Among batched pieces at one z, a higher number is drawn in front.
    pub order: u32,
    /// The top left and the bottom right corner, in steps. A flip swaps them.
    pub(crate) cell: U16Vec4,
    /// Whether `cell` is a share of the image, and so follows it if it is reloaded at another size.
    pub(crate) is_share: bool,
    /// Whether it adds its light to what is behind it.
    pub is_additive: bool,
    /// What the look's curves multiply the tint and the size by, so that the game's own are left alone.
    pub(crate) shade: LinearRgba,
    pub(crate) growth: f32,
    /// Which of its look's pictures it is, and how many those are.
    pub(crate) choice: (u32, u32),
}

impl Piece {
    /// A picture of `cell`, in pixels, or else of the whole image.
    pub(crate) fn new(image: Handle<Image>, cell: Option<Rect>, size: Vec2, tint: Color) -> Self {
        let is_share = cell.is_none();
        let cell = cell.map_or(U16Vec4::new(0, 0, IMAGE_STEPS, IMAGE_STEPS), |cell| {
            (Vec4::from((cell.min, cell.max.x, cell.max.y)) * PIXEL_STEPS).round().as_u16vec4()
        });
        let detail = PieceDetail {
            image,
            offset: Vec2::ZERO,
            opacity: 1.,
            order: 0,
            cell,
            is_share,
            is_additive: false,
            shade: LinearRgba::WHITE,
            growth: 1.,
            choice: (0, 0),
        };
        Self { size, tint: tint.into(), detail }
    }

    /// The cell's corners in pixels, to the nearest step.
    pub(super) fn corners(&self, image_size: Vec2) -> Vec4 {
        let mut steps = self.detail.cell.as_vec4();
        if self.detail.is_share {
            steps =
                (steps * image_size.xyxy() * (PIXEL_STEPS / f32::from(IMAGE_STEPS)) + 0.5).floor();
        }
        steps / PIXEL_STEPS
    }

    #[inline]
    pub(crate) fn color(&self) -> LinearRgba {
        let color = LinearRgba::from_vec4(self.tint.to_vec4() * self.detail.shade.to_vec4());
        color.with_alpha(color.alpha * self.detail.opacity)
    }

    #[inline]
    pub(crate) fn drawn_size(&self) -> Vec2 {
        self.size * self.detail.growth
    }

    /// Mirrors the art within its rectangle.
    pub(super) fn flip(&mut self, x: bool, y: bool) {
        let cell = &mut self.detail.cell;
        if x {
            *cell = cell.zyxw();
        }
        if y {
            *cell = cell.xwzy();
        }
    }
}
