//! A tree of boxes, for finding the few solids that are near a chunk.

use bevy::{math::bounding::Aabb3d, prelude::*};

/// Marks a child that is an item, and not a node.
const ITEM: u32 = 1 << 31;

/// Finds items in an order that callers must not depend on.
#[derive(Default)]
pub(crate) struct Tree {
    /// The root is last.
    nodes: Vec<Node>,
}

/// Up to four children, which are tested at once.
#[derive(Default)]
struct Node {
    min: [Vec4; 3],
    max: [Vec4; 3],
    children: [u32; 4],
    /// A bit for each child.
    used: u32,
}

impl Tree {
    pub fn new(items: impl Iterator<Item = (u32, Aabb3d)>) -> Self {
        let (mut tree, mut items) = (Self::default(), items.collect::<Vec<_>>());
        if !items.is_empty() {
            tree.add_node(&mut items);
        }
        tree
    }

    fn add_node(&mut self, items: &mut [(u32, Aabb3d)]) -> (u32, Aabb3d) {
        let (mut node, mut whole) = (Node::default(), items[0].1);
        let quarters = halves(items).into_iter().flat_map(halves);
        for (lane, quarter) in quarters.filter(|quarter| !quarter.is_empty()).enumerate() {
            let (child, bounds) = match quarter {
                [(item, bounds)] => (*item | ITEM, *bounds),
                _ => self.add_node(quarter),
            };
            for axis in 0..3 {
                (node.min[axis][lane], node.max[axis][lane]) = (bounds.min[axis], bounds.max[axis]);
            }
            (node.children[lane], node.used) = (child, node.used | 1 << lane);
            whole = Aabb3d { min: whole.min.min(bounds.min), max: whole.max.max(bounds.max) };
        }
        self.nodes.push(node);
        (self.nodes.len() as u32 - 1, whole)
    }

    /// Whether `test` passes for any item that a box, `reach` from its middle to its corner, meets on its way `from` one
    /// point `to` another.
    #[inline]
    pub fn any(
        &self,
        from: Vec3,
        to: Vec3,
        reach: Vec3,
        mut test: impl FnMut(u32) -> bool,
    ) -> bool {
        let Some(root) = self.nodes.len().checked_sub(1) else { return false };
        let reach = reach + 1e-6 * from.abs().max(to.abs()) + 1e-9;
        let rate = (to - from).recip().clamp(Vec3::splat(-1e20), Vec3::splat(1e20));
        // Three are left behind on each of at most sixteen levels.
        let (mut stack, mut count) = ([root as u32; 52], 1);
        while count > 0 {
            count -= 1;
            let node = &self.nodes[stack[count] as usize];
            let (mut enters, mut leaves) = (Vec4::ZERO, Vec4::ONE);
            for axis in 0..3 {
                let low = (node.min[axis] - (from[axis] + reach[axis])) * rate[axis];
                let high = (node.max[axis] - (from[axis] - reach[axis])) * rate[axis];
                (enters, leaves) = (enters.max(low.min(high)), leaves.min(low.max(high)));
            }
            let mut met = enters.cmple(leaves).bitmask() & node.used;
            while met != 0 {
                let child = node.children[met.trailing_zeros() as usize];
                met &= met - 1;
                if child & ITEM == 0 {
                    (stack[count], count) = (child, count + 1);
                } else if test(child & !ITEM) {
                    return true;
                }
            }
        }
        false
    }
}

/// Splits items at the middle one along the axis on which they are most spread.
fn halves(items: &mut [(u32, Aabb3d)]) -> [&mut [(u32, Aabb3d)]; 2] {
    let (middle, place) = (items.len() / 2, |(_, bounds): &(u32, Aabb3d)| bounds.min + bounds.max);
    if middle > 0 {
        let (low, high) = (items.iter().map(place))
            .fold((Vec3A::MAX, Vec3A::MIN), |(low, high), at| (low.min(at), high.max(at)));
        let axis = (high - low).max_position();
        items.select_nth_unstable_by(middle, |a, b| place(a)[axis].total_cmp(&place(b)[axis]));
    }
    items.split_at_mut(middle).into()
}
