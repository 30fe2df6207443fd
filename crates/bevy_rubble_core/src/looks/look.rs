//! What rocks and chunks are drawn with.

use bevy::prelude::*;

/// The art for a field's rocks (as a component on the field) or for chunks (in `ChunkLooks`).
///
/// The default is the built-in stones. Each rock or chunk takes one image or atlas cell, scaled
/// so that its longer side is the diameter. One that already has a sprite or mesh
/// is left alone, as is everything in 3D. Looks are not saved.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_rubble_core::Look;
/// fn icy(assets: &AssetServer) -> Look {
///     Look::images([assets.load("rock_a.png"), assets.load("rock_b.png")])
///         .with_tint(Color::srgb(0.7, 0.9, 1.))
/// }
/// ```
#[derive(Component, Clone, Debug, Default)]
pub struct Look {
    pub(crate) art: Art,
    pub(crate) tint: Color,
    pub(crate) unbatched: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) enum Art {
    #[default]
    BuiltIn,
    Images(Vec<Handle<Image>>),
    Atlas(Handle<Image>, Handle<TextureAtlasLayout>),
}

impl Look {
    /// Draws nothing, for games that draw the entities themselves.
    pub fn none() -> Self {
        Self::images([])
    }

    /// Draws each rock or chunk with one of `images`.
    pub fn images(images: impl IntoIterator<Item = Handle<Image>>) -> Self {
        Self { art: Art::Images(images.into_iter().collect()), ..default() }
    }

    /// Draws each rock or chunk with one cell of an atlas.
    pub fn atlas(image: Handle<Image>, layout: Handle<TextureAtlasLayout>) -> Self {
        Self { art: Art::Atlas(image, layout), ..default() }
    }

    /// Multiplies the art by a colour. Default: white.
    #[must_use]
    pub fn with_tint(mut self, tint: impl Into<Color>) -> Self {
        self.tint = tint.into();
        self
    }

    /// With `false`, keeps one `Sprite` an entity even under `BatchPlugin`, for games that
    /// work with those sprites. Default: `true`.
    #[must_use]
    pub fn with_batching(mut self, batching: bool) -> Self {
        self.unbatched = !batching;
        self
    }
}

/// Whether `look` is [`Look::none`].
pub fn is_off(look: &Look) -> bool {
    matches!(&look.art, Art::Images(images) if images.is_empty())
}
