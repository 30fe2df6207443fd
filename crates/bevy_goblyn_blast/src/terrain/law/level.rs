//! A terrain and the solids in it, as one.

use bevy::prelude::*;
use bevy_rubble_core::internal::determinism::vector_key;

use super::{
    solid::Solid,
    solids::Solids,
    surface::{Terrain, TerrainHit},
};

pub(crate) struct Level<'a, T: ?Sized> {
    /// Tiles and hills, or the game's own terrain.
    pub own: &'a T,
    /// `None` if there are none.
    pub solids: Option<&'a Solids>,
    /// The share of the step at which solids are frozen. With `None`, sweeps leave out those that move.
    pub moment: Option<f32>,
    /// The y under which nothing is pushed.
    pub floor: f32,
    /// Whether each chunk's own floor is ground too, as it is when there are only boxes.
    pub keeps_floor: bool,
}

/// A level whose own terrain may be of any type.
pub(crate) type AnyLevel<'a> = Level<'a, dyn Terrain + 'a>;

impl<T: ?Sized> Copy for Level<'_, T> {}

impl<T: ?Sized> Clone for Level<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

/// The earlier of two hits. Solids are found in any order, so a tie goes by value.
#[inline]
fn earlier<'a>(
    a: Option<(TerrainHit, &'a Solid)>,
    b: Option<(TerrainHit, &'a Solid)>,
) -> Option<(TerrainHit, &'a Solid)> {
    let (Some(first), Some(second)) = (a, b) else { return a.or(b) };
    let key = |(hit, solid): (TerrainHit, &Solid)| {
        (hit.fraction, vector_key(solid.to.center.as_vec3()), vector_key(hit.normal))
    };
    if key(second) < key(first) { b } else { a }
}

impl<'a, T: Terrain + ?Sized> Level<'a, T> {
    pub fn new(own: &'a T, solids: &'a Solids, keeps_floor: bool) -> Self {
        Self {
            own,
            solids: Some(solids).filter(|it| !it.is_empty()),
            moment: None,
            floor: f32::NEG_INFINITY,
            keeps_floor,
        }
    }

    pub fn frozen_at(self, share: f32) -> Self {
        Self { moment: Some(share), ..self }
    }

    /// The share of the step at which `solid` is seen.
    #[inline]
    fn share_for(&self, solid: &Solid) -> f32 {
        self.moment.unwrap_or(if solid.moves() { 0. } else { 1. })
    }

    #[inline]
    fn sweep_solids(&self, line: [Vec3; 2], radius: f32, may_overlap: bool) -> Option<TerrainHit> {
        let (solids, mut first) = (self.solids?, None::<(TerrainHit, _)>);
        solids.any(line, Vec3::splat(radius), |solid| {
            if self.moment.is_some() || !solid.moves() {
                first = earlier(
                    first,
                    solid
                        .sweep(line, [self.share_for(solid); 2], radius, may_overlap)
                        .zip(Some(solid)),
                );
            }
            false
        });
        first.map(|(hit, _)| hit)
    }

    /// The first moving solid to meet a ball that goes along a `line` between two `shares` of the step.
    pub fn sweep_movers(
        &self,
        line: [Vec3; 2],
        shares: [f32; 2],
        radius: f32,
    ) -> Option<(TerrainHit, &'a Solid)> {
        let mut first = None;
        self.solids?.any_loose(line, Vec3::splat(radius), |solid| {
            if solid.moves() {
                first = earlier(first, solid.sweep(line, shares, radius, false).zip(Some(solid)));
            }
            false
        });
        first
    }

    /// The shortest move that frees a ball from some solid, and takes it through nothing else.
    fn way_out(&self, center: Vec3, radius: f32) -> Option<Vec3> {
        let is_open = |way: &Vec3| {
            (way.y >= 0. || center.y + way.y >= self.floor)
                && self.sweep(center, center + *way, 0.9 * radius).is_none()
        };
        let mut ways = Vec::new();
        self.solids?.any([center; 2], Vec3::splat(radius), |solid| {
            let place = solid.at(self.share_for(solid));
            let own = solid.shape.ways_out(place.to_local(center), radius.into());
            ways.extend(own.into_iter().map(|way| place.turn(way)).find(is_open));
            false
        });
        ways.into_iter().min_by_key(|&way| (way.length().to_bits(), vector_key(way)))
    }
}

impl<T: Terrain + ?Sized> Terrain for Level<'_, T> {
    #[inline]
    fn sweep(&self, from: Vec3, to: Vec3, radius: f32) -> Option<TerrainHit> {
        TerrainHit::first(
            self.own.sweep(from, to, radius),
            self.sweep_solids([from, to], radius, false),
        )
    }

    fn sweep_from_overlap(&self, from: Vec3, to: Vec3, radius: f32) -> Option<TerrainHit> {
        TerrainHit::first(
            self.own.sweep_from_overlap(from, to, radius),
            self.sweep_solids([from, to], radius, true),
        )
    }

    fn push_out(&self, center: Vec3, radius: f32) -> Option<Vec3> {
        let mut moved = self.own.push_out(center, radius);
        // A corner takes a move for each side.
        for _ in 0..4 {
            let at = moved.unwrap_or(center);
            let Some(way) = self.way_out(at, radius) else { break };
            moved = Some(at + way + way.normalize_or_zero() * 1e-6 * at.abs().max_element());
        }
        moved
    }

    #[inline]
    fn is_empty_within(&self, min: Vec3, max: Vec3) -> bool {
        let counts = |solid: &Solid| self.moment.is_some() || !solid.moves();
        self.own.is_empty_within(min, max)
            && self
                .solids
                .is_none_or(|solids| !solids.any([min.midpoint(max); 2], (max - min) / 2., counts))
    }

    fn bottom(&self) -> f32 {
        self.own.bottom().min(self.solids.map_or(f32::INFINITY, Solids::bottom))
    }
}
