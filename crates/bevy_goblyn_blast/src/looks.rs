//! How chunks are drawn. Looks read the simulation and observe its events; it never calls them.

#[cfg(feature = "pbr")]
pub(crate) mod models;
mod pieces;
#[cfg(feature = "batch")]
pub(crate) mod remains;
pub(crate) mod settings;
mod shadows;

use bevy::prelude::*;
use bevy_rubble_core::internal::looks::{LookStep, unbatch_kept};

use crate::model::Chunk;

pub(crate) fn plugin(app: &mut App) {
    let pieces = (pieces::update_pieces, pieces::add_pieces, pieces::fade, unbatch_kept::<Chunk>);
    let shadows =
        (shadows::set_style, shadows::place_sprite_shadows, shadows::place_batched_shadows);
    let systems = (pieces.chain_ignore_deferred(), shadows.chain_ignore_deferred()).chain();
    app.init_resource::<settings::ChunkLooks>()
        .add_observer(pieces::inherit_from_victims)
        .add_systems(PostUpdate, systems.in_set(LookStep::Chunks));
    #[cfg(feature = "batch")]
    app.add_plugins(remains::plugin);
    #[cfg(feature = "pbr")]
    app.add_observer(models::inherit_materials).add_systems(
        PostUpdate,
        models::systems().after(shadows::place_batched_shadows).in_set(LookStep::Chunks),
    );
}
