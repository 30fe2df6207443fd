//! How chunks are drawn. Looks read the simulation and observe its events; it never calls them.

#[cfg(feature = "batch")]
mod batch;
mod pieces;
#[cfg(feature = "batch")]
pub(crate) mod remains;
pub(crate) mod settings;
mod shadows;

use bevy::prelude::*;
use bevy_rubble_core::internal::looks::{LookStep, unbatch_kept};

use crate::model::Chunk;
use settings::ChunkLooks;

pub(crate) fn plugin(app: &mut App) {
    let systems = (
        pieces::remove_outdated_pieces.run_if(resource_changed::<ChunkLooks>),
        pieces::add_pieces,
        pieces::fade,
        unbatch_kept::<Chunk>,
        shadows::place_shadows,
        #[cfg(feature = "batch")]
        batch::gather.run_if(resource_exists::<bevy_rubble_core::internal::batches::Batches>),
    );
    app.init_resource::<ChunkLooks>()
        .add_observer(pieces::cut_pictures)
        .add_systems(PostUpdate, systems.chain().in_set(LookStep::Chunks));
    #[cfg(feature = "batch")]
    app.add_plugins(remains::plugin);
}
