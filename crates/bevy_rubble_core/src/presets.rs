//! Settings in RON files: the format, and the assets that hot-reload it.

pub(crate) mod asset;
pub(crate) mod file;
mod forms;
