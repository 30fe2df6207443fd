//! Reads art. `gather` finds the `parts` that a victim draws, `pictures` and `meshes` cut each into the `cuts` that all
//! copies of it share, and `plan` places the pieces. The chunks keep the parts, as `cut_art`, and get their `drawings` from that.

mod ahead;
pub(super) mod cut_art;
mod cuts;
mod drawings;
mod gather;
mod glyphs;
#[cfg(feature = "pbr")]
mod insides;
mod meshes;
mod parts;
mod pictures;
mod plan;
#[cfg(feature = "pbr")]
mod skins;
#[cfg(feature = "text")]
mod text;
mod vertices;

use bevy::{image::ImageFilterMode, prelude::*};
use bevy_rubble_core::internal::{looks::LookStep, state::register_shared};

use crate::model::ArtCutter;

pub(super) struct ArtPlugin;

impl Plugin for ArtPlugin {
    fn build(&self, app: &mut App) {
        register_shared::<cut_art::CutArt>(app);
        let systems = (cuts::forget_changed_art, drawings::draw_new_pieces).chain_ignore_deferred();
        app.init_resource::<cuts::Cuts>()
            .insert_resource(ArtCutter { cut: plan::cut, reach: plan::reach })
            .add_systems(
                PostUpdate,
                (systems.in_set(LookStep::Notice), ahead::cut_ahead.in_set(LookStep::Follow)),
            );
    }

    fn finish(&self, app: &mut App) {
        let is_nearest = app
            .get_added_plugins::<ImagePlugin>()
            .iter()
            .any(|it| it.default_sampler.mag_filter == ImageFilterMode::Nearest);
        app.world_mut().resource_mut::<cuts::Cuts>().is_pixel_art = is_nearest;
    }
}
