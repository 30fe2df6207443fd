//! Tells the driver how each chunk is drawn: as a part of its victim's picture, with its
//! `Blastable`'s look, or with its kind's.

use bevy::{ecs::system::SystemParam, math::DVec3, prelude::*};
use bevy_rubble_core::{
    Look,
    internal::{
        Animated, Description, Drawable, Drawing, LOST_IMAGE, Lifespan, LooksOf, Plane, RowOf,
        ShadowStyle, Shared, Warnings, cut_style, is_off,
    },
};

use super::{
    appearance::{Appearance, SMALLEST},
    plain::{ChunkLooks3d, Wardrobe},
    settings::ChunkLooks,
};
use crate::{
    cutting::looks::{cut_art::CutArt, cuts::Cuts, grids::Cell},
    model::{BlastState, Chunk, ChunkArt, ChunkTraits, Resting},
};

/// The seconds in which a piece slides to its chunk, if its grid did not fit the sprite.
const SETTLING: f32 = 0.25;

/// Where chunks' looks are.
#[derive(SystemParam)]
pub struct ChunkStyles<'w, 's> {
    looks: Res<'w, ChunkLooks>,
    looks_3d: Option<Res<'w, ChunkLooks3d>>,
    state: Res<'w, BlastState>,
    shadows: Res<'w, ShadowStyle>,
    cuts: Res<'w, Cuts>,
    warnings: Res<'w, Warnings>,
    with_art: Query<'w, 's, (), With<ChunkArt>>,
    known: Local<'s, Conditions>,
}

/// What every chunk's look depends on, as last noticed.
#[derive(Clone, Copy, Default, PartialEq)]
struct Conditions {
    is_flat: bool,
    has_3d: bool,
    has_shadows: bool,
    origin: DVec3,
}

impl Drawable for Chunk {
    type Looks = ChunkStyles<'static, 'static>;
    type Row = (
        &'static Chunk,
        Option<&'static ChunkArt>,
        Option<&'static ChunkTraits>,
        Option<&'static Resting>,
        &'static Transform,
    );
    type Animating = With<Animated>;

    fn notice_restyling(styles: &mut LooksOf<Self>) -> bool {
        let now = Conditions {
            is_flat: styles.state.settings.space.is_flat(),
            has_3d: styles.looks_3d.is_some(),
            has_shadows: styles.shadows.darkness > 0.,
            origin: styles.state.origin,
        };
        core::mem::replace(&mut *styles.known, now) != now
            || styles.looks.is_changed()
            || styles.looks_3d.as_ref().is_some_and(Res::is_changed)
    }

    fn is_restyled(_: &LooksOf<Self>, _: &RowOf<Self>) -> bool {
        true
    }

    fn may_draw(styles: &LooksOf<Self>) -> bool {
        let Conditions { is_flat, has_3d, .. } = *styles.known;
        styles.looks.all().any(|look| !is_off(look))
            || !styles.with_art.is_empty()
            || has_3d && !is_flat
    }

    fn describe<'a>(
        styles: &'a LooksOf<Self>,
        &(chunk, art, traits, ..): &'a RowOf<Self>,
    ) -> Option<Description<'a>> {
        let is_flat = styles.known.is_flat;
        let own = art.and_then(|art| art.look.get());
        let victim = art.and_then(|art| art.victim.get::<Appearance>());
        let pieces = art.zip(victim).and_then(|(art, victim)| victim.pieces_of(art.emission));
        let piece = pieces.and_then(Shared::get::<CutArt>).and_then(|all| all.piece(chunk.index));
        let (look, fallback) = if piece.is_some_and(|piece| piece.is_drawn) {
            (styles.looks.for_pieces(own, chunk.kind, is_flat), styles.looks.look(chunk.kind))
        } else {
            Wardrobe { looks: &styles.looks, looks_3d: styles.looks_3d.as_deref(), is_flat }
                .choose(own, chunk.kind)
        };
        let variant = chunk.variant();
        // Extras are not made of their victim.
        let substance =
            victim.filter(|_| art.is_some_and(|art| art.emission == 0) || pieces.is_some());
        let whole =
            art.zip(victim).and_then(|(art, victim)| victim.cut(art.emission)).filter(|_| is_flat);
        let is_cut = whole.is_some_and(|(whole, _)| whole.picture.image != LOST_IMAGE)
            || piece.is_some_and(|piece| piece.is_drawn);
        let has_no_grid =
            || !art.zip(victim).is_some_and(|(art, victim)| victim.has_grid(art.emission));
        if own.is_some_and(|look| cut_style(look).0) && has_no_grid() && pieces.is_none() {
            styles.warnings.once("A look's `shards` does nothing, since its Blastable has no `grid` that cuts a victim.");
        }
        Some(Description {
            fallback,
            variant,
            faces_velocity: traits.is_some_and(|traits| traits.face_velocity),
            surface: victim.and_then(|victim| victim.surface).and_then(|(point, normal)| {
                Plane::new((point + styles.known.origin).as_vec3(), normal)
            }),
            has_shadow: styles.known.has_shadows,
            material_color: substance.and_then(|victim| {
                victim.colors.get((variant >> 8) as usize % victim.colors.len().max(1)).copied()
            }),
            order: chunk.serial,
            seconds: chunk.age(&styles.state).into(),
            life: Lifespan { born: chunk.launched, deadline: chunk.deadline, fade: chunk.fade },
            layers: styles.looks.named_layers().or(piece
                .map_or(victim.and_then(|victim| victim.layers.as_ref()), |piece| piece.layers)),
            is_cut,
            is_changing: is_cut && victim.is_some_and(|victim| victim.is_misfit),
            tint: whole.map(|(whole, _)| whole.tint_with(look)).or(piece.map(|piece| piece.tint)),
            #[cfg(feature = "pbr")]
            material: substance.and_then(|victim| victim.material.as_ref()),
            ..Description::new(look, is_flat, chunk.radius)
        })
    }

    fn cut(
        styles: &LooksOf<Self>,
        &(chunk, art, _, resting, pose): &RowOf<Self>,
        look: &Look,
        images: &mut ResMut<Assets<Image>>,
    ) -> Option<Drawing> {
        let victim = art?.victim.get::<Appearance>()?;
        if let Some(pieces) = victim.pieces_of(art?.emission) {
            return pieces.get::<CutArt>()?.drawing(chunk.index, cut_style(look).1);
        }
        let (whole, grid) = victim.cut(art?.emission)?;
        let settled =
            if victim.is_misfit { (chunk.age(&styles.state) / SETTLING).min(1.) } else { 0. };
        let cell = Cell { whole, grid, index: chunk.index, scale: victim.scale, settled };
        let mut piece = cell.piece(look, &styles.cuts, images, &styles.warnings)?;
        if victim.is_misfit && resting.is_some() && styles.state.settings.space.has_floor() {
            // The level holds it up by a radius that is not its picture's.
            let down = (pose.rotation.inverse() * Vec3::NEG_Y).xy();
            let gap = chunk.radius - down.abs().dot(piece.size / 2.);
            piece.detail.picture.offset += down * gap / piece.size.max(SMALLEST);
        }
        Some((piece, None))
    }
}
