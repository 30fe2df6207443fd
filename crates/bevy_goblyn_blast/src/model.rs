//! Settings, components, state and events: plain data, with builders and checks. No systems.
//!
//! Whatever is saved keeps its type path and its field names for good.

mod blast;
mod blastable;
mod burst;
mod checks;
mod components;
mod events;
mod grid;
mod index;
mod pieces;
mod requests;
mod settings;
mod shattering;
mod state;
mod traits;
mod victims;

pub use {
    blast::Blast,
    blastable::Blastable,
    components::{Chunk, Flight, Resting},
    events::{BlastHit, ChunkExpired, ChunkLanded, Shattered},
    grid::{ChunkGrid, CutFrom},
    pieces::ChunkShape,
    requests::{ClearChunks, PushChunk, Shatter, ThrowChunks},
    settings::BlastSettings,
    state::BlastState,
    traits::ChunkTraits,
    victims::{VictimFloor, VictimVelocity},
};
pub(crate) use {
    burst::{AppearanceReader, Burst, PackedBurst},
    components::ChunkArt,
    events::Retiring,
    index::ChunkIndex,
    pieces::{ArtCutter, CutPiece},
    shattering::Shattering,
};
