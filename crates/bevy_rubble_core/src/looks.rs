//! Drawing. In 2D a `Look` gives each entity a `Piece`, which is shown as a sprite or in a batch. 3D is
//! in `meshes`.
//!
//! Nothing here knows what a rock or a chunk is, and nothing here changes the simulation.

pub(crate) mod art;
#[cfg(feature = "batch")]
pub(crate) mod batch;
mod built_in_art;
pub(crate) mod cut;
pub(crate) mod look;
#[cfg(feature = "pbr")]
pub(crate) mod meshes;
pub(crate) mod piece;
#[cfg(feature = "presets")]
pub(crate) mod preset;
pub(crate) mod sets;
pub(crate) mod shadow;
mod shards;
pub(crate) mod sprites;
mod stones;
pub(crate) mod visibility;
pub(crate) mod writer;

use bevy::prelude::*;

use sets::LookStep;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<art::ArtWatch>()
        .init_resource::<shadow::ShadowStyle>()
        .init_resource::<shards::ShardCache>()
        .add_plugins(sets::plugin)
        .add_systems(
            PostUpdate,
            (
                (art::watch_art, sprites::adopt_colors, shards::forget_changed_art)
                    .in_set(LookStep::Notice),
                (sprites::update_sprites, writer::let_children_inherit).in_set(LookStep::Draw),
            ),
        );
    #[cfg(feature = "pbr")]
    app.add_plugins(meshes::plugin);
}
