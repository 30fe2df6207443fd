//! The order of the plugins' systems.

use bevy::{
    app::AnimationSystems,
    ecs::schedule::{InternedScheduleLabel, ScheduleLabel},
    prelude::*,
};

/// Orders the two plugins without either knowing the other. Blasts hit rocks where they now are.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub enum Simulation {
    /// Holds the rockfield's systems.
    Rocks,
    /// Holds the blasts' systems.
    Blasts,
}

/// Places both simulations in `schedule`.
pub fn order_simulations(app: &mut App, schedule: InternedScheduleLabel) {
    let both = (Simulation::Rocks, Simulation::Blasts).chain();
    if schedule == PostUpdate.intern() {
        let both = both.after(AnimationSystems).before(TransformSystems::Propagate);
        app.configure_sets(schedule, both);
    } else {
        app.configure_sets(schedule, both);
    }
}
