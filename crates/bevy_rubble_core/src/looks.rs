//! Drawing in 2D. A `Look` gives each entity a `Piece`, which is shown as a sprite or in a batch.
//!
//! Nothing here knows what a rock or a chunk is, and nothing here changes the simulation.

#[cfg(feature = "batch")]
pub(crate) mod batch;
mod built_in_art;
#[cfg(feature = "batch")]
pub(crate) mod canvas;
pub(crate) mod cut;
pub(crate) mod look;
pub(crate) mod piece;
pub(crate) mod sets;
pub(crate) mod writer;

use bevy::prelude::*;

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins(sets::plugin)
        .add_systems(PostUpdate, piece::update_sprites.in_set(sets::LookStep::Draw));
}
