//! The order that pieces are drawn in. It is kept from frame to frame, since few pieces change
//! their z.

use std::collections::BTreeMap;

use bevy::{
    camera::visibility::RenderLayers,
    prelude::*,
    render::{
        render_resource::{BufferUsages, RawBufferVec},
        renderer::{RenderDevice, RenderQueue},
    },
};

/// A slot, with the sort key of its z and what settles a tie.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub z: u32,
    pub tie: u32,
    pub slot: u32,
}

/// Sorts from back to front. When all pieces move in z, a comparison sort would make a frame a
/// third longer.
pub(super) fn sort(entries: &mut [Entry]) {
    radsort::sort_by_key(entries, |entry| entry.z);
    for level in entries.chunk_by_mut(|a, b| a.z == b.z) {
        level.sort_by_key(|entry| entry.tie);
    }
}

/// The most draw calls that mixed images and blendings get. Past it, pieces are drawn in slabs of
/// depth, a group at a time within each.
const MAX_RUNS: usize = 512;

/// Visits each run of sorted `entries` whose ties, which are their groups, are the same, with the z
/// to draw it at.
pub(super) fn for_each_run(
    mut entries: &mut [Entry],
    cuts: &[u32],
    groups: usize,
    mut visit: impl FnMut(u32, &[Entry]),
) {
    let same_group = |a: &Entry, b: &Entry| a.tie == b.tie;
    let is_exact = groups == 1 || entries.chunk_by(same_group).nth(MAX_RUNS).is_none();
    let longest =
        if is_exact { usize::MAX } else { entries.len().div_ceil((MAX_RUNS / groups).max(1)) };
    while let Some(&Entry { z, .. }) = entries.first() {
        let next_cut = cuts.get(cuts.partition_point(|&cut| cut <= z));
        let length =
            next_cut.map_or(entries.len(), |&cut| entries.partition_point(|entry| entry.z < cut));
        let Some(slab) = entries.split_off_mut(..length.min(longest)) else { break };
        if !is_exact {
            slab.sort_by_key(|entry| entry.tie);
        }
        for run in slab.chunk_by(same_group) {
            visit(z, run);
        }
    }
}

/// What the pieces of one draw call share.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct GroupKey {
    /// Keeps each page of stamps apart, so that a change to one costs no more than that page.
    pub page: u64,
    /// Before the image, so that at one z light is added last.
    pub is_additive: bool,
    pub image: AssetId<Image>,
    pub layers: RenderLayers,
    pub is_3d: bool,
}

/// Where a slot is in the order, apart from its z.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Filing {
    /// Settles the order among pieces at one z.
    pub tie: u32,
    pub group: u32,
}

impl Filing {
    /// A slot that is not drawn.
    pub const NONE: Self = Self { tie: 0, group: u32::MAX };
}

pub(super) struct Group {
    pub key: GroupKey,
    /// From back to front.
    pub entries: Vec<Entry>,
    /// The entries' slots, which are the instances that are drawn.
    pub slots: RawBufferVec<u32>,
    added: Vec<Entry>,
    /// Whether any of its entries have been removed in this frame, and whether any have a new z.
    has_removed: bool,
    has_moved: bool,
}

#[derive(Default)]
pub(super) struct Order {
    /// Empty groups wait in `spare` to be used again.
    groups: Vec<Group>,
    spare: Vec<u32>,
    by_key: BTreeMap<GroupKey, u32>,
    /// A bit for each slot whose entry has been removed in this frame.
    removed: Vec<u64>,
    /// The sort key of each slot's z.
    depths: Vec<u32>,
    /// Where each slot is, if it is in 3D.
    pub positions: Vec<Vec3>,
}

impl Order {
    pub fn new(slots: usize) -> Self {
        Self { removed: vec![0; slots.div_ceil(32)], depths: vec![0; 2 * slots], ..default() }
    }

    /// A piece's shadow is filed as a slot this far past its own, which the textures do not have.
    pub fn first_shadow(&self) -> usize {
        self.depths.len() / 2
    }

    /// The groups with their numbers, in the order that they are drawn in if their z is the same.
    pub fn groups(&self) -> impl Iterator<Item = (u32, &Group)> {
        self.by_key.values().map(|&number| (number, self.group(number)))
    }

    pub fn group(&self, number: u32) -> &Group {
        &self.groups[number as usize]
    }

    /// The number of the group for these pieces. It is most often `likely`.
    #[inline]
    pub fn find(
        &mut self,
        page: u64,
        (image, is_additive, is_3d): (AssetId<Image>, bool, bool),
        layers: &RenderLayers,
        likely: u32,
    ) -> u32 {
        let fits = |Group { key, entries, added, .. }: &Group| {
            // An empty group is a spare.
            !(entries.is_empty() && added.is_empty())
                && key.page == page
                && key.image == image
                && key.is_3d == is_3d
                && key.is_additive == is_additive
                && key.layers == *layers
        };
        if self.groups.get(likely as usize).is_some_and(fits) {
            return likely;
        }
        *self
            .by_key
            .entry(GroupKey { page, is_additive, image, layers: layers.clone(), is_3d })
            .or_insert_with_key(|key| {
                let slots = RawBufferVec::new(BufferUsages::VERTEX);
                let group = Group {
                    key: key.clone(),
                    entries: default(),
                    slots,
                    added: default(),
                    has_removed: false,
                    has_moved: false,
                };
                let number = self.spare.pop().unwrap_or(self.groups.len() as u32);
                match self.groups.get_mut(number as usize) {
                    Some(spare) => *spare = group,
                    None => self.groups.push(group),
                }
                number
            })
    }

    /// Notes where some slots in 3D are, from `first` on.
    #[inline]
    pub fn set_positions(&mut self, first: usize, positions: impl Iterator<Item = Vec3>) {
        self.positions.resize(self.first_shadow(), Vec3::ZERO);
        for (old, new) in self.positions[first..].iter_mut().zip(positions) {
            *old = new;
        }
    }

    /// Gives slots a new z each, as a sort key, from `first` on.
    #[inline]
    pub fn set_depths(
        &mut self,
        first: usize,
        filed: &[Filing],
        depths: impl Iterator<Item = u32>,
    ) {
        for ((old, z), filed) in self.depths[first..].iter_mut().zip(depths).zip(filed) {
            if *old != z {
                *old = z;
                if let Some(group) = self.groups.get_mut(filed.group as usize) {
                    group.has_moved = true;
                }
            }
        }
    }

    /// Moves `slot` from where `filed` has it to `new`, at `z`, unless they are the same. At most
    /// once for a slot in a frame.
    #[inline]
    pub fn refile(&mut self, slot: usize, filed: &mut Filing, new: Filing, z: u32) {
        if *filed == new {
            return;
        }
        self.depths[slot] = z;
        if let Some(group) = self.groups.get_mut(filed.group as usize) {
            self.removed[slot / 64] |= 1 << (slot % 64);
            group.has_removed = true;
        }
        if let Some(group) = self.groups.get_mut(new.group as usize) {
            group.added.push(Entry { z, tie: new.tie, slot: slot as u32 });
        }
        *filed = new;
    }

    /// Applies this frame's changes, and uploads the groups that they touch.
    pub fn finish(&mut self, device: &RenderDevice, queue: &RenderQueue) {
        let mut any_removed = false;
        self.by_key.retain(|_, &mut number| {
            let group = &mut self.groups[number as usize];
            any_removed |= group.has_removed;
            if group.has_removed || group.has_moved || !group.added.is_empty() {
                group.apply_changes(&self.removed, &self.depths);
                let slots = group.slots.values_mut();
                slots.clear();
                slots.extend(group.entries.iter().map(|entry| entry.slot));
                // With room to grow, or each new piece would need a new buffer.
                group.slots.reserve(group.entries.len().next_power_of_two(), device);
                group.slots.write_buffer(device, queue);
            }
            if group.entries.is_empty() {
                self.spare.push(number);
            }
            !group.entries.is_empty()
        });
        if any_removed {
            self.removed.fill(0);
        }
    }
}

impl Group {
    fn apply_changes(&mut self, removed: &[u64], depths: &[u32]) {
        if core::mem::take(&mut self.has_removed) {
            self.entries
                .retain(|entry| removed[entry.slot as usize / 64] >> (entry.slot % 64) & 1 == 0);
        }
        if core::mem::take(&mut self.has_moved) {
            for entry in &mut self.entries {
                entry.z = depths[entry.slot as usize];
            }
            sort(&mut self.entries);
        }
        self.entries.append(&mut self.added);
        // The stable sort finds what is in order already, and merges the rest into it.
        self.entries.sort_by_key(|entry| u64::from(entry.z) << 32 | u64::from(entry.tie));
    }
}
