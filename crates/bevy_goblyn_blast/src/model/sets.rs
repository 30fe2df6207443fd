//! The order of a step's systems.

use bevy::prelude::*;

/// The whole simulation. Order against it, or gate it with a run condition. It runs after the
/// systems of `bevy_rockfield`.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_goblyn_blast::prelude::*;
/// # fn light_fuses() {}
/// // Blasts that `light_fuses` triggers fire in the same frame.
/// App::new().add_systems(PostUpdate, light_fuses.before(BlastSystems));
/// ```
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct BlastSystems;

/// The parts of [`BlastSystems`], in order.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BlastStepSystems {
    /// Flies, bounces and lands chunks.
    Move,
    /// Shrinks chunks near the end of their lifetime, and despawns those past it.
    Expire,
    /// Fires waiting blasts, shatters their victims, and launches chunks within the budget.
    Fire,
}

/// The parts of `Move` and of `Fire`, in order.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Stage {
    /// The clock and the trackers move on.
    Begin,
    /// The level is brought up to date.
    Survey,
    /// Each `Flight` moves on, and leaves a `Trace`.
    Fly,
    /// Emitters follow the traces, while `Transform`s are still as at the start of the step.
    Watch,
    /// `Transform`s follow the flights, and chunks land.
    Place,
    /// Cut pieces turn onto a face.
    Settle,
    /// Rocks meet the level.
    Land,
    Emit,
    Magnets,
    Fire,
}
