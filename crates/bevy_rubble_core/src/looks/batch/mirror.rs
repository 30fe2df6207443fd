//! Keeps the GPU's copy of each list of pieces the same as the list, uploading only what changed.

use core::ops::Range;

use bevy::{
    camera::visibility::RenderLayers,
    platform::collections::HashMap,
    prelude::*,
    render::{
        render_resource::UniformBuffer,
        renderer::{RenderDevice, RenderQueue},
    },
};

use super::{
    curves::CurveTable,
    order::{Filing, Order},
    quad::{Globals, POSITION, Pose, Style, add_life},
    texture::{BatchTexture, LAYER, LINE},
};
use crate::{law::order::sort_key, looks::shadow::ShadowStyle, model::piece::PieceDetail};

/// Names a list of pieces.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Source {
    /// The pieces in one of Bevy's tables.
    Table(usize),
    /// The same, if they are in 3D.
    Billboards(usize),
    /// The same, if they cast shadows.
    Casters(usize),
    /// Pictures that are not entities. At one z they are drawn first, from the lowest number.
    Page(u64),
}

/// What has changed in some rows.
#[derive(PartialEq)]
pub(super) enum Change {
    /// They are as they were.
    Nothing,
    /// They may have moved.
    Poses,
    /// They may have moved, and look different.
    Anything,
}

/// How a visible row is drawn.
pub(super) struct RowStyle<'a> {
    /// What the GPU needs.
    pub packed: Style,
    /// The piece that it is, if it ages.
    pub aging: Option<&'a PieceDetail>,
    /// The image that it is a part of.
    pub image: AssetId<Image>,
    /// Whether it adds its light.
    pub is_additive: bool,
    /// The cameras that see it.
    pub layers: &'a RenderLayers,
    /// At one z, a higher number is drawn in front.
    pub tie: u32,
}

/// A list of pieces.
pub(super) trait Rows {
    /// How many there are.
    fn count(&self) -> usize;
    /// A number for each row, which differs if another piece has taken its place. Never 0.
    fn ids(&self, rows: Range<usize>) -> impl Iterator<Item = u64>;
    /// What has changed since the last frame, in rows whose ids have not.
    fn change(&self, rows: Range<usize>) -> Change;
    /// Whether this one may look different.
    fn is_restyled(&self, row: usize) -> bool;
    /// Where they are.
    fn poses(&self, rows: Range<usize>) -> impl Iterator<Item = Pose>;
    /// How one is drawn, if it is.
    fn style(&self, row: usize) -> Option<RowStyle<'_>>;
}

/// The copy of one list, in a run of slots.
#[derive(Default)]
struct Mirror {
    slots: Range<usize>,
    ids: Vec<u64>,
    filings: Vec<Filing>,
    /// Empty unless its pieces cast shadows.
    shadows: Vec<Filing>,
    /// In whole lines. With this, a line in which one piece has changed is uploaded without reading
    /// the others.
    styles: Vec<Style>,

    /// Whether its list has been seen in this frame.
    is_alive: bool,
}

impl Mirror {
    fn resize(&mut self, len: usize, casts: bool, order: &mut Order) {
        let shadows = (&mut self.shadows, order.first_shadow(), if casts { len } else { 0 });
        for (filings, offset, len) in [(&mut self.filings, 0, len), shadows] {
            for (row, filed) in filings.iter_mut().enumerate().skip(len) {
                order.refile(offset + self.slots.start + row, filed, Filing::NONE, 0);
            }
            filings.resize(len, Filing::NONE);
        }
        self.ids.resize(len, 0);
        self.styles.resize(len.next_multiple_of(LINE), default());
    }
}

/// Slots are handed out in turn and never reused. When they run out, everything starts again.
#[derive(Resource)]
pub(super) struct Mirrors {
    mirrors: HashMap<Source, Mirror>,
    pub order: Order,
    pub poses: BatchTexture<8>,
    pub styles: BatchTexture<12>,
    pub curves: CurveTable,
    pub globals: UniformBuffer<Globals>,
    shadows: ShadowStyle,
    free: Range<usize>,
    /// The slots that this frame's lists would take if they started again.
    wanted: usize,
    /// Whether some of this frame's pieces had no slot.
    overflowed: bool,
    reported: bool,
}

impl FromWorld for Mirrors {
    fn from_world(world: &mut World) -> Self {
        Self::new(world.resource(), world.resource(), 2)
    }
}

impl Mirrors {
    fn new(device: &RenderDevice, queue: &RenderQueue, layers: usize) -> Self {
        Self {
            mirrors: default(),
            order: Order::new(layers * LAYER),
            poses: BatchTexture::new(device, queue, layers),
            styles: BatchTexture::new(device, queue, layers),
            curves: default(),
            globals: default(),
            shadows: default(),
            free: 0..layers * LAYER,
            wanted: 0,
            overflowed: false,
            reported: false,
        }
    }

    /// Brings everything up to date. `lists` must call [`copy`](Self::copy) for every list.
    pub fn update(
        &mut self,
        device: &RenderDevice,
        queue: &RenderQueue,
        clock: f64,
        shadows: ShadowStyle,
        lists: impl Fn(&mut Self),
    ) {
        self.wanted = 0;
        self.overflowed = false;
        self.shadows = shadows;
        lists(self);
        let most = device.limits().max_texture_array_layers as usize;
        let layers = self.free.end / LAYER;
        let wanted = (self.wanted * 3 / 2).div_ceil(LAYER).max(2);
        let can_fit_more = layers < most || self.wanted <= self.free.end;
        if (self.overflowed && can_fit_more) || wanted * 4 < layers || self.curves.is_stale() {
            *self = Self {
                reported: self.reported,
                shadows,
                ..Self::new(device, queue, wanted.min(most))
            };
            lists(self);
        }
        if self.overflowed && !core::mem::replace(&mut self.reported, true) {
            error!(
                "Some pieces are not drawn: this device has room for about {} pieces and \
                 remains. Lower the budgets.",
                most * LAYER * 4 / 5
            );
        }

        self.mirrors.retain(|_, mirror| {
            if !mirror.is_alive {
                mirror.resize(0, false, &mut self.order);
            }
            core::mem::take(&mut mirror.is_alive)
        });
        self.poses.upload();
        self.curves.upload(device, queue);
        self.globals.set(Globals::new(clock, shadows, self.order.first_shadow()));
        self.globals.write_buffer(device, queue);
        self.order.finish(device, queue);
    }

    /// Brings the copy of one list up to date.
    pub fn copy(&mut self, source: Source, rows: &impl Rows) {
        let Self { order, poses, styles, curves, shadows, free, .. } = self;
        let mirror = self.mirrors.entry(source).or_default();
        let with_room = (rows.count() * 5 / 4).next_multiple_of(LINE);
        self.wanted += with_room;
        if rows.count() > mirror.slots.len() && free.len() > mirror.slots.len() {
            mirror.resize(0, false, order);
            *mirror =
                Mirror { slots: free.start..free.end.min(free.start + with_room), ..default() };
            free.start = mirror.slots.end;
        }
        mirror.is_alive = true;
        self.overflowed |= rows.count() > mirror.slots.len();

        let page = if let Source::Page(id) = source { id } else { u64::MAX };
        let casts = matches!(source, Source::Casters(_));
        let first_shadow = order.first_shadow();
        mirror.resize(rows.count().min(mirror.slots.len()), casts, order);
        let is_3d = matches!(source, Source::Billboards(_));
        let mut restyled = 0..0;
        let mut group = u32::MAX;
        let mut stale = Vec::new();
        for first in (0..mirror.ids.len()).step_by(LINE) {
            let line = first..mirror.ids.len().min(first + LINE);
            let slot = mirror.slots.start + first;
            let ids = &mut mirror.ids[line.clone()];
            let filings = &mut mirror.filings[line.clone()];
            let shadow_filings = mirror.shadows.get_mut(line.clone()).unwrap_or_default();
            let differences =
                rows.ids(line.clone()).zip(&*ids).fold(0, |all, (new, old)| all | (new ^ old));
            let change = rows.change(line.clone());
            if differences == 0 && change == Change::Nothing {
                continue;
            }
            let written = poses.write_line(slot, rows.poses(line.clone()));
            if is_3d {
                order.set_positions(
                    slot,
                    written.iter().map(|pose| {
                        Vec3::from_array(
                            [0, 1, 2].map(|axis| f32::from_bits(pose[POSITION + axis])),
                        )
                    }),
                );
            }
            // In 3D, each camera has an order of its own.
            let z = |pose: &Pose| f32::from_bits(pose[POSITION + 2]);
            let depth = |pose: &Pose| if is_3d { 0 } else { sort_key(z(pose)) };
            let shadow_depth = |pose: &Pose| sort_key(shadows.z(z(pose)));
            stale.clear();
            if differences != 0 || change == Change::Anything {
                for (at, (old, id)) in ids.iter_mut().zip(rows.ids(line)).enumerate() {
                    if core::mem::replace(old, id) != id || rows.is_restyled(first + at) {
                        stale.push(at);
                    }
                }
            }
            for &at in &stale {
                let mut new = Filing::NONE;
                if let Some(mut style) = rows.style(first + at) {
                    group = order.find(
                        page,
                        (style.image, style.is_additive, is_3d),
                        style.layers,
                        group,
                    );
                    // Light adds up the same in any order, so pieces that swap places need no
                    // sorting.
                    new = Filing {
                        tie: if style.is_additive || is_3d { 0 } else { style.tie },
                        group,
                    };
                    if let Some(piece) = style.aging {
                        add_life(&mut style.packed, &piece.life, curves.place(&piece.curves));
                    }
                    mirror.styles[first + at] = style.packed;
                }
                order.refile(slot + at, &mut filings[at], new, depth(&written[at]));
                if let Some(filed) = shadow_filings.get_mut(at) {
                    // Shadows darken the same in any order.
                    let new = Filing { tie: 0, ..new };
                    order.refile(first_shadow + slot + at, filed, new, shadow_depth(&written[at]));
                }
            }
            order.set_depths(slot, filings, written.iter().map(depth));
            order.set_depths(first_shadow + slot, shadow_filings, written.iter().map(shadow_depth));
            if stale.is_empty() {
                continue;
            }
            if restyled.end != first {
                styles.upload_lines(mirror.slots.start + restyled.start, &mirror.styles[restyled]);
                restyled = first..first;
            }
            restyled.end += LINE;
        }
        styles.upload_lines(mirror.slots.start + restyled.start, &mirror.styles[restyled]);
    }
}
