//! A tree of boxes: the one way to find what is near. It is a bounding volume hierarchy, split at
//! medians.

use core::{cell::Cell, ops::Range};

use bevy::{
    math::bounding::{Aabb3d, BoundingVolume, IntersectsVolume},
    prelude::*,
};

use super::order::sort_key;

/// The most boxes in a branch that is not split.
const LEAF_SIZE: usize = 8;

/// Boxes, each known by its place in the list that the tree was made from.
///
/// Searches find boxes in no useful order, so callers settle ties by value.
#[derive(Default)]
pub struct Tree {
    items: Vec<Item>,
    /// The root is last.
    branches: Vec<Branch>,
}

struct Item {
    bounds: Aabb3d,
    index: usize,
}

/// Some of a tree's boxes.
pub struct Branch {
    /// A box around them all.
    pub bounds: Aabb3d,
    /// The lowest of their indices.
    pub first_index: usize,
    items: Range<usize>,
    halves: Option<[usize; 2]>,
}

impl Tree {
    /// A tree of `boxes`, which must be finite.
    pub fn new(boxes: impl IntoIterator<Item = Aabb3d>) -> Self {
        let items = boxes.into_iter().enumerate().map(|(index, bounds)| Item { bounds, index });
        let mut tree = Self { items: items.collect(), branches: Vec::new() };
        if !tree.items.is_empty() {
            tree.add_branch(0..tree.items.len());
        }
        tree
    }

    /// A box around all its boxes, if it has any.
    pub fn bounds(&self) -> Option<Aabb3d> {
        self.branches.last().map(|root| root.bounds)
    }

    /// Adds the branch that holds a `range` of the items, and returns its number.
    fn add_branch(&mut self, range: Range<usize>) -> usize {
        let items = &mut self.items[range.clone()];
        let mut bounds = items[0].bounds;
        let mut centers = Aabb3d { min: bounds.center(), max: bounds.center() };
        let mut first_index = usize::MAX;
        let mut largest = Vec3A::ZERO;
        for item in &*items {
            bounds = bounds.merge(&item.bounds);
            centers =
                centers.merge(&Aabb3d { min: item.bounds.center(), max: item.bounds.center() });
            first_index = first_index.min(item.index);
            largest = largest.max(item.bounds.half_size());
        }

        let mut halves = None;
        if items.len() > LEAF_SIZE {
            let middle = range.start + split(items, centers.half_size(), largest.max_element());
            halves =
                Some([range.start..middle, middle..range.end].map(|half| self.add_branch(half)));
        }
        self.branches.push(Branch { bounds, first_index, items: range, halves });
        self.branches.len() - 1
    }

    /// Visits each box that overlaps `area`.
    #[inline]
    pub fn overlapping(&self, area: Aabb3d, visit: impl FnMut(usize)) {
        self.search(|bounds| bounds.intersects(&area), visit);
    }

    /// Whether any box overlaps `area`.
    #[inline]
    pub fn has_any_in(&self, area: Aabb3d) -> bool {
        let any = Cell::new(false);
        self.search(|bounds| !any.get() && bounds.intersects(&area), |_| any.set(true));
        any.get()
    }

    /// Visits each box that `is_near`. That test must also pass for any box around such a one.
    #[inline]
    pub fn search(&self, is_near: impl Fn(&Aabb3d) -> bool, mut visit: impl FnMut(usize)) {
        if let Some(root) = self.branches.last().filter(|root| is_near(&root.bounds)) {
            self.search_in(root, &is_near, &mut visit);
        }
    }

    fn search_in(
        &self,
        branch: &Branch,
        is_near: &impl Fn(&Aabb3d) -> bool,
        visit: &mut impl FnMut(usize),
    ) {
        let Some(halves) = branch.halves else {
            for item in &self.items[branch.items.clone()] {
                if is_near(&item.bounds) {
                    visit(item.index);
                }
            }
            return;
        };
        for half in halves {
            if is_near(&self.branches[half].bounds) {
                self.search_in(&self.branches[half], is_near, visit);
            }
        }
    }

    /// The least key that `key_of` gives any box. `least_in` gives a key that none in a branch is
    /// below, or `None` if no box in the branch has a key.
    #[inline]
    pub fn least<K: Ord>(
        &self,
        least_in: impl Fn(&Branch) -> Option<K>,
        key_of: impl Fn(usize) -> Option<K>,
    ) -> Option<K> {
        let mut best = None;
        let root = self.branches.last().filter(|root| least_in(root).is_some())?;
        self.improve(root, &least_in, &key_of, &mut best);
        best
    }

    fn improve<K: Ord>(
        &self,
        branch: &Branch,
        least_in: &impl Fn(&Branch) -> Option<K>,
        key_of: &impl Fn(usize) -> Option<K>,
        best: &mut Option<K>,
    ) {
        let Some(halves) = branch.halves else {
            let keys =
                self.items[branch.items.clone()].iter().filter_map(|item| key_of(item.index));
            *best = keys.chain(best.take()).min();
            return;
        };
        // The more promising half goes first, since what it finds may rule out the other.
        let mut halves = halves.map(|half| (least_in(&self.branches[half]), half));
        halves.sort_unstable();
        for (least, half) in halves {
            if least.is_some_and(|least| best.as_ref().is_none_or(|best| least < *best)) {
                self.improve(&self.branches[half], least_in, key_of, best);
            }
        }
    }
}

/// Orders `items` into two halves, and returns the length of the first. `spread` is the half size
/// of a box around their centres, and `largest` the most that any item reaches from its own.
fn split(items: &mut [Item], spread: Vec3A, largest: f32) -> usize {
    // A few large boxes get a half of their own. Among the small ones, each would swell every
    // branch above it.
    let is_small = |item: &Item| item.bounds.half_size().max_element() <= largest / 4.;
    if largest > spread.max_element() / 2. {
        let small = items.iter().filter(|item| is_small(item)).count();
        if (1..items.len()).contains(&small) {
            items.select_nth_unstable_by_key(small, |item| !is_small(item));
            return small;
        }
    }

    let axis = spread.max_position();
    let middle = items.len() / 2;
    items.select_nth_unstable_by_key(middle, |item| {
        u64::from(sort_key(item.bounds.min[axis] + item.bounds.max[axis])) << 32 | item.index as u64
    });
    middle
}

/// The way of a box that moves in a straight line.
pub struct Sweep {
    from: Vec3A,
    /// The share of the way that one unit along each axis takes.
    rate: Vec3A,
    half_size: Vec3A,
}

impl Sweep {
    /// The way of a box whose centre goes `from` one point `to` another.
    pub fn new(from: Vec3, to: Vec3, half_size: Vec3) -> Self {
        let rounding = 1e-6 * from.abs().max(to.abs()) + 1e-9;
        let rate = (to - from).recip().clamp(Vec3::splat(-1e20), Vec3::splat(1e20));
        Self { from: from.into(), rate: rate.into(), half_size: (half_size + rounding).into() }
    }

    /// The share of its way at which it first meets `bounds`, if it does.
    #[inline]
    pub fn entry(&self, bounds: &Aabb3d) -> Option<f32> {
        let low = (bounds.min - self.half_size - self.from) * self.rate;
        let high = (bounds.max + self.half_size - self.from) * self.rate;
        let enters = low.min(high).max_element().max(0.);
        let leaves = low.max(high).min_element().min(1.);
        (enters <= leaves).then_some(enters)
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::law::random::seeded;

    #[test]
    fn searches_find_what_trying_every_box_finds() {
        let rng = &mut seeded(1);
        let mut point =
            |spread: f32| (Vec3::new(rng.random(), rng.random(), rng.random()) - 0.5) * spread;
        let mut hits = 0;
        for (count, spread, size) in
            [(0, 1., 1.), (5, 900., 900.), (900, 900., 60.), (900, 0., 60.), (900, 900., 1e5)]
        {
            let boxes: Vec<_> = (0..count)
                .map(|_| Aabb3d::new(point(spread), Vec3::splat(size * point(2.).x.powi(8))))
                .collect();
            let tree = Tree::new(boxes.iter().copied());
            for _ in 0..100 {
                let from = point(900.);
                let way = Sweep::new(from, point(900.), point(40.).abs());
                let mut found = Vec::new();
                tree.search(|bounds| way.entry(bounds).is_some(), |index| found.push(index));
                found.sort();
                assert!(
                    found
                        .iter()
                        .copied()
                        .eq((0..count).filter(|&index| way.entry(&boxes[index]).is_some()))
                );
                hits += found.len();

                let distance = |to: Vec3A| sort_key(to.distance(from.into()));
                let key_of = |index: usize| {
                    (!index.is_multiple_of(3)).then(|| (distance(boxes[index].center()), index))
                };
                let least_in = |branch: &Branch| {
                    Some((distance(branch.bounds.closest_point(from)), branch.first_index))
                };
                assert_eq!(tree.least(least_in, key_of), (0..count).filter_map(key_of).min());
            }
        }
        assert!(hits > 1000);
    }
}
