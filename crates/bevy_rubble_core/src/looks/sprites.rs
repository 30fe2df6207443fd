//! Shows pieces as sprites, and leaves alone what the game changes in those.

use core::any::TypeId;

use bevy::{
    camera::visibility::VisibilityClass, ecs::entity_disabling::Disabled, prelude::*,
    sprite::Anchor,
};

use super::{art::ArtWatch, piece::Piece};

/// The sprite that a look last made for this entity. Where its own differs, the game has changed it.
#[derive(Component, Clone)]
pub struct Written {
    sprite: Sprite,
    anchor: Anchor,
}

/// The components that draw `piece` as a sprite.
fn sprite_of(piece: &Piece, images: &Assets<Image>) -> (Sprite, Anchor) {
    let image = &piece.detail.image;
    let corners = piece.corners(images.get(image).map_or(Vec2::ONE, Image::size_f32));
    let sprite = Sprite {
        image: image.clone(),
        color: piece.color().into(),
        flip_x: corners.x > corners.z,
        flip_y: corners.y > corners.w,
        custom_size: Some(piece.drawn_size()),
        rect: Some(Rect::from_corners(corners.xy(), corners.zw())),
        ..default()
    };
    (sprite, Anchor(-piece.detail.offset))
}

/// A sprite for `piece`, which follows it from now on.
pub(super) fn following_sprite(piece: &Piece, images: &Assets<Image>) -> (Sprite, Anchor, Written) {
    let (sprite, anchor) = sprite_of(piece, images);
    (sprite.clone(), anchor, Written { sprite, anchor })
}

/// A command that takes away a look's sprite, unless the game has replaced it.
pub(super) fn remove_sprite(mut entity: EntityWorldMut) {
    let Some(written) = entity.take::<Written>().filter(|_| !entity.is_despawned()) else { return };
    if entity.get::<Sprite>().is_some_and(|sprite| sprite.image == written.sprite.image) {
        // Bevy adds a class with each new `Sprite`, and draws the entity once for each.
        if let Some(mut classes) = entity.get_mut::<VisibilityClass>() {
            classes.retain(|class| *class != TypeId::of::<Sprite>());
        }
        entity.remove::<Sprite>();
    }
}

/// Makes a color that the game has given a sprite its piece's tint, so that fading keeps it.
pub(super) fn adopt_colors(
    mut sprites: Query<(&Sprite, &mut Piece, &mut Written), (Changed<Sprite>, Allow<Disabled>)>,
) {
    for (sprite, mut piece, mut written) in &mut sprites {
        let (color, old) = (sprite.color.to_linear(), written.sprite.color.to_linear());
        // If the game has changed the tint as well, that wins.
        if color != old && piece.color() == old && sprite.image == written.sprite.image {
            // An alpha that was left alone has the fade in it already.
            piece.tint =
                if color.alpha == old.alpha { color.with_alpha(piece.tint.alpha) } else { color };
            written.sprite.color = sprite.color;
        }
    }
}

pub(super) fn update_sprites(
    images: Res<Assets<Image>>,
    art: Res<ArtWatch>,
    mut pieces: Query<(Ref<Piece>, &mut Sprite, &mut Anchor, &mut Written), Allow<Disabled>>,
) {
    /// Passes on a change of the piece. What the game has set stays until there is one.
    fn follow<T: PartialEq + Clone>(shown: &mut T, old: &T, new: &T) {
        if old != new {
            *shown = new.clone();
        }
    }

    for (piece, sprite, anchor, mut written) in &mut pieces {
        let is_ours = || sprite.image == written.sprite.image;
        if !((piece.is_changed() || art.has_changed()) && is_ours()) {
            continue;
        }
        let (new, new_anchor) = sprite_of(&piece, &images);
        let (sprite, old) = (sprite.into_inner(), &written.sprite);
        follow(&mut sprite.image, &old.image, &new.image);
        follow(&mut sprite.rect, &old.rect, &new.rect);
        follow(&mut sprite.flip_x, &old.flip_x, &new.flip_x);
        follow(&mut sprite.flip_y, &old.flip_y, &new.flip_y);
        follow(&mut sprite.custom_size, &old.custom_size, &new.custom_size);
        follow(anchor.into_inner(), &written.anchor, &new_anchor);
        if old.color.to_linear() != piece.color() {
            sprite.color = new.color;
        }
        *written = Written { sprite: new, anchor: new_anchor };
    }
}
