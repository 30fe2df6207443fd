//! Saves and loads games. A save has `capture` choose what to `write`. A load will `read` and
//! `check` the text, find its entities by `matching` and `placing`, and `restore` them.
//!
//! The text is RON, laid out as Bevy's world serialization has it, with more fields. Formats 1 and
//! 2 are Bevy's own.
//!
//! | field | holds |
//! |---|---|
//! | `version` | the format's. `upgrade` reads those before the latest |
//! | `token` | a random number of the world that was saved |
//! | `covers` | the types that were saved wherever they were found, beside art |
//! | `absent` | the resources among them that were not there |
//! | `optional`, `unsaved` | the types that a load may skip, and those that could not be written |
//! | `faults` | what was wrong with the game's values already |
//! | `shared` | looks, and assets that were made in code: once each, and named by their place in the list |
//! | an entity's `link` | its types, if it is not saved but only named, or is an ancestor of one that is |
//! | an entity's `node`, `gone` | its root and its path in a scene; and a root's nodes that were despawned |

mod art;
mod capture;
mod check;
mod engine;
pub(crate) mod error;
mod handles;
#[cfg(feature = "sprites")]
mod made;
mod matching;
mod memory;
mod pieces;
mod placing;
mod put;
mod read;
mod reader;
mod restore;
mod scenes;
mod selection;
mod text;
mod upgrade;
mod waiting;
mod write;

use core::any::TypeId;

use bevy::{
    app::SceneSpawnerSystems,
    ecs::world::DeferredWorld,
    prelude::*,
    reflect::{GetTypeRegistration, TypeRegistry},
    world_serialization::WorldInstanceReady,
};

use crate::{
    model::state::StateRole,
    step::{
        loading::{Loaded, Loads, give_birth},
        registration::Listed,
        schedule::Simulation,
    },
};
use error::SaveError;
use selection::Selection;

pub(crate) fn plugin(app: &mut App) {
    let note_nodes =
        |ready: On<WorldInstanceReady>, world: DeferredWorld| _ = scenes::note_nodes(ready, world);
    let watch_scenes = waiting::watch_scenes
        .before(Simulation::Rocks)
        .before(Simulation::Blasts)
        .before(TransformSystems::Propagate);
    app.init_resource::<memory::SaveMemory>()
        .init_resource::<scenes::Arrived>()
        .init_resource::<waiting::Awaited>()
        .add_observer(note_nodes)
        .add_systems(SpawnScene, waiting::make_way.before(SceneSpawnerSystems::WorldInstanceSpawn))
        .add_systems(PostUpdate, watch_scenes)
        .add_systems(Last, waiting::watch_files);
    #[cfg(feature = "sprites")]
    made::plugin(app);
}

/// Saves a game as text, and loads it again.
///
/// It takes each field, rock, victim and chunk, with its descendants. Of those it saves the
/// plugins' components, their art, lights, cameras and bodies, and the game's components that have
/// `#[reflect(Component)]`.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_rubble_core::RubbleSave;
/// #[derive(Resource, Reflect)]
/// struct Score(u32);
///
/// fn save_and_load(world: &mut World) -> Result {
///     let saver = RubbleSave::default().with_resource::<Score>();
///     let text = saver.save(world)?;
///     Ok(saver.load(world, &text)?)
/// }
/// ```
#[derive(Clone, Debug, Default)]
pub struct RubbleSave(Selection);

impl RubbleSave {
    /// Saves the game's component `C` though it lacks `#[reflect(Component)]`. A save or a load
    /// fails if it cannot.
    #[must_use]
    pub fn with_component<C>(self) -> Self
    where
        C: Component + FromReflect + TypePath + GetTypeRegistration,
    {
        self.with::<C>(StateRole::Simulation, false)
    }

    /// Leaves out a component `C`. A load leaves it as it is, and no warning names it.
    #[must_use]
    pub fn without_component<C: Component>(mut self) -> Self {
        self.0.left_out.push(TypeId::of::<C>());
        self
    }

    /// Saves every entity that has a `Marker`, with its descendants and the marker. A load despawns
    /// any other that has one.
    #[must_use]
    pub fn with_entities<Marker>(self) -> Self
    where
        Marker: Component + FromReflect + TypePath + GetTypeRegistration,
    {
        self.with::<Marker>(StateRole::Marker, false)
    }

    /// Saves the game's resource `R` too.
    #[must_use]
    pub fn with_resource<R>(self) -> Self
    where
        R: Resource + FromReflect + TypePath + GetTypeRegistration,
    {
        self.with::<R>(StateRole::Simulation, true)
    }

    /// With `false`, leaves tiles and hills out, for a game whose levels build them. Default:
    /// `true`.
    #[must_use]
    pub fn with_terrain(mut self, terrain: bool) -> Self {
        self.0.skips_terrain = !terrain;
        self
    }

    /// The game as text. It applies the world's waiting commands, and changes nothing else.
    pub fn save(&self, world: &mut World) -> Result<String, SaveError> {
        world.get_resource::<Loads>().ok_or(SaveError::NoPlugin)?;
        world.flush();
        give_birth(world, []);
        capture::capture(world, &self.0)
    }

    /// Replaces the game with a saved one. What is still there is loaded in place. Text that is
    /// refused changes nothing.
    pub fn load(&self, world: &mut World, text: &str) -> Result<(), SaveError> {
        world.flush();
        let types = self.0.types(world)?;
        let saved = read::read(world, text)?;
        check::check_whole(&saved, &types)?;
        restore::restore(world, &self.0, &types, saved);
        world.trigger(Loaded);
        world.flush();
        Ok(())
    }

    fn with<T>(mut self, role: StateRole, is_resource: bool) -> Self
    where
        T: Component + FromReflect + TypePath + GetTypeRegistration,
    {
        // So that the game need not write `#[reflect(Component)]`.
        let register = |registry: &mut TypeRegistry| {
            registry.register::<T>();
            if registry.get_type_data::<ReflectComponent>(TypeId::of::<T>()).is_none() {
                registry.register_type_data::<T, ReflectComponent>();
            }
        };
        self.0.own.push(Listed { id: TypeId::of::<T>(), role, is_resource, register });
        self
    }
}
