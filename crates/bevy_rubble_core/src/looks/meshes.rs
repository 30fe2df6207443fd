//! Shows pieces as meshes. Each mesh gets a *follower*: a second entity, which holds it.
//!
//! The mesh must be scaled by the radius while the entity's own scale stays 1. A child could do
//! that too, but costs far more in Bevy's transform propagation.

pub(crate) mod copies;
pub(crate) mod followers;
#[cfg(feature = "pbr")]
pub(super) mod maker;
#[cfg(feature = "pbr")]
pub(crate) mod materials;
#[cfg(feature = "pbr")]
pub(crate) mod painter;
mod shades;
#[cfg(feature = "pbr")]
pub(super) mod stones;

pub(crate) mod traits;

use bevy::{camera::visibility::VisibilitySystems, prelude::*};

use super::{sets::LookStep, sprites::update_sprites};

pub(crate) fn plugin(app: &mut App) {
    let follow = followers::follow_owners
        .after(TransformSystems::Propagate)
        .after(VisibilitySystems::VisibilityPropagate)
        .before(VisibilitySystems::CheckVisibility);
    app.add_systems(
        PostUpdate,
        (followers::dress.after(update_sprites).in_set(LookStep::Draw), follow),
    );
    #[cfg(feature = "pbr")]
    app.init_resource::<materials::Materials>().add_systems(
        PostUpdate,
        (materials::forget_unused, painter::end_rehearsals)
            .before(followers::dress)
            .in_set(LookStep::Draw),
    );
}
