//! Draws rocks and chunks alike, flat and as meshes: finds the entities whose pieces are missing or out of date.

use bevy::{
    ecs::{
        entity_disabling::Disabled,
        schedule::ScheduleConfigs,
        system::{ScheduleSystem, StaticSystemParam},
    },
    prelude::*,
};

use super::{
    description::{Drawable, LooksOf, RowOf},
    markers::{Animated, Batched, Billboard, Drawn, Kept},
    sprites::{LookSprite, following_sprite},
    writer::{Canvas, CanvasItem, LookWriter},
};
use crate::model::{over_life::LookClock, piece::Piece};

/// The systems that draw each `T`.
pub fn draw<T: Drawable>() -> ScheduleConfigs<ScheduleSystem> {
    (keep_pieces::<T>, update_pieces::<T>).chain_ignore_deferred()
}

/// Entities that need a piece: those that are new, loaded or rolled back, and that the game does not draw itself.
type Bare<T> = (
    Or<(Without<Drawn<T>>, Without<Piece>)>,
    Or<(Without<Sprite>, With<LookSprite>)>,
    (Without<SpriteMesh>, Without<Mesh2d>, Without<Mesh3d>),
);
type HasPiece<T> = (With<Drawn<T>>, With<Piece>);
type Things<'w, 's, T, F> = Query<'w, 's, (Ref<'static, T>, <T as Drawable>::Row, Canvas<T>), F>;

fn update_pieces<T: Drawable>(
    mut writer: LookWriter,
    mut looks: StaticSystemParam<T::Looks>,
    mut things: ParamSet<(
        Things<T, (HasPiece<T>, Allow<Disabled>)>,
        Things<T, (HasPiece<T>, Allow<Disabled>, Changed<T>)>,
        Things<T, (HasPiece<T>, T::Animating)>,
        Things<T, Bare<T>>,
    )>,
) {
    let (art_has_changed, is_restyled) =
        (writer.maker.art.has_changed(), T::notice_restyling(&mut looks));
    let (writer, looks) = (&mut writer, &*looks);
    if art_has_changed || is_restyled {
        for (own, row, canvas) in &mut things.p0() {
            if art_has_changed || own.is_changed() || T::is_restyled(looks, &row) {
                redraw::<T>(writer, looks, &row, canvas);
            }
        }
    } else {
        things
            .p1()
            .iter_mut()
            .for_each(|(_, row, canvas)| redraw::<T>(writer, looks, &row, canvas));
    }
    things.p2().iter_mut().for_each(|(_, row, canvas)| animate::<T>(writer, looks, &row, canvas));
    if T::may_draw(looks) {
        things
            .p3()
            .iter_mut()
            .for_each(|(_, row, canvas)| redraw::<T>(writer, looks, &row, canvas));
    }
    writer.finish::<T>();
}

fn redraw<T: Drawable>(
    writer: &mut LookWriter,
    looks: &LooksOf<T>,
    row: &RowOf<T>,
    canvas: CanvasItem<T>,
) {
    let Some(thing) = T::describe(looks, row).filter(|thing| writer.maker.can_show(thing)) else {
        return writer.erase(canvas);
    };
    let drawing = match thing.is_cut {
        true => T::cut(looks, row, thing.look, &mut writer.maker.images),
        false => writer.maker.make(&thing),
    };
    writer.draw(canvas, &thing, drawing);
}

/// Does less than [`redraw`], unless a flipbook turns its page.
#[inline]
fn animate<T: Drawable>(
    writer: &mut LookWriter,
    looks: &LooksOf<T>,
    row: &RowOf<T>,
    mut canvas: CanvasItem<T>,
) {
    let (Some(thing), Some(piece)) = (T::describe(looks, row), &mut canvas.piece) else { return };
    let (choice, choices) = piece.detail.choice;
    if thing.is_changing
        || thing.look.flipbook.is_some()
            && thing.choose(choices as usize).is_some_and(|now| now != choice as usize)
    {
        redraw::<T>(writer, looks, row, canvas);
    } else if piece.detail.presence != thing.presence {
        piece.detail.presence = thing.presence;
    }
}

/// A piece that the game has kept by removing its `T` stays as it is, and is a sprite if it was batched in 2D.
fn keep_pieces<T: Drawable>(
    mut commands: Commands,
    images: Res<Assets<Image>>,
    clock: Res<LookClock>,
    mut kept: Query<
        (Entity, &mut Piece, Has<Batched>, Has<Billboard>),
        (With<Drawn<T>>, Without<T>),
    >,
) {
    for (entity, mut piece, is_batched, is_billboard) in &mut kept {
        piece.stop_aging(clock.0);
        let mut entity = commands.entity(entity);
        entity.try_remove::<(Drawn<T>, Animated)>().try_insert(Kept);
        if is_batched && !is_billboard {
            entity
                .try_remove::<Batched>()
                .try_insert_if_new(following_sprite(&piece, &images, clock.0));
        }
    }
}
