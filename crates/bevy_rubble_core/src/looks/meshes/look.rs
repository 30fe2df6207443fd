//! What rocks and chunks are drawn with in 3D.

use bevy::{platform::collections::HashMap, prelude::*};

/// The meshes and material for a 3D field's rocks (as a component on the field) or for chunks (in
/// `ChunkLooks3d`). Nothing is drawn in 3D without one.
///
/// The default is built-in faceted stones. Each rock or chunk takes one of the meshes, scaled by its
/// radius. One that has a mesh of its own is left alone. Looks are not saved.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_rubble_core::Look3d;
/// const ICE: u32 = 1;
///
/// let look = Look3d::default().with_kind(ICE, Look3d::default().with_tint(Color::srgb(0.6, 0.8, 1.)));
/// ```
#[derive(Component, Clone, Debug, Default, PartialEq)]
pub struct Look3d {
    /// `None` for the built-in stones.
    pub(super) meshes: Option<Vec<Handle<Mesh>>>,
    pub(super) surface: Surface,
    kinds: HashMap<u32, Look3d>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) enum Surface {
    /// The victim's material, or else grey stone.
    #[default]
    Inherited,
    Stone(Color),
    Material(Handle<StandardMaterial>),
}

impl Look3d {
    /// Draws nothing, for a kind that the game draws itself.
    pub fn none() -> Self {
        Self::meshes([])
    }

    /// Draws each rock or chunk with one of `meshes`, which are made for a radius of 1.
    pub fn meshes(meshes: impl IntoIterator<Item = Handle<Mesh>>) -> Self {
        Self { meshes: Some(meshes.into_iter().collect()), ..default() }
    }

    /// Draws with `material`. Default: a chunk takes its victim's `StandardMaterial`, and anything else is
    /// grey stone.
    #[must_use]
    pub fn with_material(self, material: Handle<StandardMaterial>) -> Self {
        Self { surface: Surface::Material(material), ..self }
    }

    /// Draws with rough stone of this colour, in place of a material.
    #[must_use]
    pub fn with_tint(self, tint: impl Into<Color>) -> Self {
        Self { surface: Surface::Stone(tint.into()), ..self }
    }

    /// Gives the rocks or chunks of one kind a look of their own.
    #[must_use]
    pub fn with_kind(mut self, kind: u32, look: Self) -> Self {
        self.kinds.insert(kind, look);
        self
    }

    pub(super) fn of_kind(&self, kind: u32) -> &Self {
        self.kinds.get(&kind).unwrap_or(self)
    }
}
