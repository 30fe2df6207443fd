//! The order of a step's systems.

use bevy::prelude::*;

/// The whole simulation. Order against it, or gate it with a run condition. It runs before the
/// systems of `bevy_goblyn_blast`.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_rockfield::prelude::*;
/// # fn follow_player() {}
/// // A camera that moves in `PostUpdate` must do so first.
/// App::new().add_systems(PostUpdate, follow_player.before(RockfieldSystems));
/// ```
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct RockfieldSystems;

/// The parts of [`RockfieldSystems`], in order.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RockfieldStepSystems {
    /// Notes what the game has done to persistent rocks, checks each field's settings and finds its
    /// views.
    View,
    /// Moves and spins rocks, and despawns those that have left or shrunk away.
    Move,
    /// Spawns the rocks that enter.
    Inflow,
}

/// Where capabilities join a step, in order.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Stage {
    BeforeViews,
    AfterViews,
    Thin,
    AfterMotion,
}
