//! Optional plugins that show what the simulation is doing. They only read it.

pub(crate) mod diagnostics;
#[cfg(feature = "gizmos")]
pub(crate) mod gizmos;
