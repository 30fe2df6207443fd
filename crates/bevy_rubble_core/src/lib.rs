#![doc = include_str!("../README.md")]

#[cfg(feature = "batch")]
mod batch;
#[cfg(feature = "sprites")]
mod built_in_art;
#[cfg(feature = "batch")]
mod canvas;
mod check;
#[cfg(feature = "sprites")]
mod dresser;
#[cfg(feature = "sprites")]
mod look;
mod order;
mod origin;
#[cfg(feature = "sprites")]
mod piece;
mod pose;
#[cfg(feature = "presets")]
mod preset;
#[cfg(feature = "presets")]
mod preset_file;
mod rng;
mod shares;
mod span;
mod spin;

#[cfg(feature = "batch")]
pub use batch::BatchPlugin;
pub use {check::InvalidSetting, origin::ShiftOrigin, rng::RubbleRng, span::Span};
#[cfg(feature = "sprites")]
pub use {
    look::{Look, LookSystems},
    piece::Piece,
};
#[cfg(feature = "presets")]
pub use {
    preset::Preset,
    preset_file::{PresetError, PresetFile},
};

/// What the two plugins are built from. Not for games: it may change in any release.
#[doc(hidden)]
pub mod internal {
    #[cfg(feature = "batch")]
    pub use crate::{batch::*, canvas::*};
    pub use crate::{check::*, order::*, pose::*, rng::*, shares::*, spin::*};
    #[cfg(feature = "sprites")]
    pub use crate::{dresser::*, look::*, piece::*};
    #[cfg(feature = "presets")]
    pub use crate::{preset::*, preset_file::*};

    use bevy::prelude::*;

    /// Adds what both plugins need, once.
    pub fn add_core(app: &mut App) {
        if !app.is_plugin_added::<CorePlugin>() {
            app.add_plugins(CorePlugin);
        }
    }

    struct CorePlugin;

    impl Plugin for CorePlugin {
        fn build(&self, app: &mut App) {
            // A host without `reflect_auto_register` would save rocks with no position.
            app.register_type::<Transform>();
            app.add_plugins(crate::rng::plugin).add_observer(crate::origin::report_bad_shift);
            #[cfg(feature = "sprites")]
            app.add_plugins(crate::look::plugin);
        }
    }
}
