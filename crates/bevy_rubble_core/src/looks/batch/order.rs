//! The order that pieces are drawn in. It is kept from frame to frame, since few pieces change their z.

use std::collections::BTreeMap;

use bevy::{
    camera::visibility::RenderLayers,
    prelude::*,
    render::{
        render_resource::{BufferUsages, RawBufferVec},
        renderer::{RenderDevice, RenderQueue},
    },
};

/// What the pieces of one draw call share.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct GroupKey {
    /// Keeps each page of stamps apart, so that a change to one costs no more than that page.
    pub page: u64,
    pub image: AssetId<Image>,
    pub layers: RenderLayers,
}

/// Where a slot is in the order.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Filing {
    /// The sort key of its z.
    pub z: u32,
    /// Settles the order among pieces at one z.
    pub tie: u32,
    pub group: u32,
}

impl Filing {
    /// A slot that is not drawn.
    pub const NONE: Self = Self { z: 0, tie: 0, group: u32::MAX };
}

#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub z: u32,
    tie: u32,
    slot: u32,
}

impl Entry {
    #[inline]
    fn key(&self) -> u64 {
        u64::from(self.z) << 32 | u64::from(self.tie)
    }
}

pub(super) struct Group {
    pub key: GroupKey,
    /// From back to front.
    pub entries: Vec<Entry>,
    /// The entries' slots, which are the instances that are drawn.
    pub slots: RawBufferVec<u32>,
    added: Vec<Entry>,
    removed: usize,
}

#[derive(Default)]
pub(super) struct Order {
    /// Empty groups wait in `spare` to be used again.
    groups: Vec<Group>,
    spare: Vec<u32>,
    by_key: BTreeMap<GroupKey, u32>,
    /// A bit for each slot whose entry has been removed in this frame.
    removed: Vec<u64>,
}

impl Order {
    pub fn new(slots: usize) -> Self {
        Self { removed: vec![0; slots.div_ceil(64)], ..default() }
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
        image: AssetId<Image>,
        layers: &RenderLayers,
        likely: u32,
    ) -> u32 {
        let fits = |Group { key, .. }: &Group| {
            key.page == page && key.image == image && key.layers == *layers
        };
        if self.groups.get(likely as usize).is_some_and(fits) {
            return likely;
        }
        *self.by_key.entry(GroupKey { page, image, layers: layers.clone() }).or_insert_with_key(
            |key| {
                let slots = RawBufferVec::new(BufferUsages::VERTEX);
                let group = Group {
                    key: key.clone(),
                    entries: default(),
                    slots,
                    added: default(),
                    removed: 0,
                };
                let number = self.spare.pop().unwrap_or(self.groups.len() as u32);
                match self.groups.get_mut(number as usize) {
                    Some(spare) => *spare = group,
                    None => self.groups.push(group),
                }
                number
            },
        )
    }

    /// Moves `slot` from where `filed` has it to `new`. At most once for a slot in a frame.
    #[inline]
    pub fn refile(&mut self, slot: usize, filed: &mut Filing, new: Filing) {
        if *filed == new {
            return;
        }
        if let Some(group) = self.groups.get_mut(filed.group as usize) {
            self.removed[slot / 64] |= 1 << (slot % 64);
            group.removed += 1;
        }
        if let Some(group) = self.groups.get_mut(new.group as usize) {
            group.added.push(Entry { z: new.z, tie: new.tie, slot: slot as u32 });
        }
        *filed = new;
    }

    /// Applies this frame's changes, and uploads the groups that they touch.
    pub fn finish(&mut self, device: &RenderDevice, queue: &RenderQueue) {
        let mut any_removed = false;
        self.by_key.retain(|_, &mut number| {
            let group = &mut self.groups[number as usize];
            any_removed |= group.removed > 0;
            if group.removed > 0 || !group.added.is_empty() {
                group.apply_changes(&self.removed);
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
    fn apply_changes(&mut self, removed: &[u64]) {
        let Self { entries, added, .. } = self;
        match core::mem::take(&mut self.removed) {
            0 => {}
            all if all == entries.len() => entries.clear(),
            _ => entries
                .retain(|entry| removed[entry.slot as usize / 64] >> (entry.slot % 64) & 1 == 0),
        }
        // Flying chunks with a depth order all change their z in every frame.
        if added.len() > 256 {
            radsort::sort_by_key(added, |entry| entry.z);
            added
                .chunk_by_mut(|a, b| a.z == b.z)
                .for_each(|ties| ties.sort_unstable_by_key(Entry::key));
        } else {
            added.sort_unstable_by_key(Entry::key);
        }
        merge(entries, added);
    }
}

/// Moves all of `added` into `entries`. Both are sorted.
fn merge(entries: &mut Vec<Entry>, added: &mut Vec<Entry>) {
    if entries.is_empty() {
        return core::mem::swap(entries, added);
    }
    // From the back, so that each old entry moves once.
    let mut unmoved = entries.len();
    entries.extend_from_slice(added);
    while let Some(next) = added.pop() {
        // Searches in widening steps, since with many to add each place is near the last.
        let mut reach = 1;
        while reach < unmoved && entries[unmoved - reach].key() > next.key() {
            reach *= 2;
        }
        let from = unmoved.saturating_sub(reach);
        let place =
            from + entries[from..unmoved].partition_point(|entry| entry.key() <= next.key());
        entries.copy_within(place..unmoved, place + added.len() + 1);
        entries[place + added.len()] = next;
        unmoved = place;
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    #[test]
    fn a_merge_gives_what_a_sort_would() {
        let rng = &mut crate::determinism::rng::seeded(1);
        for (old, new) in [(0, 9), (9, 0), (1, 1), (1000, 3), (3, 1000), (700, 700)] {
            let mut sorted = |count: u32| {
                let entry = |slot| Entry { z: rng.random_range(0..99), tie: rng.random(), slot };
                let mut entries: Vec<_> = (0..count).map(entry).collect();
                entries.sort_by_key(Entry::key);
                entries
            };
            let (mut entries, mut added) = (sorted(old), sorted(new));
            let mut expected: Vec<_> = entries.iter().chain(&added).map(Entry::key).collect();
            expected.sort();
            merge(&mut entries, &mut added);
            assert!(added.is_empty() && entries.iter().map(Entry::key).eq(expected));
        }
    }
}
