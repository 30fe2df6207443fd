//! The systems, one file for each stage: `begin`, `motion`, `expiry`, then `fire`, which calls on
//! `search`, `shatter`, `rethrow`, `budget` and `launch`.
//!
//! They move data between the model and the law. `requests` holds the observers of the game's events.

mod begin;
mod budget;
mod expiry;
mod fast_loop;
mod fire;
mod idle;
mod launch;
mod launcher;
mod motion;
mod order;
mod outcomes;
mod requests;
mod rethrow;
mod search;
mod shatter;
mod victims;

use bevy::{ecs::schedule::InternedScheduleLabel, prelude::*};
use bevy_rubble_core::internal::determinism::{Simulation, order_simulations};

use crate::model::{BlastState, ChunkIndex, Shattering};
#[cfg(feature = "sprites")]
pub(crate) use victims::Victim;
pub(crate) use {
    budget::make_room,
    idle::warn_of_idle_settings,
    launcher::Launcher,
    motion::{fly, place},
    outcomes::{Ordered, StepOutcome, apply_outcomes_now, reporter, take_off},
    search::Walls,
};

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

/// Where a terrain flies chunks. It sets `BlastState::has_terrain`, which switches the `motion` stage off.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct OtherMotion;

/// Where a capability sees chunks as they are at the start of a step, with the clock at its end.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct BeforeMotion;

/// Where a capability queues commands that run once chunks have moved and expired, before blasts fire.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum BeforeFiring {
    Magnets,
    Emitters,
}

pub(crate) fn plugin(app: &mut App, schedule: InternedScheduleLabel) {
    use BlastStepSystems::{Expire, Fire, Move};

    order_simulations(app, schedule);
    let expire = expiry::system(app.world_mut());
    app.init_resource::<ChunkIndex>()
        .init_resource::<Shattering>()
        .configure_sets(
            schedule,
            (
                BlastSystems.in_set(Simulation::Blasts),
                (Move, Expire, Fire).chain().in_set(BlastSystems),
                (BeforeMotion, OtherMotion).chain_ignore_deferred().in_set(Move),
                (BeforeFiring::Magnets, BeforeFiring::Emitters)
                    .chain_ignore_deferred()
                    .in_set(Fire),
            ),
        )
        .add_systems(
            schedule,
            (
                begin::begin_step.before_ignore_deferred(BeforeMotion).in_set(Move),
                fly.run_if(|state: Res<BlastState>| !state.has_terrain)
                    .after_ignore_deferred(OtherMotion)
                    .in_set(Move),
                expire.in_set(Expire),
                fire::fire_if_needed.after_ignore_deferred(BeforeFiring::Emitters).in_set(Fire),
            ),
        )
        .add_plugins(requests::plugin);
}
