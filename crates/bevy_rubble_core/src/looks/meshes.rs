//! Drawing in 3D. A `Look3d` gives each entity a *model*: a second entity with the mesh, which follows it.
//!
//! The mesh must be scaled by the radius while the entity's own scale stays 1. A child could do that too,
//! but costs far more in Bevy's transform propagation.

pub(crate) mod look;
mod materials;
pub(crate) mod models;
mod stones;

use bevy::{camera::visibility::VisibilitySystems, prelude::*};

use super::sets::LookStep;

/// A run condition: whether the app has what meshes need.
pub fn can_draw_meshes(
    meshes: Option<Res<Assets<Mesh>>>,
    materials: Option<Res<Assets<StandardMaterial>>>,
) -> bool {
    meshes.is_some() && materials.is_some()
}

pub(crate) fn plugin(app: &mut App) {
    let follow = models::follow_owners
        .after(TransformSystems::Propagate)
        .after(VisibilitySystems::VisibilityPropagate)
        .before(VisibilitySystems::CheckVisibility);
    let fade = (materials::follow_changes, models::fade).chain().in_set(LookStep::Draw);
    app.init_resource::<materials::Materials>().init_resource::<stones::Stones>().add_systems(
        PostUpdate,
        (fade, follow).run_if(any_with_component::<models::Model>.and_then(can_draw_meshes)),
    );
}
