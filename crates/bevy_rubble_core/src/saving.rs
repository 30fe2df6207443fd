//! Saves and loads games: `capture` chooses what to `write`, and `restore` puts what was `read` in the world.
//!
//! The text is RON, laid out as Bevy's world serialization has it, after four more fields:
//!
//! | field | holds |
//! |---|---|
//! | `version` | the format's. Versions 1 and 2 are Bevy's own, and have none of these fields. `upgrade` reads those before the latest |
//! | `covers` | the types that were saved wherever they were found |
//! | `links` | the entities that are named but not saved, with their `Name`s |
//! | `shared` | looks, and assets that were made in code: once each, and named by their place in the list |

mod art;
mod capture;
pub(crate) mod error;
mod read;
mod restore;
mod selection;
mod upgrade;
mod write;

use core::any::TypeId;

use bevy::{
    prelude::*,
    reflect::{GetTypeRegistration, TypeRegistry},
};

use crate::{model::state::StateRole, step::registration::Listed};
use error::SaveError;
use selection::Selection;

/// Saves a game's rocks, victims and chunks as text, with their looks, and loads them again.
///
/// It takes each hierarchy that has a field, rock, victim or chunk. Of those entities it saves the plugins'
/// components, their art and their `Name`s.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_rubble_core::RubbleSave;
/// #[derive(Component, Reflect)]
/// struct Ore(u32);
///
/// fn save_and_load(world: &mut World) -> Result {
///     let saver = RubbleSave::default().with_component::<Ore>();
///     let text = saver.save(world)?;
///     Ok(saver.load(world, &text)?)
/// }
/// ```
#[derive(Clone, Debug, Default)]
pub struct RubbleSave(Selection);

impl RubbleSave {
    /// Saves the game's component `C` too, on the entities that are saved.
    #[must_use]
    pub fn with_component<C>(self) -> Self
    where
        C: Component + FromReflect + TypePath + GetTypeRegistration,
    {
        self.with::<C>(StateRole::Simulation, false)
    }

    /// Saves, and replaces on loading, every hierarchy that has a `Marker`. The marker is saved with them.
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

    /// With `false`, leaves tiles and hills out, for a game whose levels build them. Default: `true`.
    #[must_use]
    pub fn with_terrain(mut self, terrain: bool) -> Self {
        self.0.skips_terrain = !terrain;
        self
    }

    /// The game as text. It changes nothing in the world.
    pub fn save(&self, world: &mut World) -> Result<String, SaveError> {
        let types = self.0.types(world)?;
        capture::capture(world, &types)
    }

    /// Replaces the game with a saved one. Text that cannot be read changes nothing.
    pub fn load(&self, world: &mut World, text: &str) -> Result<(), SaveError> {
        let types = self.0.types(world)?;
        let saved = read::read(world, text)?;
        restore::restore(world, &types, saved);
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
