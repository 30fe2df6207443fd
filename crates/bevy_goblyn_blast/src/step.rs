//! The systems, one file for each stage: `begin`, `motion` or `terrain`, `expiry`, then `fire`, which calls on
//! `search`, `shatter`, `rethrow`, `budget` and `launch`.
//!
//! They move data between the model and the law. `requests` holds the observers of the game's events.

mod begin;
mod budget;
mod expiry;
mod fast_loop;
mod fire;
mod launch;
mod launcher;
mod motion;
mod outcomes;
mod requests;
mod rethrow;
mod search;
mod shatter;
mod terrain;
mod terrain_source;

use bevy::{ecs::schedule::InternedScheduleLabel, prelude::*};
use bevy_rubble_core::internal::determinism::{Simulation, order_simulations};

use crate::model::{BlastState, ChunkIndex, Shattering};
pub use terrain_source::TerrainPlugin;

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

pub(crate) fn add_systems(app: &mut App, schedule: InternedScheduleLabel) {
    use BlastStepSystems::{Expire, Fire, Move};

    order_simulations(app, schedule);
    let expire = expiry::system(app.world_mut());
    app.init_resource::<ChunkIndex>()
        .init_resource::<Shattering>()
        .init_resource::<terrain_source::Usable>()
        .configure_sets(
            schedule,
            (
                BlastSystems.in_set(Simulation::Blasts),
                (Move, Expire, Fire).chain().in_set(BlastSystems),
            ),
        )
        .add_systems(
            schedule,
            (
                (
                    begin::begin_step,
                    terrain_source::fly_in_terrain,
                    motion::fly.run_if(|state: Res<BlastState>| !state.has_terrain),
                )
                    .chain_ignore_deferred()
                    .in_set(Move),
                expire.in_set(Expire),
                fire::fire_if_needed.in_set(Fire),
            ),
        )
        .add_plugins(requests::plugin);
}
