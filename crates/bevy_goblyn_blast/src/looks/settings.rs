//! The looks of chunks, by kind.

use std::sync::LazyLock;

use bevy::{camera::visibility::RenderLayers, platform::collections::HashMap, prelude::*};
use bevy_rubble_core::Look;

/// How chunks are drawn. The default is the built-in stones, with shadows if they are seen from
/// above.
///
/// A [`Blastable`](crate::Blastable) with a look of its own uses that. A chunk that is cut from a
/// sprite keeps that picture, unless its look is [`Look::none`].
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_goblyn_blast::prelude::*;
/// const COIN: u32 = 1;
///
/// fn load_art(mut looks: ResMut<ChunkLooks>, assets: Res<AssetServer>) {
///     looks.set_kind(COIN, Look::images([assets.load("coin.png")]));
///     looks.shadow = 0.5;
/// }
/// ```
#[derive(Resource, Clone, Debug, Reflect)]
#[reflect(Resource, Clone, Default, no_auto_register)]
#[type_path = "bevy_goblyn_blast"]
#[non_exhaustive]
pub struct ChunkLooks {
    look: Look,
    kinds: HashMap<u32, Look>,
    /// How dark flying chunks' shadows are in a top-down view, from 0 (none) to 1. Default: 0.3.
    pub shadow: f32,
    /// The cameras that see chunks, shadows and remains. Default: layer 0, which leaves each chunk
    /// on its victim's layers, unless [`with_render_layers`](Self::with_render_layers) asked for
    /// it.
    pub render_layers: RenderLayers,
    layers_were_named: bool,
}

impl Default for ChunkLooks {
    fn default() -> Self {
        Self::new(default())
    }
}

impl ChunkLooks {
    /// Gives every chunk `look`.
    pub fn new(look: Look) -> Self {
        Self {
            look,
            kinds: default(),
            shadow: 0.3,
            render_layers: default(),
            layers_were_named: false,
        }
    }

    /// Gives the chunks of one [`kind`](crate::Blastable::kind) a look of their own.
    #[must_use]
    pub fn with_kind(mut self, kind: u32, look: Look) -> Self {
        self.set_kind(kind, look);
        self
    }

    /// Sets [`shadow`](Self::shadow).
    #[must_use]
    pub fn with_shadow(self, shadow: f32) -> Self {
        Self { shadow, ..self }
    }

    /// Sets [`render_layers`](Self::render_layers).
    #[must_use]
    pub fn with_render_layers(self, render_layers: RenderLayers) -> Self {
        Self { render_layers, layers_were_named: true, ..self }
    }

    /// The look that chunks of `kind` get: their own, or else the shared one.
    pub fn look(&self, kind: u32) -> &Look {
        self.kinds.get(&kind).unwrap_or(&self.look)
    }

    /// Changes the look that is shared by every kind without one of its own.
    pub fn set_look(&mut self, look: Look) {
        self.look = look;
    }

    /// Gives one [`kind`](crate::Blastable::kind) a look of its own.
    pub fn set_kind(&mut self, kind: u32, look: Look) {
        self.kinds.insert(kind, look);
    }

    /// Returns one kind to the shared look.
    pub fn remove_kind(&mut self, kind: u32) {
        self.kinds.remove(&kind);
    }

    /// The layers that the game has named for all chunks, if it has.
    pub(super) fn named_layers(&self) -> Option<&RenderLayers> {
        Some(&self.render_layers).filter(|&layers| self.layers_were_named || *layers != default())
    }

    pub(super) fn shared(&self) -> &Look {
        &self.look
    }

    /// The look that styles a cut piece. In 3D the shared one does not, since it may be for sparks
    /// or switched off.
    pub(crate) fn for_pieces<'a>(
        &'a self,
        own: Option<&'a Look>,
        kind: u32,
        is_flat: bool,
    ) -> &'a Look {
        static PLAIN: LazyLock<Look> = LazyLock::new(default);
        own.or(self.named(kind)).unwrap_or(if is_flat { &self.look } else { &PLAIN })
    }

    pub(super) fn named(&self, kind: u32) -> Option<&Look> {
        self.kinds.get(&kind)
    }

    pub(super) fn all(&self) -> impl Iterator<Item = &Look> {
        self.kinds.values().chain([&self.look])
    }
}

/// Insert it, and chunks in 3D that have no more particular look are drawn with this one. With or
/// without it, they are by default built-in stones, of their victim's material if it has one. Their
/// render layers are as [`ChunkLooks`] has them.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_goblyn_blast::prelude::*;
/// const GOLD: u32 = 1;
///
/// let gold = Look3d::default().with_tint(Color::srgb(1., 0.8, 0.2));
/// App::new().insert_resource(ChunkLooks3d(Look3d::default().with_kind(GOLD, gold)));
/// ```
#[cfg(feature = "pbr")]
#[derive(Resource, Clone, Debug, Default, Reflect)]
#[reflect(Resource, Clone, Default, no_auto_register)]
#[type_path = "bevy_goblyn_blast"]
pub struct ChunkLooks3d(pub bevy_rubble_core::Look3d);
