//! A piece as the GPU keeps it. `quad.wgsl` reads these layouts.

use bevy::{prelude::*, render::render_resource::ShaderType};

use crate::{
    looks::shadow::ShadowStyle,
    model::{look::Facing, over_life::Lifespan, picture::Picture, piece::PieceDetail},
};

/// Where a piece is: two texels. It changes in most frames, so it is kept apart from the style.
pub type Pose = [u32; 8];
/// What a piece shows: two texels, and one for how that changes with age.
pub type Style = [u32; 12];

/// The word of a pose that holds the position's x. Its y and z follow.
pub const POSITION: usize = 4;

/// What the shader needs for all pieces alike.
#[derive(Default, ShaderType)]
pub(super) struct Globals {
    /// Shadows' darkness; what a piece's z is multiplied by to give its shadow's; and what is then
    /// added.
    shadow: Vec3,
    now: u32,
    first_shadow: u32,
}

impl Globals {
    pub fn new(clock: f64, shadows: ShadowStyle, first_shadow: usize) -> Self {
        let shadow = Vec3::new(shadows.darkness, shadows.behind.is_none().into(), shadows.z(0.));

        Self { shadow, now: ticks(clock), first_shadow: first_shadow as u32 }
    }
}

/// The pose of a piece in 2D, whose shadow, if it has one, falls `drop` world units below it.
#[inline]
pub fn pack_pose(pose: &GlobalTransform, drop: f32) -> Pose {
    let axes = pose.affine().matrix3;
    let position = pose.translation();
    let right = axes.x_axis;
    let up = axes.y_axis;
    [right.x, right.y, up.x, up.y, position.x, position.y, position.z, drop].map(f32::to_bits)
}

/// The pose of a piece in 3D, which faces the camera.
#[inline]
pub(super) fn pack_billboard(pose: &GlobalTransform) -> Pose {
    let right = pose.affine().x_axis;
    let height = pose.affine().y_axis.length();
    let position = pose.translation();
    [right.x, right.y, right.z, height, position.x, position.y, position.z, 0.].map(f32::to_bits)
}

/// Adds how a piece in 3D is turned. Such a piece has no offset, so a plane takes its words.
#[inline]
pub(super) fn add_attitude(style: &mut Style, piece: &PieceDetail) {
    style[11] |= u32::from(piece.has_heading) << 31
        | u32::from(piece.facing == Facing::Upright) << 30
        | u32::from(piece.facing == Facing::Surface) << 29;
    if let Some(plane) = piece.plane {
        style[2] = plane.normal.get();
        style[3] = plane.distance.to_bits();
    }
}

/// The style of a picture that does not age.
#[inline]
pub fn pack_style(picture: &Picture, size: Vec2, color: LinearRgba) -> Style {
    // Half floats without a sign: scaling leaves 5 bits of exponent, above 11 of fraction.
    const SCALE: f32 = f32::from_bits((127 - 112) << 23);
    let scaled = color.to_vec4().max(Vec4::ZERO).min(Vec4::splat(65_000.)) * SCALE;
    let [red, green, blue, alpha] = scaled.to_array().map(|part| (part.to_bits() + 0x800) >> 12);
    let cell = picture.cell.as_uvec4();
    let offset = picture.offset;
    [
        size.x.to_bits(),
        size.y.to_bits(),
        offset.x.to_bits(),
        offset.y.to_bits(),
        cell.x | cell.y << 16,
        cell.z | cell.w << 16,
        red | green << 16,
        // Alpha gives up its last bit.
        blue | (alpha & !1 | u32::from(picture.is_share)) << 16,
        0,
        0,
        0,
        0,
    ]
}

/// Makes a style age. `curves` is where its curves are, or 0.
#[inline]
pub(super) fn add_life(style: &mut Style, life: &Lifespan, curves: u32) {
    let lifetime = (life.deadline - life.born).max(1e-9) as f32;
    let curves = curves | style[11];
    style[8..].copy_from_slice(&[
        ticks(life.born),
        lifetime.to_bits(),
        life.fade.to_bits(),
        curves,
    ]);
}

/// A time, in steps of 1/4096 s. It wraps, so the GPU has any age of up to 12 days exactly.
#[inline]
fn ticks(seconds: f64) -> u32 {
    (seconds * 4096. + 0.5) as i64 as u32
}
