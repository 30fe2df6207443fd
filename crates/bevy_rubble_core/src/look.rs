//! What rocks and chunks are drawn with.

use bevy::{asset::AssetEventSystems, camera::visibility::VisibilitySystems, prelude::*};

use crate::{order::Simulation, piece::update_sprites};

/// The art for a field's rocks (as a component on the field) or for chunks (in `ChunkLooks`).
///
/// The default is the built-in stones. Each rock or chunk takes one image or atlas cell, scaled
/// so that its longer side is the diameter. One that already has a `Sprite`, `Mesh2d` or `Mesh3d`
/// is left alone, as is everything in 3D. Looks are not saved.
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
    /// Draws nothing, for games that dress the entities themselves.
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
    pub fn with_tint(mut self, tint: impl Into<Color>) -> Self {
        self.tint = tint.into();
        self
    }

    /// With `false`, keeps one `Sprite` an entity even under `BatchPlugin`, so that the pieces
    /// interleave with the game's sprites. Default: `true`.
    pub fn with_batching(mut self, batching: bool) -> Self {
        self.unbatched = !batching;
        self
    }
}

/// Whether `look` is [`Look::none`].
pub fn is_off(look: &Look) -> bool {
    matches!(&look.art, Art::Images(images) if images.is_empty())
}

/// Dresses and draws rocks and chunks: in `PostUpdate`, after both simulations and before
/// transforms propagate. It runs only in apps that have `Assets<Image>`.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct LookSystems;

/// The chained parts of [`LookSystems`].
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub enum LookStep {
    /// The rockfield's looks.
    Rocks,
    /// The blasts' looks.
    Chunks,
    /// Hands pieces to sprites and batches.
    Draw,
}

pub(crate) fn plugin(app: &mut App) {
    app.configure_sets(
        PostUpdate,
        (
            (LookStep::Rocks, LookStep::Chunks, LookStep::Draw).chain().in_set(LookSystems),
            LookSystems
                .run_if(resource_exists::<Assets<Image>>)
                .after(Simulation::Rocks)
                .after(Simulation::Blasts)
                // Later than any of these, a new piece would show a frame late.
                .before(TransformSystems::Propagate)
                .before(VisibilitySystems::VisibilityPropagate)
                .before(VisibilitySystems::CalculateBounds)
                .before(AssetEventSystems),
        ),
    )
    .add_systems(PostUpdate, update_sprites.in_set(LookStep::Draw));
}
