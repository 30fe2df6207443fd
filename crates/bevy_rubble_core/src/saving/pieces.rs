//! What a look has put on an entity. A load takes that off, and the look makes it again.

#[cfg(feature = "sprites")]
pub(super) use with_sprites::*;
#[cfg(not(feature = "sprites"))]
pub(super) use without_sprites::*;

/// The types of an entity that are not saved, and what is saved in their place.
type Choice = (Vec<core::any::TypeId>, Option<Box<dyn bevy::reflect::Reflect>>);

#[cfg(feature = "sprites")]
mod with_sprites {
    use core::any::TypeId;

    use bevy::{ecs::component::ComponentId, prelude::*, sprite::Anchor};

    use super::*;
    use crate::{
        looks::{
            markers::{Animated, Batched, Billboard, Drawables, PieceMesh},
            shadow::Shadow,
            sprites::{LookSprite, following_sprite},
        },
        model::{
            over_life::LookClock,
            picture::Picture,
            piece::{Piece, new_piece, shown_at},
        },
    };

    /// A piece that the game has kept by removing its `Rock` or `Chunk`. No look will make it
    /// again.
    #[derive(Component, Clone, Default, Reflect)]
    #[reflect(Component, Clone, Default, no_auto_register)]
    #[type_path = "rubble"]
    pub struct KeptPiece {
        picture: Picture,
        size: Vec2,
        tint: LinearRgba,
        is_additive: bool,
        is_billboard: bool,
        mesh: Option<PieceMesh>,
    }

    pub fn what_to_save(world: &World, entity: EntityRef) -> Choice {
        let Some(piece) = entity.get::<Piece>() else { return default() };
        let is_kept =
            !world.resource::<Drawables>().things.iter().any(|&id| entity.contains_id(id));
        let kept = is_kept.then(|| {
            let (tint, size) = shown_at(piece, world.resource::<LookClock>().0);
            Box::new(KeptPiece {
                picture: piece.detail.picture.clone(),
                size,
                tint,
                is_additive: piece.detail.is_additive,
                is_billboard: entity.contains::<Billboard>(),
                mesh: entity.get().cloned(),
            }) as _
        });

        let mut left_out = Vec::new();
        if is_kept || (piece.size, piece.tint) == (piece.detail.given_size, piece.detail.given_tint)
        {
            left_out.push(TypeId::of::<Piece>());
        }
        let is_as_written = |(sprite, written): (&Sprite, &LookSprite)| {
            sprite.reflect_partial_eq(&written.sprite) == Some(true)
                && entity.get() == Some(&written.anchor)
        };
        if entity.get().zip(entity.get()).is_some_and(is_as_written) {
            left_out.extend([
                TypeId::of::<LookSprite>(),
                TypeId::of::<Sprite>(),
                TypeId::of::<Anchor>(),
            ]);
            if entity.get() == Some(&Visibility::Inherited) && !entity.contains::<Children>() {
                left_out.push(TypeId::of::<Visibility>());
            }
        }
        (left_out, kept)
    }

    /// What is taken off an entity that is loaded in place.
    pub fn derived(world: &mut World) -> Vec<ComponentId> {
        let own = world.register_bundle::<(PieceMesh, Batched, Billboard, Shadow, Animated)>();
        let mut ids = own.explicit_components().to_vec();
        ids.extend(&world.resource::<Drawables>().markers);
        ids
    }

    /// Finishes an entity once it has been loaded.
    pub fn finish(mut entity: EntityWorldMut) {
        if entity.contains::<InheritedVisibility>() && !entity.contains::<Visibility>() {
            // Nothing would bring it up to date.
            entity.remove::<InheritedVisibility>();
        }
        let Some(kept) = entity.take::<KeptPiece>() else { return };
        let mut piece = new_piece(kept.picture, kept.size, kept.tint);
        piece.detail.is_additive = kept.is_additive;
        let sprite = entity.get_resource().map(|images| following_sprite(&piece, images, 0.));
        match (kept.mesh, sprite) {
            (Some(mesh), _) => entity.insert((piece, mesh)),
            _ if kept.is_billboard => entity.insert((piece, Batched, Billboard)),
            _ if kept.is_additive && cfg!(feature = "batch") => entity.insert((piece, Batched)),
            (None, Some(sprite)) => entity.insert_if_new((piece, sprite)),
            (None, None) => entity.insert(piece),
        };
    }
}

#[cfg(not(feature = "sprites"))]
mod without_sprites {
    use bevy::{ecs::component::ComponentId, prelude::*};

    use super::*;

    pub fn what_to_save(_: &World, _: EntityRef) -> Choice {
        default()
    }

    pub fn derived(_: &mut World) -> Vec<ComponentId> {
        Vec::new()
    }

    pub fn finish(_: EntityWorldMut) {}
}
