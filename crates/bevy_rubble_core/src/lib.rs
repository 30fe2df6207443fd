#![doc = include_str!("../README.md")]

mod checks;
mod determinism;
mod direct_motion;
mod entities;
mod fast_loops;
mod geometry;
mod inline_look;
#[cfg(feature = "sprites")]
mod looks;
#[cfg(feature = "presets")]
mod presets;
mod rocks;

#[cfg(feature = "batch")]
pub use looks::batch::BatchPlugin;
#[cfg(feature = "pbr")]
pub use looks::meshes::look::Look3d;
#[cfg(feature = "sprites")]
pub use looks::{
    look::{Flipbook, Look},
    piece::Piece,
    sets::LookSystems,
};
#[cfg(feature = "presets")]
pub use presets::{
    asset::Preset,
    file::{PresetError, PresetFile},
};
pub use {
    checks::InvalidSetting,
    determinism::rng::RubbleRng,
    direct_motion::DirectMotionPlugin,
    geometry::{origin::ShiftOrigin, span::Span},
};

/// What the two plugins are built from. Not for games: it may change in any release, which is why
/// the plugins require this crate's exact version.
#[doc(hidden)]
pub mod internal {
    /// Checks on settings.
    pub mod checks {
        pub use crate::checks::{
            ANY_SIGN, Checked, MAX_MAGNITUDE, NON_NEGATIVE, Ron, Warnings, check, check_count,
            check_number, check_option, check_span, check_vector,
        };
    }

    /// Seeds, and the order of systems and of things.
    pub mod determinism {
        pub use crate::determinism::{
            order::{Simulation, option_key, order_simulations, sort_key, vector_key},
            rng::{scramble, seed_or_next, seeded},
        };
    }

    /// Entities that may be disabled, parented or loaded.
    pub mod entities {
        pub use crate::entities::{
            allow_disabled, despawn_all, entities_with, is_despawn_observed, is_disabled,
            is_observed, prepare_despawns, query_all, register_replaced_on_load,
        };
    }

    /// The driver of the loops that move things.
    pub mod fast_loops {
        pub use crate::{
            direct_motion::{Alone, DirectMotion, transform_to_move, write_global_transforms},
            fast_loops::step_table,
        };
    }

    /// Poses, directions and rotations.
    pub mod geometry {
        pub use crate::geometry::{
            pose::{Frame, Frames, Poses, for_each_placed, pose_in, with_depth},
            spin::{apply_spins, compose, facing, normalized, random_direction, random_tumble},
        };
    }

    /// Making pieces from looks, and showing them as sprites.
    #[cfg(feature = "sprites")]
    pub mod looks {
        pub use crate::looks::{
            cut::{Appearance, Cutter, appearance_of},
            look::{Moment, is_off},
            sets::LookStep,
            shadow::{Shadow, ShadowStyle},
            visibility::Visibilities,
            writer::{
                Animated, Batched, Batching, Given, LookWriter, WithLook, WithLookItem,
                WithoutLook, unbatch_kept,
            },
        };
    }

    /// Showing things as meshes.
    #[cfg(feature = "pbr")]
    pub mod meshes {
        pub use crate::looks::meshes::{
            can_draw_meshes,
            models::{ModelWriter, Modelled, WithoutModel},
        };
    }

    /// Pictures that are drawn in batches but are not entities.
    #[cfg(feature = "batch")]
    pub mod stamps {
        pub use crate::looks::batch::stamps::{StampSource, Stamps, StampsToDraw};
    }

    /// Making settings load from files.
    #[cfg(feature = "presets")]
    pub mod presets {
        pub use crate::presets::{
            asset::{assets_ready, follow_presets, load_presets},
            file::{Settings, deserialize_vec2_or_vec3},
        };
    }

    /// What blasts know of rocks.
    pub mod rocks {
        pub use crate::rocks::{RockBody, RockReader};
    }

    use bevy::prelude::*;

    pub use crate::inline_look::InlineLook;

    /// Adds what both plugins need, once.
    pub fn add_core(app: &mut App) {
        if !app.is_plugin_added::<CorePlugin>() {
            app.add_plugins(CorePlugin);
        }
    }

    struct CorePlugin;

    impl Plugin for CorePlugin {
        fn build(&self, app: &mut App) {
            // A host without `reflect_auto_register` would save rocks with no position or parent.
            app.register_type::<Transform>()
                .register_type::<ChildOf>()
                .register_type::<Children>()
                .register_type::<bevy::ecs::entity_disabling::Disabled>()
                .init_resource::<crate::checks::Warnings>()
                .add_plugins(crate::determinism::rng::plugin)
                .add_observer(crate::geometry::origin::report_bad_shift);
            #[cfg(feature = "sprites")]
            app.add_plugins(crate::looks::plugin);
        }
    }
}
