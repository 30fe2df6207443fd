//! Settings in RON files: the format, and the assets that hot-reload it.

#[cfg(feature = "sprites")]
mod art;
pub(crate) mod asset;
pub(crate) mod file;
mod forms;
#[cfg(feature = "sprites")]
mod look;
pub mod look_setting;

use bevy::prelude::*;

/// Makes `T` load from preset files, and looks too.
pub fn load_presets<T: file::Settings>(app: &mut App) {
    asset::add_loader::<T>(app);
    #[cfg(feature = "sprites")]
    {
        use crate::model::look::Look;

        // Either plugin may ask first.
        if !app.world().contains_resource::<Assets<Look>>() {
            load_presets::<Look>(app);
            asset::follow_presets::<Look>(app);
        }
    }
}
