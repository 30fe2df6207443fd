//! Sharing the chunk budget.

/// How many chunks each victim gets, of those it `wants`. Over the budget they are thinned evenly.
pub(crate) fn share_budget(wants: impl Iterator<Item = u32> + Clone, budget: u32) -> Vec<u32> {
    let wants = wants.map(u64::from);
    let wanted = wants.clone().sum::<u64>().max(1);
    let (allowed, mut carried) = (wanted.min(budget.into()), 0);
    let share = |count| {
        let due = carried + count * allowed;
        carried = due % wanted;
        (due / wanted) as u32
    };
    wants.map(share).collect()
}
