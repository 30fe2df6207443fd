//! Puts a look on an entity.

use core::marker::PhantomData;

use bevy::{camera::visibility::RenderLayers, ecs::system::SystemParam, prelude::*};

use super::{
    built_in_art,
    look::{Art, Look},
    piece::{Piece, sprite_of},
};
use crate::checks::Warnings;

/// Marks a piece that the plugin which owns `T` draws in a batch.
#[derive(Component)]
pub struct Batched<T: Component>(PhantomData<T>);

/// Entities that have no picture yet, from a look or from the game.
pub type WithoutLook<T> =
    (Without<Batched<T>>, Without<Sprite>, Without<SpriteMesh>, Without<Mesh2d>, Without<Mesh3d>);

/// Present when `BatchPlugin` is at work.
#[derive(Resource)]
pub struct Batching;

/// Makes pieces from looks, and has them drawn.
#[derive(SystemParam)]
pub struct LookWriter<'w, 's> {
    commands: Commands<'w, 's>,
    images: ResMut<'w, Assets<Image>>,
    layouts: Option<Res<'w, Assets<TextureAtlasLayout>>>,
    batching: Option<Res<'w, Batching>>,
    warnings: ResMut<'w, Warnings>,
}

impl LookWriter<'_, '_> {
    /// The piece that `variant` picks from `look`. `None` while its art is loading, or if it has none.
    pub fn piece(&mut self, look: &Look, variant: u32, radius: f32) -> Option<Piece> {
        let pick = |choices: usize| (variant as usize).checked_rem(choices);
        let (image, cell) = match &look.art {
            Art::BuiltIn => built_in_art::stone(&mut self.images, variant)?,
            Art::Images(images) => {
                let image = &images[pick(images.len())?];
                let size = self.images.get(image)?.size_f32();
                (image.clone(), Rect::from_corners(Vec2::ZERO, size))
            }
            Art::Atlas(image, layout) => {
                let cells = &self.layouts.as_ref()?.get(layout)?.textures;
                (image.clone(), cells[pick(cells.len())?].as_rect())
            }
        };
        if radius == 0. {
            self.warnings.once(
                "A rock or chunk has a radius of 0, so its look draws nothing. Set `radius` on its \
                 field, or `chunk_radius` on its victim.",
            );
        }
        let size = cell.size() * (2. * radius / cell.size().max_element());
        size.is_finite().then(|| Piece::new(image, cell, size, look.tint))
    }

    /// Has `entity` drawn as `piece`.
    pub fn attach<T: Component>(
        &mut self,
        entity: Entity,
        piece: Piece,
        look: &Look,
        layers: Option<&RenderLayers>,
    ) {
        let mut entity = self.commands.entity(entity);
        if self.batching.is_some() && !look.unbatched {
            entity.try_insert((piece, Batched::<T>(PhantomData)));
        } else {
            entity.try_insert((sprite_of(&piece), piece));
        }
        if let Some(layers) = layers {
            entity.try_insert(layers.clone());
        }
    }
}

/// Gives a sprite to each batched piece that the game has kept by removing its `T`.
pub fn unbatch_kept<T: Component>(
    mut commands: Commands,
    kept: Query<(Entity, &Piece), (With<Batched<T>>, Without<T>)>,
) {
    for (entity, piece) in &kept {
        commands.entity(entity).try_remove::<Batched<T>>().try_insert_if_new(sprite_of(piece));
    }
}
