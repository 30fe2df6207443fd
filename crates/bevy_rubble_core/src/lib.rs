#![doc = include_str!("../README.md")]

mod law;
#[cfg(feature = "sprites")]
mod looks;
mod model;
#[cfg(feature = "presets")]
mod presets;
#[cfg(feature = "saving")]
mod saving;
mod step;

use bevy::{ecs::entity_disabling::Disabled, prelude::*};

#[cfg(feature = "batch")]
pub use looks::batch::BatchPlugin;
#[cfg(feature = "pbr")]
pub use model::look_3d::Look3d;
#[cfg(feature = "presets")]
pub use presets::{
    asset::Preset,
    file::{PresetError, PresetFile},
};
#[cfg(feature = "saving")]
pub use saving::{RubbleSave, error::SaveError};
pub use {
    law::{checks::InvalidSetting, span::Span},
    model::{
        origin::ShiftOrigin,
        rocks::Prefer3dCamera,
        seeds::RubbleRng,
        state::{StateRole, StateType, StateVisitor, VisitState},
    },
    step::direct_motion::DirectMotionPlugin,
};
#[cfg(feature = "sprites")]
pub use {
    looks::{meshes::followers::DrawnFor, sets::LookSystems},
    model::{
        look::{Flipbook, Look},
        piece::Piece,
    },
};

use model::state::ListState;

/// What the two plugins are built from. Not for games: it may change in any release, which is why
/// the plugins require this crate's exact version.
#[doc(hidden)]
pub mod internal {
    /// Checks on settings.
    pub mod checks {
        pub use crate::{
            law::checks::{
                ANY_SIGN, Checked, MAX_MAGNITUDE, NON_NEGATIVE, Ron, check, check_count,
                check_number, check_option, check_span, check_vector, is_in_range,
            },
            model::warnings::Warnings,
        };

        /// Checks the look that some settings hold, if they do.
        pub fn check_look(_look: &super::Shared) -> Checked {
            #[cfg(feature = "sprites")]
            _look.get().map(crate::Look::validate).transpose()?;
            Ok(())
        }
    }

    /// Seeds, and the order of systems and of things.
    pub mod determinism {
        pub use crate::{
            law::{
                order::{from_sort_key, option_key, sort_key, value_key, vector_key},
                random::{scramble, seeded},
            },
            model::seeds::seed_or_next,
            step::schedule::{Simulation, order_simulations},
        };
    }

    /// Entities that may be disabled, parented or loaded.
    pub mod entities {
        pub use crate::step::entities::{
            allow_disabled, despawn_all, entities_with, is_despawn_observed, is_disabled,
            is_observed, not_for_clones, prepare_despawns, query_all,
        };
    }

    /// The driver of the loops that move things.
    pub mod fast_loops {
        pub use crate::step::{
            direct_motion::{Alone, DirectMotion, transform_to_move, write_global_transforms},
            fast_loops::{PerThread, step_table},
        };
    }

    /// Moving things without Bevy's transform propagation.
    pub mod direct_motion {
        pub use crate::step::direct_motion::{DirectMotion, write_global_transforms};
    }

    /// Visiting every row of a query.
    pub mod rows {
        pub use crate::step::rows::{LastLookup, step_rows};
    }

    /// Finding what is near.
    pub mod tree {
        pub use crate::law::tree::{Branch, Sweep, Tree};
    }

    /// Poses, directions and rotations.
    pub mod geometry {
        pub use crate::{
            law::spin::{
                apply_spins, compose, facing, facings, normalized, random_direction, random_tumble,
                spun,
            },
            step::poses::{
                Frame, Frames, Poses, ancestors, for_each_placed, pose_in, roots_within, with_depth,
            },
        };
    }

    /// The driver that draws things.
    #[cfg(feature = "sprites")]
    pub mod looks {
        #[cfg(feature = "pbr")]
        pub use crate::{looks::meshes::materials::inside_material, model::look_3d::looks_of_kind};
        pub use crate::{
            looks::{
                description::{Description, Drawable, LooksOf, RowOf},
                driver::draw,
                markers::{
                    Animated, Batched, Batching, Billboard, Drawing, Drawn, MeshSurface, Paint,
                    PieceMesh,
                },
                meshes::shades::rounded,
                sets::LookStep,
                shadow::{Shadow, ShadowStyle},
                visibility::Visibilities,
            },
            model::{
                look::{cut_style, inside_color, is_for_3d, is_off},
                over_life::{Lifespan, LookClock},
                picture::{LOST_IMAGE, Picture},
                piece::{new_piece, shown_at},
            },
        };
    }

    /// Drawing pictures that are not entities.
    #[cfg(feature = "batch")]
    pub mod batch {
        pub use crate::looks::batch::{
            extract::PageSource,
            mirror::{Change, Mirrors, RowStyle, Rows, Source},
            quad::{POSITION, Pose, Style, pack_pose, pack_style},
        };
    }

    /// Making settings load from files.
    #[cfg(feature = "presets")]
    pub mod presets {
        pub use crate::presets::{
            asset::{assets_ready, follow_presets},
            file::{Settings, deserialize_vec2_or_vec3},
            load_presets, look_setting,
        };
    }

    /// What blasts know of rocks.
    pub mod rocks {
        pub use crate::model::rocks::{FieldBody, MovingRock, ReadRocks, RockBody, RockReader};
    }

    /// Listing what is saved and rolled back.
    pub mod state {
        pub use crate::{
            model::state::ListState,
            step::registration::{Register, register_shared},
        };
    }

    pub use crate::model::shared::Shared;

    /// Adds what both plugins need, once.
    pub fn add_core(app: &mut bevy::app::App) {
        if !app.is_plugin_added::<crate::CorePlugin>() {
            app.add_plugins(crate::CorePlugin);
        }
    }
}

struct CorePlugin;

impl Plugin for CorePlugin {
    fn build(&self, app: &mut App) {
        // A host without `reflect_auto_register` would save rocks with no parent.
        app.register_type::<ChildOf>().register_type::<Children>().register_type::<Disabled>();
        list_shared_state(&mut step::registration::Register(app));
        app.add_plugins(step::plugin);
        #[cfg(feature = "sprites")]
        app.add_plugins(looks::plugin);
    }
}

fn list_shared_state(visitor: &mut impl StateVisitor) {
    visitor.component::<Transform>(StateRole::Simulation);
    visitor.resource::<RubbleRng>(StateRole::Simulation);
    #[cfg(feature = "sprites")]
    looks::list_state(visitor);
    #[cfg(all(feature = "sprites", feature = "presets"))]
    visitor.component::<Preset<Look>>(StateRole::Art);
}

impl<P: ListState> VisitState for P {
    fn visit_state(&self, visitor: &mut impl StateVisitor) {
        list_shared_state(visitor);
        P::list_state(visitor);
    }
}

impl<A: ListState, B: ListState> VisitState for (A, B) {
    fn visit_state(&self, visitor: &mut impl StateVisitor) {
        self.0.visit_state(visitor);
        B::list_state(visitor);
    }
}
