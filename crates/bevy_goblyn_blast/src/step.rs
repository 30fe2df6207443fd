//! The systems, one file for each stage: `begin`, `tracking`, `motion`, `expiry`, then `fire`,
//! which calls on `search`, `shatter`, `rethrow` and `launch`.
//!
//! They move data between the model and the law. `requests` holds the observers of the game's
//! events.

mod begin;
mod budget;
#[cfg(feature = "sprites")]
mod camera;
mod chip;
mod expiry;
mod fire;
mod idle;
pub(crate) mod launch;
pub(crate) mod launcher;
pub(crate) mod motion;
pub(crate) mod mover;
pub(crate) mod outcomes;
mod particles;
mod requests;
mod rethrow;
mod search;
mod shatter;
mod slice;
mod spawning;
mod tracking;
pub(crate) mod victims;

use bevy::{ecs::schedule::InternedScheduleLabel, prelude::*};
use bevy_rubble_core::internal::{Simulation, open_step, order_simulations, step_goes_on};

use crate::model::{BlastStepSystems, BlastSystems, Shattering, Stage, Stricken, Traces};

pub(crate) fn plugin(app: &mut App, schedule: InternedScheduleLabel) {
    use Stage::*;

    order_simulations(app, schedule);
    let steps = (BlastStepSystems::Move, BlastStepSystems::Expire, BlastStepSystems::Fire);
    let sets = (
        BlastSystems.in_set(Simulation::Blasts),
        steps.chain().in_set(BlastSystems),
        (Begin, Survey, Fly, Watch, Place, Settle, Land)
            .chain()
            .distributive_run_if(step_goes_on)
            .in_set(BlastStepSystems::Move),
        (Emit, Magnets, Fire)
            .chain()
            .distributive_run_if(step_goes_on)
            .in_set(BlastStepSystems::Fire),
    );
    let systems = (
        (open_step, fire::resume_if_needed)
            .chain_ignore_deferred()
            .before(BlastStepSystems::Move)
            .in_set(BlastSystems),
        (begin::begin_step, tracking::track).chain_ignore_deferred().in_set(Begin),
        motion::place.in_set(Place),
        expiry::system(app.world_mut()).run_if(step_goes_on).in_set(BlastStepSystems::Expire),
        fire::fire_if_needed.in_set(Fire),
    );
    app.init_resource::<Shattering>()
        .init_resource::<Stricken>()
        .init_resource::<Traces>()
        .configure_sets(schedule, sets)
        .add_systems(schedule, systems)
        .add_plugins((requests::plugin, tracking::plugin));
    #[cfg(feature = "sprites")]
    app.add_plugins(camera::plugin).add_systems(
        schedule,
        camera::suit_main_camera
            .run_if(resource_exists::<camera::AwaitsCamera>)
            .in_set(Begin)
            .before_ignore_deferred(begin::begin_step),
    );
}
