//! Draws rocks and chunks alike, flat and as meshes: finds the entities whose pieces are missing or
//! out of date.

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
    markers::{Animated, Batched, Billboard, Drawables, Drawn},
    sprites::{LookSprite, following_sprite},
    writer::{Canvas, CanvasItem, LookWriter},
};
use crate::model::{
    over_life::LookClock,
    piece::{Choice, Piece},
};

/// Has the looks draw now, and not only at the end of the frame.
#[derive(Event)]
pub struct DrawNow;

/// The systems that draw each `T`.
pub fn draw<T: Drawable>(world: &mut World) -> ScheduleConfigs<ScheduleSystem> {
    let ids = [world.register_component::<T>(), world.register_component::<Drawn<T>>()];
    let mut drawables = world.resource_mut::<Drawables>();
    drawables.things.push(ids[0]);
    drawables.markers.push(ids[1]);
    world.add_observer(|_: On<DrawNow>, mut commands: Commands| {
        commands.run_system_cached(update_pieces::<T>)
    });
    (keep_pieces::<T>, update_pieces::<T>).chain_ignore_deferred()
}

/// Entities that need a piece: those that are new, loaded or rolled back, and that the game does
/// not draw itself.
type Bare<T> = (
    Or<(Without<Drawn<T>>, Without<Piece>)>,
    Or<(Without<Sprite>, With<LookSprite>)>,
    (Without<SpriteMesh>, Without<Mesh2d>, Without<Mesh3d>),
);
type HasLost<T> = (With<Drawn<T>>, Without<T>);
type HasPiece<T> = (With<Drawn<T>>, With<Piece>);
type Things<'w, 's, T, F> = Query<'w, 's, (Ref<'static, T>, <T as Drawable>::Row, Canvas<T>), F>;
/// All that have a piece, those of them that have changed, those that are animated, and those that
/// need one.
type Selections<'w, 's, T> = (
    Things<'w, 's, T, (HasPiece<T>, Allow<Disabled>)>,
    Things<'w, 's, T, (HasPiece<T>, Allow<Disabled>, Changed<T>)>,
    Things<'w, 's, T, (HasPiece<T>, <T as Drawable>::Animating)>,
    Things<'w, 's, T, Bare<T>>,
);

fn update_pieces<T: Drawable>(
    mut writer: LookWriter,
    mut looks: StaticSystemParam<T::Looks>,
    mut things: ParamSet<Selections<T>>,
) {
    let art_has_changed = writer.maker.art.has_changed();
    let is_restyled = T::notice_restyling(&mut looks);
    let writer = &mut writer;
    let looks = &*looks;
    if art_has_changed || is_restyled {
        for (own, row, canvas) in &mut things.p0() {
            if art_has_changed || own.is_changed() || T::is_restyled(looks, &row) {
                redraw::<T>(writer, looks, &row, canvas);
            }
        }
    } else {
        for (_, row, canvas) in things.p1().iter_mut() {
            redraw::<T>(writer, looks, &row, canvas);
        }
    }
    for (_, row, canvas) in things.p2().iter_mut() {
        animate::<T>(writer, looks, &row, canvas);
    }
    if T::may_draw(looks) {
        for (_, row, canvas) in things.p3().iter_mut() {
            redraw::<T>(writer, looks, &row, canvas);
        }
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
fn animate<T: Drawable>(
    writer: &mut LookWriter,
    looks: &LooksOf<T>,
    row: &RowOf<T>,
    mut canvas: CanvasItem<T>,
) {
    let Some(thing) = T::describe(looks, row) else { return };
    let Some(piece) = &mut canvas.piece else { return };
    let Choice { index, out_of } = piece.detail.choice;
    if thing.is_changing
        || thing.look.flipbook.is_some()
            && thing.choose(out_of as usize).is_some_and(|now| now != index as usize)
    {
        redraw::<T>(writer, looks, row, canvas);
    } else if piece.detail.presence != thing.presence {
        piece.detail.presence = thing.presence;
    }
}

type KeptRow<'a> = (Entity, &'a mut Piece, Has<Batched>, Has<Billboard>);

/// A piece that the game has kept by removing its `T` stays as it is, and is a sprite if a sprite
/// can show it.
fn keep_pieces<T: Drawable>(
    mut commands: Commands,
    images: Res<Assets<Image>>,
    clock: Res<LookClock>,
    mut kept: Query<KeptRow, HasLost<T>>,
) {
    for (entity, mut piece, is_batched, is_billboard) in &mut kept {
        piece.stop_aging(clock.0);
        let mut entity = commands.entity(entity);
        entity.try_remove::<(Drawn<T>, Animated)>();
        if is_batched && !is_billboard && !piece.detail.is_additive {
            entity
                .try_remove::<Batched>()
                .try_insert_if_new(following_sprite(&piece, &images, clock.0));
        }
    }
}
