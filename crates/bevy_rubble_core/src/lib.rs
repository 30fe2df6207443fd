#![doc = include_str!("../README.md")]

mod builders;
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
pub use looks::batch::{BatchPlugin, stamps::Remains};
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
        look::{Facing, Flipbook, Look},
        piece::Piece,
    },
};

use model::state::ListState;

/// What the two plugins are built from. Not for games: it may change in any release, which is why
/// the plugins require this crate's exact version.
#[doc(hidden)]
pub mod internal {
    #[cfg(any(feature = "sprites", feature = "saving"))]
    pub use crate::model::stand_ins::*;
    #[cfg(feature = "presets")]
    pub use crate::presets::{
        asset::{assets_ready, follow_presets},
        file::{Settings, deserialize_vec2_or_vec3},
        load_presets, look_setting,
    };
    pub use crate::{
        law::{checks::*, order::*, random::*, spin::*, tree::*},
        model::{
            particles::{
                ParticleThrow, Particles, Pen,
                brushes::{Brush, BrushKey},
                records::{Particle, ParticleArc},
            },
            rocks::*,
            seeds::seed_or_next,
            shared::Shared,
            state::ListState,
            warnings::Warnings,
        },
        step::{
            direct_motion::*, entities::*, loading::*, poses::*, registration::*, rows::*,
            schedule::*,
        },
    };
    #[cfg(feature = "pbr")]
    pub use crate::{
        looks::meshes::{materials::inside_material, painter::spawn_rehearsal},
        model::{look::own_inside_material, look_3d::looks_of_kind},
    };
    #[cfg(feature = "sprites")]
    pub use crate::{
        looks::{
            description::*,
            driver::{DrawNow, draw},
            maker::Painter,
            markers::*,
            meshes::traits::SurfaceTraits,
            sets::LookStep,
            shadow::*,
            texels::*,
            visibility::Visibilities,
        },
        model::{
            lattices::*,
            look::{cut_style, facing_of, inside_color, is_for_3d, is_meshes, is_off},
            over_life::{Lifespan, LookClock},
            picture::{LOST_IMAGE, Picture},
            piece::{Plane, new_piece, shown_at},
        },
    };

    /// Checks the look that some settings hold, if they do.
    pub fn check_look(_look: &Shared) -> Checked {
        #[cfg(feature = "sprites")]
        _look.get().map(crate::Look::validate).transpose().map_err(within("look"))?;
        Ok(())
    }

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
        #[cfg(feature = "saving")]
        app.add_plugins(saving::plugin);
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
