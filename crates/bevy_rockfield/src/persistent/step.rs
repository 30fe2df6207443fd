//! `tracking` notes what the game has changed, `clock` moves the layers, and `slots` finds the
//! rocks that enter.

pub(crate) mod clock;
pub(crate) mod slots;
pub(crate) mod tracking;
