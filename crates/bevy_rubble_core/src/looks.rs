//! Drawing. The `driver` gives each rock or chunk a `Piece` from its `Look`, and `sprites`, `batch`
//! or `meshes` shows that.
//!
//! Nothing here knows what a rock or a chunk is, and nothing here changes the simulation.

pub(crate) mod art;
#[cfg(feature = "batch")]
pub(crate) mod batch;
mod built_in_art;
pub(crate) mod description;
pub(crate) mod driver;
pub(crate) mod maker;
pub(crate) mod markers;
pub(crate) mod meshes;
pub(crate) mod sets;
pub(crate) mod shadow;
pub(crate) mod sprites;
mod stones;
pub(crate) mod texels;
pub(crate) mod visibility;
mod writer;

use bevy::{camera::visibility::RenderLayers, prelude::*, sprite::Anchor};

use crate::{
    model::{
        look::Look,
        over_life::{Curves, LookClock},
        piece::Piece,
        state::{StateRole::Art, StateVisitor},
    },
    step::registration::{register_check, register_shared},
};
use sets::LookStep;

pub(crate) fn plugin(app: &mut App) {
    register_shared::<Curves>(app);
    register_shared::<meshes::traits::SurfaceTraits>(app);
    register_check(app, Look::validate);
    app.init_resource::<art::ArtWatch>()
        .init_resource::<markers::Drawables>()
        .init_resource::<shadow::ShadowStyle>()
        .init_resource::<LookClock>()
        .add_plugins((sets::plugin, meshes::plugin))
        .add_systems(
            PostUpdate,
            (
                (art::watch_art, sprites::adopt_colors).in_set(LookStep::Notice),
                (sprites::update_sprites, writer::let_children_inherit).in_set(LookStep::Draw),
            ),
        );
    #[cfg(feature = "batch")]
    batch::add_renderer(app);
}

/// Makes the built-in art that has this `uuid`, if any does, for a loaded game that names it.
#[cfg(feature = "saving")]
pub(crate) fn make_built_in_art(world: &mut World, uuid: bevy::asset::uuid::Uuid) {
    if let Some(mut images) = world
        .get_resource_mut::<Assets<Image>>()
        .filter(|_| built_in_art::IMAGE == Handle::from(uuid))
    {
        built_in_art::paint_all(&mut images);
    }
    #[cfg(feature = "pbr")]
    if let Some(mut assets) = world.get_resource_mut::<Assets<Mesh>>() {
        meshes::stones::make(uuid, &mut assets);
    }
}

pub(crate) fn list_state(visitor: &mut impl StateVisitor) {
    visitor.component::<Look>(Art);
    visitor.component::<Piece>(Art);
    visitor.component::<markers::GivenLayers>(Art);
    visitor.component::<sprites::LookSprite>(Art);

    // What the game's victims are drawn with.
    visitor.component::<Sprite>(Art);
    visitor.component::<SpriteMesh>(Art);
    visitor.component::<Anchor>(Art);
    visitor.component::<Visibility>(Art);
    visitor.component::<RenderLayers>(Art);
    visitor.component::<Mesh2d>(Art);
    visitor.component::<Mesh3d>(Art);
    #[cfg(feature = "batch")]
    visitor.component::<MeshMaterial2d<ColorMaterial>>(Art);
    #[cfg(feature = "pbr")]
    {
        visitor.component::<crate::model::look_3d::Look3d>(Art);
        visitor.component::<MeshMaterial3d<StandardMaterial>>(Art);
    }
    #[cfg(feature = "text")]
    {
        visitor.component::<Text2d>(Art);
        visitor.component::<TextSpan>(Art);
        visitor.component::<TextFont>(Art);
        visitor.component::<TextColor>(Art);
        visitor.component::<TextLayout>(Art);
    }
}
