//! A piece as the GPU keeps it. `quad.wgsl` reads these layouts.

use bevy::prelude::*;

use crate::looks::piece::Piece;

/// Two texels.
pub(super) type Packed = [u32; 8];

/// Where a piece is. It changes in most frames, so it is kept apart from the style.
#[inline]
pub(super) fn pack_pose(pose: &GlobalTransform, position: Vec3) -> Packed {
    let axes = pose.affine().matrix3;
    let (right, up) = (axes.x_axis, axes.y_axis);
    [right.x, right.y, up.x, up.y, position.x, position.y, position.z, 0.].map(f32::to_bits)
}

/// The word of a packed pose that holds the position's x. Its y and z follow.
pub(super) const POSITION: usize = 4;

/// What a piece shows, in `color`.
#[inline]
pub(super) fn pack_style(piece: &Piece, color: LinearRgba) -> Packed {
    // Half floats without a sign: scaling leaves 5 bits of exponent, above 11 of fraction.
    const SCALE: f32 = f32::from_bits((127 - 112) << 23);
    let scaled = color.to_vec4().max(Vec4::ZERO).min(Vec4::splat(65_000.)) * SCALE;
    let [red, green, blue, alpha] = scaled.to_array().map(|part| (part.to_bits() + 0x800) >> 12);
    let (cell, offset) = (piece.detail.cell.as_uvec4(), piece.detail.offset);
    [
        piece.drawn_size().x.to_bits(),
        piece.drawn_size().y.to_bits(),
        offset.x.to_bits(),
        offset.y.to_bits(),
        cell.x | cell.y << 16,
        cell.z | cell.w << 16,
        red | green << 16,
        // Alpha gives up its last bit.
        blue | (alpha & !1 | u32::from(piece.detail.is_share)) << 16,
    ]
}
