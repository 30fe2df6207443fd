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
mod heights;
mod index;
mod requests;
mod settings;
mod shattering;
mod state;
mod tiles;
mod traits;
mod victims;

pub use {
    blast::Blast,
    blastable::Blastable,
    components::{Chunk, Flight, Resting, TerrainPath},
    events::{BlastHit, ChunkExpired, ChunkLanded, Shattered},
    grid::{ChunkGrid, CutFrom},
    heights::HeightTerrain,
    requests::{ClearChunks, Shatter, ThrowChunks},
    settings::BlastSettings,
    state::BlastState,
    tiles::TileTerrain,
    traits::ChunkTraits,
    victims::{BlastableRocks, ShatteredRock, VictimFloor, VictimVelocity},
};
pub(crate) use {
    burst::{Burst, PackedBurst},
    events::{Launched, Retiring},
    index::ChunkIndex,
    shattering::Shattering,
    victims::Victim,
};
