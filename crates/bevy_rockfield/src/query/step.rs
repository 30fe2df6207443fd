//! `search` answers a game's questions, and `split` its requests.

pub(super) mod search;
pub(super) mod split;
