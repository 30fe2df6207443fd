//! `tracking` notes what the game has changed, `clock` moves the layers, and `slots` finds the rocks that enter.

pub(super) mod clock;
pub(super) mod slots;
pub(super) mod tracking;
