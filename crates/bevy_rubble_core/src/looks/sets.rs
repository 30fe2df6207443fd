//! When looks run.

use bevy::{asset::AssetEventSystems, camera::visibility::VisibilitySystems, prelude::*};

use crate::step::schedule::Simulation;

/// Gives rocks and chunks their [`Piece`](crate::Piece)s and draws them: in `PostUpdate`, after
/// both simulations and before transforms propagate. It runs only in apps that have
/// `Assets<Image>`.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct LookSystems;

/// The chained parts of [`LookSystems`].
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub enum LookStep {
    /// Finds what the game has changed since the last frame.
    Notice,
    /// The rockfield's looks.
    Rocks,
    /// The blasts' looks.
    Chunks,
    /// Hands pieces to sprites and batches.
    Draw,
    /// What follows the sprites as they now are.
    Follow,
}

pub(crate) fn plugin(app: &mut App) {
    app.configure_sets(
        PostUpdate,
        (
            (LookStep::Notice, LookStep::Rocks, LookStep::Chunks, LookStep::Draw, LookStep::Follow)
                .chain()
                .in_set(LookSystems),
            LookSystems
                .run_if(resource_exists::<Assets<Image>>)
                .after(Simulation::Rocks)
                .after(Simulation::Blasts)
                // Later than any of these, a new piece would show a frame late.
                .before(TransformSystems::Propagate)
                .before(VisibilitySystems::VisibilityPropagate)
                .before(VisibilitySystems::CalculateBounds)
                .before(AssetEventSystems),
        ),
    );
}
