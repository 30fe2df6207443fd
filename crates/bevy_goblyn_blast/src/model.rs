//! Settings, components, state and events: plain data, with builders and checks. No systems.

mod blast;
mod blastable;
mod burst;
mod checks;
mod components;
mod emitting;
mod events;
mod grid;
mod held;
mod pieces;
mod progress;
mod remainder;
mod requests;
mod sets;
mod settings;
mod shattering;
mod state;
mod trace;
mod tracker;
mod traits;
mod victims;

#[cfg(feature = "sprites")]
pub(crate) use burst::ReadArt;
pub use {
    blast::Blast,
    blastable::{Blastable, ChunkEmitter, EmitWhen},
    components::{Chunk, Flight, Resting},
    events::{BlastHit, Chipped, ChunkExpired, ChunkLanded, Shattered},
    grid::{ChunkGrid, CutFrom},
    pieces::{ChunkShape, CutPattern, HeldBy},
    remainder::Remainder,
    requests::{Chip, ClearChunks, PushChunk, Shatter, Slice, ThrowChunks},
    sets::{BlastStepSystems, BlastSystems},
    settings::BlastSettings,
    state::BlastState,
    traits::ChunkTraits,
    victims::{VictimFloor, VictimVelocity},
};
pub(crate) use {
    burst::{ArtReader, Burst},
    components::ChunkArt,
    emitting::{EmitterList, Emitting},
    events::{Expiring, Retiring},
    held::RequestKind,
    pieces::CutPiece,
    progress::{Progress, Status},
    remainder::{PinnedPart, StandingPiece},
    sets::Stage,
    shattering::{Hit, Shattering, Strike},
    trace::{Trace, Traces},
    tracker::{Clocks, Tracker},
    victims::{Stricken, WasVictim},
};
