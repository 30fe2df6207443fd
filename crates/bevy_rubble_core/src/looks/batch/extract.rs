//! Reads batched pieces from the main world, a table at a time.

use core::ops::Range;

use bevy::{
    camera::visibility::RenderLayers,
    ecs::change_detection::{ContiguousRef, Tick},
    prelude::*,
    render::{
        Extract, MainWorld,
        renderer::{RenderDevice, RenderQueue},
    },
};

use super::{
    mirror::{Change, Mirrors, RowStyle, Rows, Source},
    quad::{Pose, add_attitude, pack_billboard, pack_pose, pack_style},
    stamps::Remains,
};
use crate::{
    looks::{
        markers::{Batched, Billboard},
        shadow::{Shadow, ShadowStyle},
    },
    model::{
        over_life::LookClock,
        piece::{Piece, shown_at},
    },
};

type Pieces<'w, 's> = Query<
    'w,
    's,
    (
        Entity,
        Ref<'static, Piece>,
        Ref<'static, GlobalTransform>,
        Option<Ref<'static, RenderLayers>>,
        Option<Ref<'static, InheritedVisibility>>,
        Option<&'static Shadow>,
        Has<Billboard>,
    ),
    (With<Batched>, Without<Sprite>),
>;

pub(super) fn extract_pieces(
    mut mirrors: ResMut<Mirrors>,
    device: Res<RenderDevice>,
    queue: Res<RenderQueue>,
    world: Res<MainWorld>,
    pieces: Extract<Pieces>,
    shadows: Extract<Res<ShadowStyle>>,
) {
    let clock = world.resource::<LookClock>().0;
    mirrors.update(&device, &queue, clock, **shadows, |mirrors| {
        // First, since they grow least, and so keep their slots if the device runs out.
        if let Some(remains) = world.get_resource::<Remains>() {
            remains.stamps.copy_to(mirrors, remains.z);
        }
        copy_tables(mirrors, &world, &pieces, **shadows);
    });
}

fn copy_tables(mirrors: &mut Mirrors, world: &World, pieces: &Pieces, shadows: ShadowStyle) {
    let Ok(tables) = pieces.contiguous_iter() else {
        return copy_without_tables(mirrors, world, pieces, shadows);
    };
    for (entities, pieces, poses, layers, visibility, drops, is_3d) in tables {
        let Some(&first) = entities.first() else { continue };
        let id = world.entity(first).location().table_id.as_usize();
        let drops = drops.filter(|_| shadows.is_cast_by(world.entity(first)));
        let table = Table {
            ticks: Some(Ticks {
                poses: poses.changed_ticks_slice(),
                styles: [
                    pieces.changed_ticks_slice(),
                    layers.as_ref().map_or(&[], ContiguousRef::changed_ticks_slice),
                    visibility.as_ref().map_or(&[], ContiguousRef::changed_ticks_slice),
                ],
                last_run: poses.last_run_tick(),
                this_run: poses.this_run_tick(),
            }),
            entities,
            pieces: &pieces,
            poses: &poses,
            layers: layers.as_deref().unwrap_or_default(),
            visibility: visibility.as_deref().unwrap_or_default(),
            drops: drops.unwrap_or_default(),
            is_3d,
        };
        mirrors.copy(source_of(id, is_3d, drops.is_some()), &table);
    }
}

fn source_of(table: usize, is_3d: bool, casts: bool) -> Source {
    match (is_3d, casts) {
        (true, _) => Source::Billboards(table),
        (false, true) => Source::Casters(table),
        (false, false) => Source::Table(table),
    }
}

/// Bevy gives no slices if the game has a sparse-set disabling component. Then everything is
/// gathered, and uploaded, in every frame.
fn copy_without_tables(mirrors: &mut Mirrors, world: &World, query: &Pieces, style: ShadowStyle) {
    for source in [Source::Table(0), Source::Billboards(0), Source::Casters(0)] {
        let rows = query.iter().filter(|row| {
            let casts = row.5.is_some() && style.is_cast_by(world.entity(row.0));
            source_of(0, row.6, casts) == source && row.4.is_none_or(|shown| shown.get())
        });
        let rows = rows.map(|(entity, piece, pose, layers, _, drop, _)| {
            let layers = layers.as_deref().cloned().unwrap_or_default();
            (entity, (*piece).clone(), *pose, layers, drop.cloned().unwrap_or_default())
        });
        let (entities, pieces, poses, layers, drops): (Vec<_>, Vec<_>, Vec<_>, Vec<_>, Vec<_>) =
            rows.collect();
        let table = Table {
            entities: &entities,
            pieces: &pieces,
            poses: &poses,
            layers: &layers,
            visibility: &[],
            drops: &drops,
            ticks: None,
            is_3d: source == Source::Billboards(0),
        };
        mirrors.copy(source, &table);
    }
}

/// A table's columns. Those that it lacks are empty.
struct Table<'a> {
    entities: &'a [Entity],
    pieces: &'a [Piece],
    poses: &'a [GlobalTransform],
    layers: &'a [RenderLayers],
    visibility: &'a [InheritedVisibility],
    drops: &'a [Shadow],
    is_3d: bool,
    /// Without this, anything may have changed.
    ticks: Option<Ticks<'a>>,
}

#[derive(Clone, Copy)]
struct Ticks<'a> {
    poses: &'a [Tick],
    styles: [&'a [Tick]; 3],
    last_run: Tick,
    this_run: Tick,
}

impl Ticks<'_> {
    /// `Tick::is_newer_than` for many ticks, in a form that the compiler turns into vector code.
    #[inline]
    fn any_changed(&self, column: &[Tick], rows: Range<usize>) -> bool {
        let age = |tick: Tick| self.this_run.get().wrapping_sub(tick.get());
        let ticks = column.get(rows).unwrap_or_default();
        ticks.iter().fold(false, |any, &tick| any | (age(tick) < age(self.last_run)))
    }
}

impl Rows for Table<'_> {
    fn count(&self) -> usize {
        self.entities.len()
    }

    #[inline]
    fn ids(&self, rows: Range<usize>) -> impl Iterator<Item = u64> {
        self.entities[rows].iter().map(|entity| entity.to_bits())
    }

    #[inline]
    fn change(&self, rows: Range<usize>) -> Change {
        match self.ticks {
            Some(ticks)
                if !ticks.styles.iter().any(|column| ticks.any_changed(column, rows.clone())) =>
            {
                let moved = !self.drops.is_empty() || ticks.any_changed(ticks.poses, rows);
                if moved { Change::Poses } else { Change::Nothing }
            }
            _ => Change::Anything,
        }
    }

    #[inline]
    fn is_restyled(&self, row: usize) -> bool {
        self.ticks.is_none_or(|ticks| {
            ticks.styles.iter().any(|column| ticks.any_changed(column, row..row + 1))
        })
    }

    #[inline]
    fn poses(&self, rows: Range<usize>) -> impl Iterator<Item = Pose> {
        self.poses[rows.clone()].iter().zip(rows).map(|(pose, row)| match self.is_3d {
            true => pack_billboard(pose),
            false => pack_pose(pose, self.drops.get(row).map_or(0., |drop| drop.0)),
        })
    }

    #[inline]
    fn style(&self, row: usize) -> Option<RowStyle<'_>> {
        let piece = &self.pieces[row];
        let aging = Some(&piece.detail).filter(|detail| detail.ages());
        let (color, size) = if aging.is_some() {
            (piece.tint, piece.size * piece.detail.presence)
        } else {
            shown_at(piece, 0.)
        };
        let mut packed = pack_style(&piece.detail.picture, size, color);
        add_attitude(&mut packed, &piece.detail);
        self.visibility.get(row).is_none_or(|visible| visible.get()).then(|| RowStyle {
            packed,
            image: piece.detail.picture.image.id(),
            is_additive: piece.detail.is_additive,
            layers: self.layers.get(row).unwrap_or_default(),
            aging,
            tie: piece.detail.order,
        })
    }
}
