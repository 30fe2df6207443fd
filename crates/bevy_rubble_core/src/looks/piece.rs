//! One rock's or chunk's picture, described once for sprites and batches.

use bevy::{math::U16Vec4, prelude::*, sprite::Anchor};

/// Cells are kept in quarter pixels: exact for whole pixels, in images up to 16,383 across.
const CELL_STEPS: f32 = 4.;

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
    /// The pixels at the top left and the bottom right. A flip swaps them.
    pub(crate) cell: U16Vec4,
}

impl Piece {
    pub(crate) fn new(image: Handle<Image>, cell: Rect, size: Vec2, tint: Color) -> Self {
        let corners = Vec4::from((cell.min, cell.max.x, cell.max.y));
        Self {
            size,
            tint: tint.into(),
            detail: PieceDetail {
                image,
                offset: Vec2::ZERO,
                opacity: 1.,
                cell: (corners * CELL_STEPS).round().as_u16vec4(),
            },
        }
    }

    #[inline]
    pub(crate) fn color(&self) -> LinearRgba {
        self.tint.with_alpha(self.tint.alpha * self.detail.opacity)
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

/// The components that draw `piece` as a sprite.
pub fn sprite_of(piece: &Piece) -> (Sprite, Anchor) {
    let cell = piece.detail.cell.as_vec4() / CELL_STEPS;
    let sprite = Sprite {
        image: piece.detail.image.clone(),
        color: piece.color().into(),
        flip_x: cell.x > cell.z,
        flip_y: cell.y > cell.w,
        custom_size: Some(piece.size),
        rect: Some(Rect::from_corners(cell.xy(), cell.zw())),
        ..default()
    };
    (sprite, Anchor(-piece.detail.offset))
}

pub(crate) fn update_sprites(
    mut pieces: Query<(Ref<Piece>, &mut Sprite, &mut Anchor), Changed<Piece>>,
) {
    for (piece, mut sprite, mut anchor) in &mut pieces {
        // A new sprite is already right, or an observer has made it the game's own.
        if !piece.is_added() {
            (*sprite, *anchor) = sprite_of(&piece);
        }
    }
}
