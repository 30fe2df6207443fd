//! Reading presets by path.

use bevy::{ecs::system::SystemParam, prelude::*};

/// The presets of one kind, as their files now have them.
#[derive(SystemParam)]
pub struct Presets<'w, T: Asset> {
    server: Res<'w, AssetServer>,
    loaded: Res<'w, Assets<T>>,
}

impl<T: Asset + Clone + Default> Presets<'_, T> {
    /// The preset at `path`, if it has loaded.
    pub fn get(&self, path: &'static str) -> Option<&T> {
        self.loaded.get(&self.server.load(path))
    }

    /// A copy of the preset at `path`, or the defaults if it has not loaded.
    pub fn get_or_default(&self, path: &'static str) -> T {
        self.get(path).cloned().unwrap_or_default()
    }
}
