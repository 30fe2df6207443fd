//! The emitters' part of a step.

mod arcs;
mod crowd;
pub(super) mod prepare;
pub(super) mod rocks;
pub(super) mod runs;
pub(super) mod watch;
pub(super) mod waves;
