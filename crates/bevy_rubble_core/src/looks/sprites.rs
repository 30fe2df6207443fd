//! Shows pieces as sprites, and leaves alone what the game changes in those.

use bevy::{
    camera::visibility::VisibilityClass, ecs::entity_disabling::Disabled, prelude::*,
    sprite::Anchor,
};

use super::art::ArtWatch;
use crate::model::{
    over_life::LookClock,
    piece::{Piece, shown_at},
};

/// The sprite that a look last made for this entity. Where its own differs, the game has changed
/// it.
#[derive(Component, Clone, Default, Reflect)]
#[reflect(Component, Clone, Default, no_auto_register)]
#[type_path = "rubble"]
pub(crate) struct LookSprite {
    pub sprite: Sprite,
    pub anchor: Anchor,
    /// The piece's tint at the time.
    tint: LinearRgba,
}

impl LookSprite {
    fn new(piece: &Piece, images: &Assets<Image>, clock: f64) -> Self {
        let picture = &piece.detail.picture;
        let (color, size) = shown_at(piece, clock);
        let corners =
            picture.corners(images.get(&picture.image).map_or(Vec2::ONE, Image::size_f32));
        let sprite = Sprite {
            image: picture.image.clone(),
            color: color.into(),
            flip_x: corners.x > corners.z,
            flip_y: corners.y > corners.w,
            custom_size: Some(size),
            rect: Some(Rect::from_corners(corners.xy(), corners.zw())),
            ..default()
        };
        Self { sprite, anchor: Anchor(-picture.offset), tint: piece.tint }
    }
}

/// A sprite for `piece`, which follows it from now on.
pub(crate) fn following_sprite(
    piece: &Piece,
    images: &Assets<Image>,
    clock: f64,
) -> (Sprite, Anchor, LookSprite) {
    let written = LookSprite::new(piece, images, clock);
    (written.sprite.clone(), written.anchor, written)
}

/// A command that takes away a look's sprite, unless the game has replaced it.
pub(super) fn remove_sprite(mut entity: EntityWorldMut) {
    let Some(written) = entity.take::<LookSprite>().filter(|_| !entity.is_despawned()) else {
        return;
    };
    if entity.get::<Sprite>().is_some_and(|sprite| sprite.image == written.sprite.image) {
        entity.remove::<Sprite>();
    }
}

type Recolored = (Changed<Sprite>, Allow<Disabled>);

/// Makes a color that the game has given a sprite its piece's tint, so that fading keeps it.
pub(super) fn adopt_colors(mut sprites: Query<(&Sprite, &mut Piece, &mut LookSprite), Recolored>) {
    for (sprite, mut piece, mut written) in &mut sprites {
        let color = sprite.color.to_linear();
        let old = written.sprite.color.to_linear();
        // If the game has changed the tint as well, that wins.
        if color != old && piece.tint == written.tint && sprite.image == written.sprite.image {
            // An alpha that was left alone has the fade in it already.
            piece.tint =
                if color.alpha == old.alpha { color.with_alpha(piece.tint.alpha) } else { color };
            written.sprite.color = sprite.color;
            written.tint = piece.tint;
        }
    }
}

type SpriteParts<'a> =
    (&'a mut Sprite, &'a mut Anchor, &'a mut LookSprite, &'a mut VisibilityClass);

pub(crate) fn update_sprites(
    images: Res<Assets<Image>>,
    art: Res<ArtWatch>,
    clock: Res<LookClock>,
    mut pieces: Query<(Ref<Piece>, SpriteParts), Allow<Disabled>>,
) {
    /// Passes on a change of the piece. What the game has set stays until there is one.
    fn follow<T: PartialEq + Clone>(shown: &mut T, old: &T, new: &T) {
        if old != new {
            *shown = new.clone();
        }
    }

    for (piece, (sprite, anchor, mut written, mut classes)) in &mut pieces {
        // Bevy adds a class with each new `Sprite`, and draws the entity once for each.
        if sprite.is_added() && classes.len() > 1 {
            classes.dedup();
        }
        let is_ours = || sprite.image == written.sprite.image;
        let has_aged = || clock.is_changed() && piece.detail.changes_at(clock.0);
        if !((piece.is_changed() || art.has_changed() || has_aged()) && is_ours()) {
            continue;
        }
        let now = LookSprite::new(&piece, &images, clock.0);
        let sprite = sprite.into_inner();
        let old = &written.sprite;
        let new = &now.sprite;
        follow(&mut sprite.image, &old.image, &new.image);
        follow(&mut sprite.rect, &old.rect, &new.rect);
        follow(&mut sprite.flip_x, &old.flip_x, &new.flip_x);
        follow(&mut sprite.flip_y, &old.flip_y, &new.flip_y);
        follow(&mut sprite.custom_size, &old.custom_size, &new.custom_size);
        follow(anchor.into_inner(), &written.anchor, &now.anchor);
        if old.color.to_linear() != new.color.to_linear() {
            sprite.color = new.color;
        }
        *written = now;
    }
}
