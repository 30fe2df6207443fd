//! Sharing the chunk budget.

/// Some chunks that are about to be launched.
#[derive(Clone, Copy)]
pub(crate) struct Want {
    pub count: u32,
    pub priority: i32,
}

/// How the budget is shared.
pub(crate) struct Shares {
    /// How many chunks each want gets.
    pub counts: Vec<u32>,
    /// How many of the old chunks go.
    pub old_going: usize,
}

/// Gives up `excess` chunks, from the lowest priority up. At each priority, old chunks go before
/// new ones are thinned. `old` has the priorities of the old chunks that would go first, in that
/// order.
pub(crate) fn share_budget(wants: &[Want], old: &[i32], mut excess: u64) -> Shares {
    let mut counts: Vec<_> = wants.iter().map(|want| want.count).collect();
    if excess == 0 {
        return Shares { counts, old_going: 0 };
    }
    let mut order: Vec<_> = (0..wants.len()).collect();
    order.sort_by_key(|&index| wants[index].priority);
    let mut going = 0;
    for level in order.chunk_by(|&a, &b| wants[a].priority == wants[b].priority) {
        let lower = old[going..].partition_point(|&old| old <= wants[level[0]].priority);
        let removed = excess.min(lower as u64);
        going += removed as usize;
        excess -= removed;

        let wanted = level.iter().map(|&index| wants[index].count);
        let total = wanted.clone().map(u64::from).sum::<u64>();
        let room = total.saturating_sub(excess);
        for (&index, count) in level.iter().zip(share(wanted, room as u32)) {
            counts[index] = count;
        }
        excess -= total - room;
    }
    Shares { counts, old_going: going + excess as usize }
}

/// How many chunks each want gets, if they alone share a `budget`.
pub(crate) fn thin_to(wants: &[Want], budget: u32) -> Vec<u32> {
    let wanted: u64 = wants.iter().map(|want| u64::from(want.count)).sum();
    share_budget(wants, &[], wanted.saturating_sub(budget.into())).counts
}

/// How many chunks each victim gets, of those it `wants`.
///
/// Over the budget, each gets one first, so that a small throw shows beside a large blast. They
/// all give up the same share of the rest.
fn share(wants: impl Iterator<Item = u32> + Clone, budget: u32) -> Vec<u32> {
    let firsts = thin(wants.clone().map(|count| count.min(1)), budget);
    let left = budget - firsts.clone().sum::<u32>();
    let others = thin(wants.map(|count| count.saturating_sub(1)), left);
    firsts.zip(others).map(|(first, others)| first + others).collect()
}

/// Scales `counts` down to a total of at most `budget`, carrying each remainder on to the next.
fn thin(
    counts: impl Iterator<Item = u32> + Clone,
    budget: u32,
) -> impl Iterator<Item = u32> + Clone {
    let wanted = counts.clone().map(u64::from).sum::<u64>();
    counts.scan(0, move |carried, count| {
        if wanted <= budget.into() {
            return Some(count);
        }
        let due = *carried + u64::from(count) * u64::from(budget);
        *carried = due % wanted;
        Some((due / wanted) as u32)
    })
}

/// Which `kept` of a grid's `cells` become chunks, where `earlier` cells were kept before these.
///
/// Each victim carries on where the last stopped, in a round that visits every cell once and jumps
/// about the picture. So a thinned crowd shows every part of its sprite equally.
pub(crate) fn kept_cells(cells: u32, kept: u32, earlier: u32) -> impl Iterator<Item = u32> {
    let mut first = 0;
    let mut stride = 1;
    if kept < cells {
        let is_coprime = |&stride: &u32| greatest_common_divisor(cells, stride) == 1;
        stride = (cells * 5 / 8..cells).find(is_coprime).unwrap_or(1);
        first = (u64::from(earlier) * u64::from(stride) % u64::from(cells)) as u32;
    }
    (0..kept).scan(first, move |cell, _| Some(core::mem::replace(cell, (*cell + stride) % cells)))
}

fn greatest_common_divisor(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}
