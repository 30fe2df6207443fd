//! Keeps the GPU's copy of each list of pieces the same as the list, uploading only what changed.

use core::ops::Range;

use bevy::{
    camera::visibility::RenderLayers,
    platform::collections::HashMap,
    prelude::*,
    render::renderer::{RenderDevice, RenderQueue},
};

use super::{
    order::{Filing, Order},
    quad::{POSITION, Packed},
    sheets::{LAYER, LINE, Sheet},
};
use crate::determinism::order::sort_key;

/// Names a list of pieces.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Source {
    Table(usize),
    ShadowsOfTable(usize),
    Page(u64),
}

/// What has changed in some rows.
#[derive(PartialEq)]
pub(super) enum Change {
    Nothing,
    Poses,
    Anything,
}

/// How a visible row is drawn.
pub(super) struct RowStyle<'a> {
    pub packed: Packed,
    pub image: AssetId<Image>,
    pub is_additive: bool,
    pub layers: &'a RenderLayers,
    pub tie: u32,
}

/// A list of pieces.
pub(super) trait Rows {
    fn len(&self) -> usize;
    /// A number that differs whenever anything in the list does, if there is a cheap one.
    fn version(&self) -> Option<u64>;
    /// A number for each row, which differs if another piece has taken its place. Never 0.
    fn ids(&self, rows: Range<usize>) -> impl Iterator<Item = u64>;
    /// What has changed since the last frame, in rows whose ids have not.
    fn change(&self, rows: Range<usize>) -> Change;
    fn poses(&self, rows: Range<usize>) -> impl Iterator<Item = Packed>;
    fn style(&self, row: usize) -> Option<RowStyle<'_>>;
}

/// The copy of one list, in a run of slots.
#[derive(Default)]
struct Mirror {
    slots: Range<usize>,
    ids: Vec<u64>,
    filings: Vec<Filing>,
    version: Option<u64>,
    /// Whether its list has been seen in this frame.
    is_alive: bool,
}

impl Mirror {
    fn resize(&mut self, len: usize, order: &mut Order) {
        for (row, filed) in self.filings.iter_mut().enumerate().skip(len) {
            order.refile(self.slots.start + row, filed, Filing::NONE, 0);
        }
        self.ids.resize(len, 0);
        self.filings.resize(len, Filing::NONE);
    }
}

/// Slots are handed out in turn and never reused. When they run out, everything starts again.
#[derive(Resource)]
pub(super) struct Mirrors {
    mirrors: HashMap<Source, Mirror>,
    pub order: Order,
    pub poses: Sheet,
    pub styles: Sheet,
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
            poses: Sheet::new(device, queue, layers),
            styles: Sheet::new(device, queue, layers),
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
        lists: impl Fn(&mut Self),
    ) {
        (self.wanted, self.overflowed) = (0, false);
        lists(self);
        let most = device.limits().max_texture_array_layers as usize;
        let (layers, wanted) =
            (self.free.end / LAYER, (self.wanted * 3 / 2).div_ceil(LAYER).max(2));
        let can_fit_more = layers < most || self.wanted <= self.free.end;
        if (self.overflowed && can_fit_more) || wanted * 4 < layers {
            *self = Self { reported: self.reported, ..Self::new(device, queue, wanted.min(most)) };
            lists(self);
        }
        if self.overflowed && !core::mem::replace(&mut self.reported, true) {
            error!(
                "Some pieces are not drawn: this device has room for about {} pieces, shadows and \
                 remains. Lower the budgets.",
                most * LAYER * 4 / 5
            );
        }

        self.mirrors.retain(|_, mirror| {
            if !mirror.is_alive {
                mirror.resize(0, &mut self.order);
            }
            core::mem::take(&mut mirror.is_alive)
        });
        self.poses.upload();
        self.styles.upload();
        self.order.finish(device, queue);
    }

    pub fn copy(&mut self, source: Source, rows: &impl Rows) {
        let Self { order, poses, styles, free, .. } = self;
        let mirror = self.mirrors.entry(source).or_default();
        let with_room = (rows.len() * 5 / 4).next_multiple_of(LINE);
        self.wanted += with_room;
        if rows.len() > mirror.slots.len() && free.len() > mirror.slots.len() {
            mirror.resize(0, order);
            *mirror =
                Mirror { slots: free.start..free.end.min(free.start + with_room), ..default() };
            free.start = mirror.slots.end;
        }
        mirror.is_alive = true;
        self.overflowed |= rows.len() > mirror.slots.len();
        if core::mem::replace(&mut mirror.version, rows.version())
            .is_some_and(|old| Some(old) == rows.version())
        {
            return;
        }

        // Pages of stamps are drawn first, from the oldest.
        let page = if let Source::Page(id) = source { id } else { u64::MAX };
        mirror.resize(rows.len().min(mirror.slots.len()), order);
        let lines = mirror.ids.chunks_mut(LINE).zip(mirror.filings.chunks_mut(LINE));
        for (first, (ids, filings)) in (0..).step_by(LINE).zip(lines) {
            let (line, slot) = (first..first + ids.len(), mirror.slots.start + first);
            let differences =
                rows.ids(line.clone()).zip(&*ids).fold(0, |all, (new, old)| all | (new ^ old));
            let change =
                if differences == 0 { rows.change(line.clone()) } else { Change::Anything };
            if change == Change::Nothing {
                continue;
            }
            let depths = poses.write_line(slot, rows.poses(line.clone())).iter();
            let depths = depths.map(|pose| sort_key(f32::from_bits(pose[POSITION + 2])));
            let slots = (slot..).zip(filings).zip(depths);
            if change == Change::Poses {
                slots.for_each(|((slot, filed), z)| order.set_depth(slot, filed, z));
                continue;
            }
            ids.iter_mut().zip(rows.ids(line.clone())).for_each(|(old, new)| *old = new);
            let packed = line.zip(slots).map(|(row, ((slot, filed), z))| {
                let style = rows.style(row);
                let new = style.as_ref().map_or(Filing::NONE, |style| Filing {
                    tie: style.tie,
                    group: order.find(
                        page,
                        (style.image, style.is_additive),
                        style.layers,
                        filed.group,
                    ),
                });
                order.refile(slot, filed, new, z);
                style.map_or([0; 8], |style| style.packed)
            });
            styles.write_line(slot, packed);
        }
    }
}
