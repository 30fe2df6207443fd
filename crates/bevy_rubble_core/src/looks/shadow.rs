//! Shadows: a piece's outline in black, lower down.

use bevy::prelude::*;

/// Gives a batched piece a shadow, this many world units below it.
#[derive(Component, Clone, Default)]
pub struct Shadow(pub f32);

/// Marks a batched piece that casts no shadow, since it is light.
#[derive(Component, Clone)]
pub struct Unshadowed;

/// How all shadows are drawn.
#[derive(Resource, Clone, Copy, Default, PartialEq)]
pub struct ShadowStyle {
    /// Their opacity, as a share of their pieces'. At 0 there are none.
    pub darkness: f32,
    /// The z that they are all behind. Without one, each is just behind its own piece.
    pub behind: Option<f32>,
}

impl ShadowStyle {
    /// Where the shadow of a piece at `position` is.
    #[inline]
    pub fn place(&self, position: Vec3, drop: f32) -> Vec3 {
        Vec3::new(position.x, position.y - drop, self.behind.unwrap_or(position.z) - 0.01)
    }
}
