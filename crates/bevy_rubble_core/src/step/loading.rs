//! What the plugins know of a save or a load, which may come from any observer's commands in the
//! middle of a step.

use std::collections::VecDeque;

use bevy::prelude::*;

/// A load triggers this once the saved game is in the world.
#[derive(Event)]
pub struct Loaded;

/// Spawns some rocks or chunks that the state has counted already.
pub type Birth = Box<dyn FnOnce(&mut World) + Send + Sync>;

/// Where the running step stands with saves and loads.
#[derive(Resource, Default)]
pub struct Loads {
    /// Whether a load has come since the step began. The rest of that step is left out.
    pub(crate) has_interrupted: bool,
    /// Whether art that a load has asked for is still on its way.
    pub await_art: bool,
    /// A save finishes these first, and a load drops them.
    pub(crate) births: VecDeque<Birth>,
}

/// The first system of a plugin's step.
pub fn open_step(mut loads: ResMut<Loads>) {
    loads.has_interrupted = false;
}

/// A run condition for the others.
pub fn step_goes_on(loads: Res<Loads>) -> bool {
    !loads.has_interrupted
}

/// Applies the commands of the game's observers. `None` if one has loaded another game, so that the
/// step must end.
#[must_use]
pub fn flush_step(world: &mut World) -> Option<()> {
    world.flush();
    (!world.resource::<Loads>().has_interrupted).then_some(())
}

/// Carries out `births`, after any that are under way.
pub fn give_birth(world: &mut World, births: impl IntoIterator<Item = Birth>) {
    world.resource_mut::<Loads>().births.extend(births);
    while let Some(birth) = world.resource_mut::<Loads>().births.pop_front() {
        birth(world);
    }
}
