//! All that chunks can meet, as one: the floor, a terrain, and the solids in it.

use bevy::prelude::*;
use bevy_rubble_core::internal::{sort_key, vector_key};

use super::{
    solid::Solid,
    solids::Solids,
    surface::{Terrain, TerrainHit},
};

/// How many ways out of a heap of overlapping solids are tried, from the shortest.
const MAX_WAYS_TRIED: usize = 32;

#[derive(Clone, Copy)]
pub(crate) struct Level<'a> {
    /// The tiles and the hills, or the game's own terrain.
    pub terrains: [Option<&'a dyn Terrain>; 2],
    pub solids: &'a Solids,
    /// The share of the step at which solids are frozen. With `None`, sweeps leave out those that
    /// move.
    pub frozen: Option<f32>,
    /// Whether each chunk's floor is one of the surfaces.
    pub has_floor: bool,
    /// Whether there is nothing but the ground, if that.
    pub is_bare: bool,
}

/// A ball's touch on a solid.
#[derive(Clone, Copy)]
pub(crate) struct SolidHit<'a> {
    pub hit: TerrainHit,
    pub solid: &'a Solid,
}

impl SolidHit<'_> {
    /// Solids are found in any order, so a tie goes by value.
    fn key(&self) -> impl Ord + use<> {
        let place = vector_key(self.solid.to.center.as_vec3());
        (sort_key(self.hit.fraction), place, vector_key(self.hit.normal))
    }
}

/// Makes `first` the earlier of itself and a `hit` on `solid`.
fn keep_first<'a>(first: &mut Option<SolidHit<'a>>, hit: Option<TerrainHit>, solid: &'a Solid) {
    if let Some(new) = hit.map(|hit| SolidHit { hit, solid })
        && first.is_none_or(|old| new.key() < old.key())
    {
        *first = Some(new);
    }
}

impl<'a> Level<'a> {
    pub fn frozen_at(self, share: f32) -> Self {
        Self { frozen: Some(share), ..self }
    }

    fn terrains(&self) -> impl Iterator<Item = &'a dyn Terrain> {
        self.terrains.into_iter().flatten()
    }

    /// The share of the step at which `solid` is seen.
    fn share_for(&self, solid: &Solid) -> f32 {
        self.frozen.unwrap_or(if solid.moves() { 0. } else { 1. })
    }

    /// A ball's first touch on its way along a `line`, on anything but the ground. It `may_overlap`
    /// a one-way platform if it was put down there.
    pub fn sweep(&self, line: [Vec3; 2], radius: f32, may_overlap: bool) -> Option<TerrainHit> {
        let mut on_solid = None;
        self.solids.along(line, radius, |solid| {
            if self.frozen.is_some() || !solid.moves() {
                let hit = solid.sweep(line, [self.share_for(solid); 2], radius, may_overlap);
                keep_first(&mut on_solid, hit, solid);
            }
        });
        let [from, to] = line;
        let sweep = if may_overlap { Terrain::sweep_from_overlap } else { Terrain::sweep };
        let on_terrains = self.terrains().map(|terrain| sweep(terrain, from, to, radius));
        on_terrains.chain([on_solid.map(|first| first.hit)]).fold(None, TerrainHit::first)
    }

    /// The first moving solid to meet a ball that goes along a `line` between two `shares` of the
    /// step.
    pub fn sweep_movers(
        &self,
        line: [Vec3; 2],
        shares: [f32; 2],
        radius: f32,
    ) -> Option<SolidHit<'a>> {
        let mut first = None;
        self.solids.movers_along(line, radius, |solid| {
            keep_first(&mut first, solid.sweep(line, shares, radius, false), solid);
        });
        first
    }

    /// If a ball overlaps anything, a centre nearby at which it does not. No solid pushes it under
    /// the y of `floor`.
    pub fn push_out(&self, center: Vec3, radius: f32, floor: Option<f32>) -> Option<Vec3> {
        let mut moved = None;
        for terrain in self.terrains() {
            moved = terrain.push_out(moved.unwrap_or(center), radius).or(moved);
        }
        // A corner takes a move for each side.
        for _ in 0..4 {
            let at = moved.unwrap_or(center);
            let Some(way) = self.way_out_of_solid(at, radius, floor) else { break };
            moved = Some(at + way + way.normalize_or_zero() * 1e-6 * at.abs().max_element());
        }
        moved
    }

    /// The shortest move that frees a ball from some solid, and takes it through nothing else.
    fn way_out_of_solid(&self, center: Vec3, radius: f32, floor: Option<f32>) -> Option<Vec3> {
        let mut ways = Vec::new();
        self.solids.along([center; 2], radius, |solid| {
            let place = solid.at(self.share_for(solid));
            let own = solid.shape.ways_out(place.to_local(center), radius.into());
            ways.extend(own.into_iter().map(|way| place.turn(way)));
        });
        ways.retain(|way| way.y >= 0. || floor.is_none_or(|floor| center.y + way.y >= floor));

        // Of two as short, the higher.
        let key = |way: &Vec3| (way.length().to_bits(), sort_key(-way.y), vector_key(*way));
        if ways.len() > MAX_WAYS_TRIED {
            ways.select_nth_unstable_by_key(MAX_WAYS_TRIED, key);
            ways.truncate(MAX_WAYS_TRIED);
        }
        ways.sort_unstable_by_key(key);
        ways.into_iter()
            .find(|way| self.sweep([center, center + way], 0.9 * radius, false).is_none())
    }

    /// Whether it is sure that a sweep within a box would meet nothing.
    pub fn is_empty_within(&self, min: Vec3, max: Vec3) -> bool {
        let mut is_empty = self.terrains().all(|terrain| terrain.is_empty_within(min, max));
        if is_empty {
            self.solids
                .within(min, max, |solid| is_empty &= self.frozen.is_none() && solid.moves());
        }
        is_empty
    }

    /// The y of its lowest point, but for the ground.
    pub fn bottom(&self) -> f32 {
        self.terrains().map(Terrain::bottom).fold(self.solids.bottom, f32::min)
    }

    /// Whether a wall hides a victim of `radius` at `center` from a blast at `source`.
    pub fn hides(&self, source: Vec3, center: Vec3, radius: f32) -> bool {
        // A grenade lies on the ground, and a victim's origin is often at its feet.
        let clearance = source.distance(center) / 100.;
        let [from, to] =
            [source, center].map(|end| self.push_out(end, clearance, None).unwrap_or(end));
        let Some(hit) = self.sweep([from, to], 0., false) else { return false };

        // A victim may itself be a part of the terrain, as a breakable wall is. A terrain with no
        // `push_out` shows that by having nothing to hit on the way out.
        let depth = to.distance(center);
        let is_inside = depth > 1.5 * clearance
            || self.sweep([to, from], 0., false).is_none_or(|back| back.fraction <= 0.);
        let from_hit = (from.lerp(to, hit.fraction) - center).abs().max_element();
        !is_inside || from_hit > 1.01 * radius.max(depth)
    }
}
