//! Settings, components, state and events: plain data, with builders and checks. No systems.
//!
//! Whatever is saved keeps its type path and its field names for good.

mod blast;
mod blastable;
mod burst;
mod components;
mod events;
mod grid;
mod index;
mod requests;
mod settings;
mod shattering;
mod state;

pub use {
    blast::Blast,
    blastable::{Blastable, VictimFloor, VictimVelocity},
    components::{Chunk, Flight, Resting},
    events::{BlastHit, ChunkLanded, Shattered},
    grid::{ChunkGrid, CutFrom},
    requests::{ClearChunks, Shatter, ThrowChunks},
    settings::BlastSettings,
    state::BlastState,
};
pub(crate) use {
    burst::{Burst, PackedBurst},
    events::{Launched, Retiring},
    index::ChunkIndex,
    shattering::Shattering,
};
