//! Splits a loop over a table among Bevy's compute threads.
//!
//! `Query::par_iter_mut` gives no slices, and slices are what make the loops fast.

use bevy::tasks::ComputeTaskPool;

/// Below this many rows a thread, waking the thread costs more than it saves.
const MIN_SHARE: usize = 32_768;

/// How many of a table's `rows` each thread should take.
pub fn share_len(rows: usize) -> usize {
    let threads = ComputeTaskPool::try_get().map_or(1, |pool| pool.thread_num());
    rows.div_ceil(threads.min(rows / MIN_SHARE).max(1)).max(1)
}

/// Runs `work` on every share, and gathers what it finds in `found`. One share allocates nothing.
pub fn run_shares<S: Send, T: Send + 'static>(
    shares: impl ExactSizeIterator<Item = S>,
    found: &mut Vec<T>,
    work: impl Fn(S, &mut Vec<T>) + Sync,
) {
    let Some(pool) = ComputeTaskPool::try_get().filter(|_| shares.len() > 1) else {
        return shares.for_each(|share| work(share, found));
    };
    let work = &work;
    let parts = pool.scope(|scope| {
        for share in shares {
            scope.spawn(async move {
                let mut part = Vec::new();
                work(share, &mut part);
                part
            });
        }
    });
    found.extend(parts.into_iter().flatten());
}
