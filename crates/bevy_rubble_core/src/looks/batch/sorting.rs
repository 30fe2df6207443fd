//! Sorting and merging the entries of a draw order.

/// A slot, with the sort key of its z and what settles a tie.
#[derive(Clone, Copy, Default)]
pub(super) struct Entry {
    pub z: u32,
    pub tie: u32,
    pub slot: u32,
}

impl Entry {
    #[inline]
    fn key(&self) -> u64 {
        u64::from(self.z) << 32 | u64::from(self.tie)
    }
}

/// Sorts by z, then by tie.
///
/// Flying chunks with a depth order are all sorted in every frame, from the last frame's order.
/// Dealing them into about as many buckets as there are entries then stays within the CPU's cache,
/// and leaves little for an insertion sort to do.
pub(super) fn sort(entries: &mut Vec<Entry>, scratch: &mut Scratch) {
    /// Past this many entries, a bucket gets a proper sort.
    const CROWDED: u32 = 24;
    if entries.len() < 512 {
        return entries.sort_unstable_by_key(Entry::key);
    }
    let (least, most) =
        entries.iter().fold((u32::MAX, 0), |(least, most), it| (least.min(it.z), most.max(it.z)));
    let shift =
        (u32::BITS - (most - least).leading_zeros()).saturating_sub(entries.len().ilog2() + 2);
    let bucket = |z: u32| ((z - least) >> shift) as usize;

    let Scratch { places, dealt } = scratch;
    places.clear();
    places.resize(bucket(most) + 1, 0);
    entries.iter().for_each(|entry| places[bucket(entry.z)] += 1);
    let (mut before, mut crowded) = (0, Vec::new());
    for place in places.iter_mut() {
        let count = core::mem::replace(place, before);
        if count > CROWDED {
            crowded.push(before as usize..(before + count) as usize);
        }
        before += count;
    }
    dealt.resize(entries.len(), Entry::default());
    for entry in &*entries {
        let place = &mut places[bucket(entry.z)];
        dealt[*place as usize] = *entry;
        *place += 1;
    }

    crowded.into_iter().for_each(|bucket| dealt[bucket].sort_unstable_by_key(Entry::key));
    for mut at in 1..dealt.len() {
        while at > 0 && dealt[at - 1].key() > dealt[at].key() {
            dealt.swap(at - 1, at);
            at -= 1;
        }
    }
    core::mem::swap(entries, dealt);
}

/// Memory for [`sort`], kept to spare allocations.
#[derive(Default)]
pub(super) struct Scratch {
    places: Vec<u32>,
    dealt: Vec<Entry>,
}

/// Moves all of `added` into `entries`. Both are sorted.
pub(super) fn merge(entries: &mut Vec<Entry>, added: &mut Vec<Entry>) {
    if entries.len() < added.len() {
        core::mem::swap(entries, added);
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
    fn sorting_and_merging_give_what_the_standard_sort_does() {
        let rng = &mut crate::law::random::seeded(1);
        for (old, new) in [(0, 9), (9, 0), (1, 1), (1000, 3), (3, 1000), (700, 700)] {
            for depths in [5..=5, 7..=99, 1 << 30..=(1 << 30) + (1 << 23), 0..=u32::MAX] {
                let [mut entries, mut added] = [old, new].map(|count| {
                    let entry = |slot| Entry {
                        z: rng.random_range(depths.clone()),
                        tie: rng.random(),
                        slot,
                    };
                    (0..count).map(entry).collect::<Vec<_>>()
                });
                let mut expected: Vec<_> = entries.iter().chain(&added).map(Entry::key).collect();
                expected.sort();
                sort(&mut entries, &mut Scratch::default());
                sort(&mut added, &mut Scratch::default());
                merge(&mut entries, &mut added);
                assert!(added.is_empty() && entries.iter().map(Entry::key).eq(expected));
            }
        }
    }
}
