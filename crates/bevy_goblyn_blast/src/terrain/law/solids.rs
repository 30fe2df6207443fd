//! All the solids, and an index of them.

use std::sync::OnceLock;

use bevy::{ecs::entity::EntityHashMap, math::bounding::Aabb3d, prelude::*};
use bevy_rubble_core::internal::determinism::scramble;

use super::{
    solid::{Motion, Placement, Solid},
    tree::Tree,
};

/// Most solids are *settled*, in a tree that is seldom built. Those that have changed of late are *loose*, in
/// one that is built in each step that changes them.
#[derive(Resource, Default)]
pub(crate) struct Solids {
    /// Each solid, and whether it is loose.
    slots: Vec<Option<(Solid, bool)>>,
    by_entity: EntityHashMap<u32>,
    loose: Vec<u32>,
    settled_tree: Tree,
    loose_tree: Tree,
    loose_have_changed: bool,
    /// Where solids have come, gone or jumped in this step.
    edits: Vec<Aabb3d>,
    edits_tree: Tree,
    /// A box around those, and around all that moves.
    pub busy: Option<Aabb3d>,
    pub has_movers: bool,
    /// Whether a chunk's way ahead, which was clear, may now be blocked.
    pub may_block: bool,
    /// A sum over their places, by which a load or a rollback is noticed.
    pub hash: u64,
    /// The lowest y of any, found when a chunk first asks after a change.
    bottom: OnceLock<f32>,
    /// The seconds of this step.
    pub dt: f32,
}

pub(crate) fn hash_of(Placement { center, rotation }: Placement) -> u64 {
    let numbers = center.to_array().into_iter().chain(rotation.to_array());
    numbers.fold(1, |hash, number| scramble(hash ^ number.to_bits()))
}

impl Solids {
    pub fn is_empty(&self) -> bool {
        self.by_entity.is_empty()
    }

    #[inline]
    pub fn get(&self, entity: Entity) -> Option<&Solid> {
        Some(&self.slots[*self.by_entity.get(&entity)? as usize].as_ref()?.0)
    }

    pub fn bottom(&self) -> f32 {
        let lowest = |(solid, _): &(Solid, bool)| solid.bounds_at(solid.to).min.y;
        *self
            .bottom
            .get_or_init(|| self.slots.iter().flatten().map(lowest).fold(f32::INFINITY, f32::min))
    }

    /// Starts a step, in which nothing has moved yet.
    pub fn begin(&mut self, dt: f32) {
        (self.dt, self.may_block) = (dt, false);
        self.edits.clear();
        for &slot in &self.loose {
            if let Some((solid, _)) = &mut self.slots[slot as usize]
                && solid.motion != Motion::Still
            {
                (solid.from, solid.motion, self.loose_have_changed) =
                    (solid.to, Motion::Still, true);
                self.may_block = true;
            }
        }
    }

    /// Adds or replaces a solid. `is_known` is whether it was in the last step.
    pub fn set(&mut self, solid: Solid, is_known: bool) {
        if !is_known || solid.motion == Motion::Jumps {
            self.edits.extend([solid.from, solid.to].map(|place| solid.bounds_at(place)));
        }
        let slot = *self.by_entity.entry(solid.entity).or_insert(self.slots.len() as u32);
        self.slots.resize_with(self.slots.len().max(slot as usize + 1), || None);
        self.hash = self.hash.wrapping_add(hash_of(solid.to));
        let old = self.slots[slot as usize].replace((solid, true));
        if let Some((old, _)) = &old {
            self.hash = self.hash.wrapping_sub(hash_of(old.to));
            if !is_known {
                self.edits.push(old.bounds_at(old.to));
            }
        }
        self.loose.extend(old.is_none_or(|(_, is_loose)| !is_loose).then_some(slot));
        self.loose_have_changed = true;
    }

    pub fn remove(&mut self, entity: Entity) {
        let slot = self.by_entity.remove(&entity);
        if let Some((old, _)) = slot.and_then(|slot| self.slots[slot as usize].take()) {
            self.hash = self.hash.wrapping_sub(hash_of(old.to));
            self.edits.push(old.bounds_at(old.to));
            self.loose_have_changed = true;
        }
    }

    /// Indexes what has been set and removed.
    pub fn finish(&mut self) {
        self.edits_tree = Tree::new((0..).zip(self.edits.iter().copied()));
        self.may_block |= !self.edits.is_empty();
        let mut busy = self.edits.clone();
        if core::mem::take(&mut self.loose_have_changed) {
            let is_idle =
                |&&slot: &&u32| self.solid(slot).is_some_and(|it| it.motion == Motion::Still);
            let waste =
                self.loose.iter().filter(is_idle).count() + self.slots.len() - self.by_entity.len();
            if waste > 16 + self.by_entity.len() / 32 {
                self.settle();
            }
            let loose = self.loose.iter().filter_map(|&slot| Some((slot, self.solid(slot)?)));
            let loose: Vec<_> =
                loose.map(|(slot, it)| (slot, it.swept_bounds(), it.moves())).collect();
            self.loose_tree = Tree::new(loose.iter().map(|&(slot, bounds, _)| (slot, bounds)));
            self.bottom = OnceLock::new();
            busy.extend(loose.iter().filter(|(.., moves)| *moves).map(|(_, bounds, _)| bounds));
        }
        self.has_movers = busy.len() > self.edits.len();
        self.busy =
            busy.into_iter().reduce(|a, b| Aabb3d { min: a.min.min(b.min), max: a.max.max(b.max) });
    }

    fn settle(&mut self) {
        self.slots.retain(Option::is_some);
        self.loose.clear();
        let mut settled = Vec::new();
        for (slot, (solid, is_loose)) in (0..).zip(self.slots.iter_mut().flatten()) {
            self.by_entity.insert(solid.entity, slot);
            *is_loose = solid.motion != Motion::Still;
            match is_loose {
                true => self.loose.push(slot),
                false => settled.push((slot, solid.bounds_at(solid.to))),
            }
        }
        self.settled_tree = Tree::new(settled.into_iter());
    }

    #[inline]
    fn solid(&self, slot: u32) -> Option<&Solid> {
        self.slots[slot as usize].as_ref().map(|(solid, _)| solid)
    }

    /// Whether `test` passes for any solid that may be within `reach` of a line.
    #[inline]
    pub fn any<'a>(
        &'a self,
        [from, to]: [Vec3; 2],
        reach: Vec3,
        mut test: impl FnMut(&'a Solid) -> bool,
    ) -> bool {
        let settled =
            |slot: u32| matches!(&self.slots[slot as usize], Some((solid, false)) if test(solid));
        self.settled_tree.any(from, to, reach, settled) || self.any_loose([from, to], reach, test)
    }

    /// The same, among a few that include all that move or jump.
    #[inline]
    pub fn any_loose<'a>(
        &'a self,
        [from, to]: [Vec3; 2],
        reach: Vec3,
        mut test: impl FnMut(&'a Solid) -> bool,
    ) -> bool {
        self.loose_tree.any(from, to, reach, |slot| self.solid(slot).is_some_and(&mut test))
    }

    #[inline]
    pub fn is_busy_near(&self, point: Vec3, reach: f32) -> bool {
        let point = Vec3A::from(point);
        self.busy.is_some_and(|busy| {
            (busy.min - point).max(point - busy.max).cmple(Vec3A::splat(reach)).all()
        })
    }

    #[inline]
    pub fn has_mover_near(&self, point: Vec3, reach: f32) -> bool {
        self.is_busy_near(point, reach)
            && self.any_loose([point; 2], Vec3::splat(reach), Solid::moves)
    }

    #[inline]
    pub fn has_edit_near(&self, point: Vec3, reach: f32) -> bool {
        self.edits_tree.any(point, point, Vec3::splat(reach), |_| true)
    }
}
