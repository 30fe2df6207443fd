//! An emitter's settings, and how far it has come.

pub(super) mod progress;
pub(super) mod settings;
pub(super) mod state;
