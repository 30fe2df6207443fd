//! Shadows: a piece's outline in black, lower down.

use bevy::{ecs::component::ComponentId, prelude::*};

/// A batched piece that can cast a shadow, and how many world units below it that falls.
#[derive(Component, Clone, Default)]
pub struct Shadow(pub f32);

/// How all shadows are drawn.
#[derive(Resource, Clone, Copy, Default, PartialEq)]
pub struct ShadowStyle {
    /// Their opacity, as a share of their pieces'. At 0 there are none.
    pub darkness: f32,
    /// The z that they are all behind. Without one, each is just behind its own piece.
    pub behind: Option<f32>,
    /// A piece casts its shadow only while it has this component, which is stored in tables.
    pub caster: Option<ComponentId>,
}

impl ShadowStyle {
    /// Whether a piece with a [`Shadow`] casts it now.
    pub fn is_cast_by(&self, piece: EntityRef) -> bool {
        self.caster.is_some_and(|id| piece.contains_id(id))
    }

    /// The z of the shadow of a piece at `z`.
    pub fn z(&self, z: f32) -> f32 {
        self.behind.unwrap_or(z) - 0.01
    }
}
