//! Sharing the chunk budget.

/// How many chunks each victim gets, of those it `wants`.
///
/// Over the budget, each gets one first, so that a small throw shows beside a large blast. They
/// all give up the same share of the rest.
pub(crate) fn share_budget(wants: impl Iterator<Item = u32> + Clone, budget: u32) -> Vec<u32> {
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
    let is_coprime = |&stride: &u32| {
        let (mut a, mut b) = (cells, stride);
        while b > 0 {
            (a, b) = (b, a % b);
        }
        a == 1
    };
    let (mut first, mut stride) = (0, 1);
    if kept < cells {
        stride = (cells * 5 / 8..cells).find(is_coprime).unwrap_or(1);
        first = (u64::from(earlier) * u64::from(stride) % u64::from(cells)) as u32;
    }
    (0..kept).scan(first, move |cell, _| {
        let next = *cell + stride;
        Some(core::mem::replace(cell, if next < cells { next } else { next - cells }))
    })
}
