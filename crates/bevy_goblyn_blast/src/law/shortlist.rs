//! Finds the chunks with the lowest keys, without reading all of them each time.

use core::cmp::Reverse;
use std::collections::BinaryHeap;

/// The sixteenth or so of all chunks that have the lowest keys.
///
/// When it runs out it is rebuilt from all of them, so each chunk that it yields costs about 16 reads.
pub(crate) struct Shortlist<T> {
    /// Every chunk with a key below this is in `heap` or `noted`. 0 asks for a rebuild.
    bound: u64,
    /// It may also hold chunks that have gone, or whose keys have changed.
    heap: BinaryHeap<Reverse<(u64, T)>>,
    /// Chunks that are new, or whose keys may have fallen.
    noted: Vec<T>,
    /// With more entries than this, a rebuild is cheaper than keeping up.
    limit: usize,
}

impl<T: Ord> Default for Shortlist<T> {
    fn default() -> Self {
        Self { bound: 0, heap: BinaryHeap::new(), noted: Vec::new(), limit: 0 }
    }
}

impl<T: Copy + Ord> Shortlist<T> {
    /// Puts a chunk on the list, or back on it.
    pub fn note(&mut self, chunk: T) {
        if self.heap.len() + self.noted.len() < self.limit {
            self.noted.push(chunk);
        } else if self.limit > 0 {
            *self = Self::default();
        }
    }

    /// Whether it knows of every chunk with a key up to `key`.
    pub fn covers(&self, key: u64) -> bool {
        key < self.bound
    }

    /// Starts again from every chunk's key. The world has `chunks` chunks, with keys or not.
    pub fn rebuild(&mut self, mut all: Vec<(u64, T)>, chunks: usize) {
        let (kept, mut bound) = (chunks / 16 + 256, u64::MAX);
        if all.len() > kept {
            bound = all.select_nth_unstable(kept).1.0;
        }
        let heap = all.iter().take(kept).copied().map(Reverse).collect();
        *self = Self { bound, heap, noted: Vec::new(), limit: 2 * kept };
    }

    /// Removes the chunk with the lowest key, if that is at most `most`. It may come twice in a row.
    pub fn pop(&mut self, most: u64, key_of: impl Fn(T) -> Option<u64>) -> Option<(u64, T)> {
        let listed = |chunk| Some(Reverse((key_of(chunk).filter(|&key| key < self.bound)?, chunk)));
        self.heap.extend(self.noted.drain(..).filter_map(listed));
        while let Some(&Reverse((key, chunk))) = self.heap.peek().filter(|top| top.0.0 <= most) {
            self.heap.pop();
            match key_of(chunk) {
                Some(now) if now == key => return Some((key, chunk)),
                Some(now) if now > key => self.heap.extend(listed(chunk)),
                _ => {}
            }
        }
        None
    }
}
