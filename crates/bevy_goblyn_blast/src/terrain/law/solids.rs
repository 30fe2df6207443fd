//! All the boxes and colliders, and where the level has changed.

use bevy::{
    ecs::entity::EntityHashMap,
    math::bounding::{Aabb3d, IntersectsVolume},
    prelude::*,
};
use bevy_rubble_core::internal::{Sweep, Tree};

use super::solid::{Motion, Solid};

/// Each step notes every solid between [`begin`](Self::begin) and [`finish`](Self::finish).
///
/// Most solids are *settled*, in a tree that is seldom built. Those that have changed of late are
/// *loose*, in a tree that is built in every step. With one tree, a lift would have all 10,000
/// boxes of a level indexed again in each.
#[derive(Resource, Default)]
pub(crate) struct Solids {
    listed: EntityHashMap<Listed>,
    settled: Group,
    loose: Group,
    /// The step that this is of, and its seconds.
    pub step: u32,
    pub seconds: f32,
    pub is_flat: bool,
    /// Whether a load or a rollback has come since the last step. The list then says nothing of
    /// what has come or gone.
    is_restored: bool,
    /// How many solids say that they were there in the last step.
    known: u32,
    /// Boxes around where anything has come, gone or jumped in this step.
    pub edits: Vec<Aabb3d>,
    pub has_movers: bool,
    /// Whether something may now hold still on a chunk's way ahead, which was clear.
    pub may_block: bool,
    /// The lowest y of any.
    pub bottom: f32,
}

struct Listed {
    solid: Solid,
    /// Around all that it passes through in the step.
    bounds: Aabb3d,
    is_loose: bool,
    is_noted: bool,
}

#[derive(Default)]
struct Group {
    entities: Vec<Entity>,
    tree: Tree,
}

impl Solids {
    /// An edit that covers the whole level.
    pub const EVERYWHERE: Aabb3d = Aabb3d { min: Vec3A::splat(-1e30), max: Vec3A::splat(1e30) };

    pub fn get(&self, entity: Entity) -> Option<&Solid> {
        self.listed.get(&entity).map(|listed| &listed.solid)
    }

    pub fn begin(&mut self, step: u32, seconds: f32, is_flat: bool) {
        if is_flat != self.is_flat {
            *self = Self { is_flat, ..default() };
        }
        self.is_restored = core::mem::replace(&mut self.step, step).wrapping_add(1) != step;
        self.may_block = self.is_restored;
        self.seconds = seconds;
        self.known = 0;
        self.edits.clear();
    }

    /// Notes a solid that has not moved, if it is listed as such and `is_same`. Returns whether it
    /// was.
    pub fn keep(&mut self, entity: Entity, is_same: impl FnOnce(&Solid) -> bool) -> bool {
        let Some(listed) = self.listed.get_mut(&entity) else { return false };
        listed.is_noted = listed.solid.motion == Motion::Still && is_same(&listed.solid);
        self.known += u32::from(listed.is_noted);
        listed.is_noted
    }

    /// Notes any other solid. `is_known` is whether it says that it was there in the last step.
    pub fn set(&mut self, solid: Solid, is_known: bool) {
        let old = self.listed.get(&solid.entity);
        let has_come = !is_known || (old.is_none() && !self.is_restored);
        if has_come || solid.motion == Motion::Jumps {
            self.edits.extend([solid.from, solid.to].map(|place| solid.bounds_at(place)));
            self.edits.extend(old.filter(|_| !self.is_restored).map(|old| old.bounds));
        }
        self.may_block |= !solid.moves();
        self.known += u32::from(is_known);
        let listed = Listed { bounds: solid.swept_bounds(), solid, is_loose: true, is_noted: true };
        self.listed.insert(listed.solid.entity, listed);
    }

    /// Drops the solids that were not noted, and indexes the rest. It takes how many the last step
    /// had, and returns how many this one has.
    pub fn finish(&mut self, last_count: u32) -> u32 {
        if self.is_restored && self.known != last_count {
            self.edits.push(Self::EVERYWHERE);
        }
        self.bottom = f32::INFINITY;
        self.has_movers = false;
        let mut loose = Vec::new();
        let mut idle = 0;
        self.listed.retain(|&entity, listed| {
            if !core::mem::take(&mut listed.is_noted) {
                if !self.is_restored {
                    self.edits.push(listed.bounds);
                }
                return false;
            }
            self.bottom = self.bottom.min(listed.bounds.min.y);
            if listed.is_loose {
                self.has_movers |= listed.solid.moves();
                idle += usize::from(listed.solid.motion == Motion::Still);
                loose.push(entity);
            }
            true
        });

        let gone = self.settled.entities.len().saturating_sub(self.listed.len());
        if idle + gone > 16 + self.listed.len() / 32 {
            for listed in self.listed.values_mut() {
                listed.is_loose = listed.solid.motion != Motion::Still;
            }
            let settled;
            (loose, settled) = self.listed.keys().partition(|&entity| self.listed[entity].is_loose);
            self.settled = self.group(settled);
        }
        self.loose = self.group(loose);
        self.listed.len() as u32
    }

    fn group(&self, entities: Vec<Entity>) -> Group {
        Group {
            tree: Tree::new(entities.iter().map(|entity| self.listed[entity].bounds)),
            entities,
        }
    }

    /// Visits the solids, settled or loose, whose bounds `is_near`.
    fn search<'a>(
        &'a self,
        loose: bool,
        is_near: impl Fn(&Aabb3d) -> bool,
        mut visit: impl FnMut(&'a Solid),
    ) {
        let group = if loose { &self.loose } else { &self.settled };
        group.tree.search(is_near, |index| {
            if let Some(listed) = self.listed.get(&group.entities[index])
                && listed.is_loose == loose
            {
                visit(&listed.solid);
            }
        });
    }

    /// Visits each solid that may overlap a box.
    pub fn within<'a>(&'a self, min: Vec3, max: Vec3, mut visit: impl FnMut(&'a Solid)) {
        let area = Aabb3d { min: min.into(), max: max.into() };
        for loose in [false, true] {
            self.search(loose, |bounds| bounds.intersects(&area), &mut visit);
        }
    }

    /// Visits each solid that may be within `reach` of a line.
    pub fn along<'a>(
        &'a self,
        [from, to]: [Vec3; 2],
        reach: f32,
        mut visit: impl FnMut(&'a Solid),
    ) {
        if !self.listed.is_empty() {
            let way = Sweep::new(from, to, Vec3::splat(reach));
            for loose in [false, true] {
                self.search(loose, |bounds| way.entry(bounds).is_some(), &mut visit);
            }
        }
    }

    /// The same, for only the solids that move.
    pub fn movers_along<'a>(
        &'a self,
        [from, to]: [Vec3; 2],
        reach: f32,
        mut visit: impl FnMut(&'a Solid),
    ) {
        let way = Sweep::new(from, to, Vec3::splat(reach));
        self.search(
            true,
            |bounds| way.entry(bounds).is_some(),
            |solid| {
                if solid.moves() {
                    visit(solid);
                }
            },
        );
    }

    /// Whether a solid that moves may overlap `area`.
    pub fn has_mover_in(&self, area: Aabb3d) -> bool {
        let mut any = false;
        self.search(true, |bounds| bounds.intersects(&area), |solid| any |= solid.moves());
        any
    }
}
