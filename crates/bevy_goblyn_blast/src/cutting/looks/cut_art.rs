//! What a victim's pieces keep of its art.

use std::sync::OnceLock;

use bevy::{camera::visibility::RenderLayers, prelude::*};
use bevy_rubble_core::internal::{Drawing, new_piece};

use super::{cache::Job, cuts::Cut, parts::Part};

/// A victim's parts. All its pieces share it.
#[derive(Clone, Default, Reflect)]
#[reflect(Clone, Default, no_auto_register)]
#[type_path = "bevy_goblyn_blast"]
pub(crate) struct CutArt {
    pub(super) parts: Vec<Part>,
    /// Each part's cut. After a load there are none, and they are made again.
    #[reflect(ignore)]
    pub(super) cuts: Vec<Job<Cut>>,
    /// The numbers of the pieces that fly, in order, unless all do.
    #[reflect(ignore)]
    pub(super) launched: OnceLock<Vec<u32>>,
    /// Each part's pieces, once their art is in the world. A part whose art was lost in saving has
    /// none.
    #[reflect(ignore)]
    pub(super) drawings: OnceLock<Vec<Vec<Drawing>>>,
}

/// What a piece has from its part.
#[derive(Clone, Copy)]
pub(crate) struct PieceStyle<'a> {
    /// Whether it has art of its own, or will once that has loaded.
    pub is_drawn: bool,
    pub tint: LinearRgba,
    pub layers: Option<&'a RenderLayers>,
}

impl CutArt {
    #[cfg(feature = "saving")]
    pub fn check(&self) -> bevy_rubble_core::internal::Checked {
        self.parts.iter().try_for_each(Part::check)
    }

    /// The number of a piece's part, and its number within that.
    fn find(&self, index: u32) -> Option<(usize, usize)> {
        let part = self.parts.partition_point(|part| part.first <= index).checked_sub(1)?;
        Some((part, (index - self.parts[part].first) as usize))
    }

    pub fn piece(&self, index: u32) -> Option<PieceStyle<'_>> {
        let (part, within) = self.find(index)?;
        let is_drawn = self.drawings.get().is_none_or(|all| within < all[part].len());
        Some(PieceStyle {
            is_drawn,
            tint: self.parts[part].tint,
            layers: self.parts[part].layers.as_ref(),
        })
    }

    /// A piece's drawing, with a `tint` in place of its part's. `None` while its art is loading.
    pub fn drawing(&self, index: u32, tint: Option<LinearRgba>) -> Option<Drawing> {
        let (part, within) = self.find(index)?;
        let (piece, mesh) = self.drawings.get()?[part].get(within)?.clone();
        Some((new_piece(piece.detail.picture, piece.size, tint.unwrap_or(piece.tint)), mesh))
    }
}
