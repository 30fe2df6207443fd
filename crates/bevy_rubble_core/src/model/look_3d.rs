//! What rocks and chunks are drawn with in 3D.

use bevy::{platform::collections::HashMap, prelude::*};

use super::{
    look::{Art, Look, Source, Surface},
    rocks::Prefer3dCamera,
};

/// The meshes and material for a 3D field's rocks (as a component on the field) or for chunks (in
/// `ChunkLooks3d`).
///
/// The default is built-in faceted stones. Each rock or chunk takes one of the meshes, scaled by
/// its radius. One that has a mesh of its own is left alone.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_rubble_core::Look3d;
/// const ICE: u32 = 1;
///
/// let look = Look3d::default().with_kind(ICE, Look3d::default().with_tint(Color::srgb(0.6, 0.8, 1.)));
/// ```
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component, Clone, Default, PartialEq, no_auto_register)]
#[require(Prefer3dCamera)]
#[type_path = "rubble"]
pub struct Look3d {
    look: Look,
    kinds: HashMap<u32, Look>,
}

// For `bsn!`, as for `Look`.
impl Unpin for Look3d {}

impl Default for Look3d {
    fn default() -> Self {
        Self { look: Look { art: Art::Stones3d, ..default() }, kinds: default() }
    }
}

impl Look3d {
    /// Draws nothing, for a kind that the game draws itself.
    pub fn none() -> Self {
        Self { look: Look::none(), ..default() }
    }

    /// Draws each rock or chunk with one of `meshes`, which are made for a radius of 1.
    pub fn meshes(meshes: impl IntoIterator<Item = Handle<Mesh>>) -> Self {
        let art = Art::Meshes(meshes.into_iter().map(Source::Handle).collect());
        Self { look: Look { art, ..default() }, ..default() }
    }

    /// Draws with `material`. Default: a chunk takes its victim's `StandardMaterial`, and anything
    /// else is grey stone.
    #[must_use]
    pub fn with_material(mut self, material: Handle<StandardMaterial>) -> Self {
        self.look.surface = Surface::Material(material);
        self.look.tint = Color::WHITE;
        self
    }

    /// Draws with rough stone of this colour, in place of a material.
    #[must_use]
    pub fn with_tint(mut self, tint: impl Into<Color>) -> Self {
        self.look.surface = Surface::Stone;
        self.look.tint = tint.into();
        self
    }

    /// Gives the rocks or chunks of one kind a look of their own.
    #[must_use]
    pub fn with_kind(mut self, kind: u32, look: Self) -> Self {
        self.kinds.insert(kind, look.look);
        self
    }
}

/// The look that `looks` names for `kind`, if any, and its default one.
pub fn looks_of_kind(looks: &Look3d, kind: u32) -> (Option<&Look>, &Look) {
    (looks.kinds.get(&kind), &looks.look)
}
