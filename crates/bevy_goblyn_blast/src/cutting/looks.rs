//! Reads art. `gather` finds the `parts` that a victim draws, `pictures` and `meshes` cut each into
//! the `cuts` that all copies of it share, and `plan` places the pieces. The chunks keep the parts,
//! as `cut_art`, and get their `drawings` from that. `grids` cuts a sprite where the simulation has
//! put its cells.

mod ahead;
mod atlas;
mod cache;
mod collage;
pub(crate) mod cut_art;
pub(crate) mod cuts;
pub(crate) mod drawings;
#[cfg(feature = "pbr")]
mod exposed;
#[cfg(feature = "pbr")]
mod fills;
mod gather;
mod glyphs;
pub(crate) mod grids;
mod holes;
#[cfg(feature = "pbr")]
mod insides;
mod merging;
mod meshes;
mod morphs;
mod order;
mod parts;
mod pictures;
mod pixels;
mod plan;
#[cfg(feature = "pbr")]
mod rehearsal;
mod remnants;
mod resampling;
#[cfg(feature = "pbr")]
mod skins;
#[cfg(feature = "text")]
mod text;
mod vertices;

use bevy::{image::ImageFilterMode, prelude::*};
use bevy_rubble_core::internal::{LookStep, Originals, register_shared};

use crate::model::ArtReader;

pub(super) struct ArtPlugin;

impl Plugin for ArtPlugin {
    fn build(&self, app: &mut App) {
        register_shared::<cut_art::CutArt>(app);
        register_shared::<parts::Part>(app);
        #[cfg(feature = "saving")]
        bevy_rubble_core::internal::register_check(app, parts::Part::check);
        let systems = (
            cuts::forget_changed_art::<Image>,
            cuts::forget_changed_art::<Mesh>,
            drawings::draw_new_pieces,
            holes::show_remainders,
        )
            .chain_ignore_deferred();
        app.init_resource::<cuts::Cuts>()
            .init_resource::<ahead::Round>()
            .init_resource::<Originals>()
            .insert_resource(ArtReader(&plan::Reader))
            .add_systems(
                PostUpdate,
                (systems.in_set(LookStep::Notice), ahead::cut_ahead.in_set(LookStep::Follow)),
            );
    }

    fn finish(&self, app: &mut App) {
        let is_nearest = app
            .get_added_plugins::<ImagePlugin>()
            .iter()
            .any(|plugin| plugin.default_sampler.mag_filter == ImageFilterMode::Nearest);
        app.world_mut().resource_mut::<cuts::Cuts>().is_pixel_art = is_nearest;
    }
}
