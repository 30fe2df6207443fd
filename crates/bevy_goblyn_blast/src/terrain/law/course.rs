//! One chunk's questions to a terrain, in its own ground frame.

use bevy::prelude::*;

use super::{
    level::Level,
    surface::{Terrain, TerrainHit},
};
use crate::law::{BlastSpace, Body, Bounce, Forces, SHORTEST_HOP};

/// The seconds that a chord takes. At the default gravity it is within 0.06 units of the arc.
pub(super) const CHORD: f32 = 1. / 64.;
/// The cosine of 50 degrees, a little short. A chunk slides off anything steeper.
const STEEPEST_REST: f32 = 0.6427;

/// One chunk's surroundings. It takes and gives points in the ground frame.
pub(crate) struct Course<'a, T: ?Sized> {
    pub terrain: Level<'a, T>,
    pub space: BlastSpace,
    /// The world y of the ground frame's origin.
    pub floor: f32,
    /// Whether there is flat ground at a height of 0: from above, or where solids stand on the floor.
    pub has_ground: bool,
    pub radius: f32,
    pub forces: Forces,
    pub bounce: Bounce,
}

/// What a touch does to a chunk, as the surface sees it.
pub(super) struct Rebound {
    pub velocity: Vec3,
    /// Into the surface, before the touch.
    pub speed: f32,
    pub slides: bool,
    pub rests: bool,
}

impl<T: Terrain + ?Sized> Course<'_, T> {
    /// The same, with solids frozen after a `share` of the step.
    pub fn frozen_at(&self, share: f32) -> Self {
        Self { terrain: self.terrain.frozen_at(share), ..*self }
    }

    /// From above, walls stand on the ground and are too tall to fly over, so height plays no part.
    #[inline]
    pub fn to_terrain(&self, point: Vec3) -> Vec3 {
        match self.space {
            BlastSpace::TopDown => point.with_z(0.),
            space => space.to_world(point) + Vec3::Y * self.floor,
        }
    }

    /// The first hit on the terrain, or on the flat ground. Its normal is in the ground frame.
    #[inline]
    pub(super) fn sweep(&self, from: Vec3, to: Vec3, may_overlap: bool) -> Option<TerrainHit> {
        let sweep = if may_overlap { Level::sweep_from_overlap } else { Level::sweep };
        let hit = sweep(&self.terrain, self.to_terrain(from), self.to_terrain(to), self.radius);
        // A game's terrain may answer anything.
        let hit = hit.filter(|hit| hit.fraction <= 1.).and_then(|hit| {
            let normal = self.space.to_ground(hit.normal).try_normalize()?;
            Some(TerrainHit { fraction: hit.fraction.max(0.), normal, ..hit })
        });
        let lands = self.has_ground && to.z < 0. && to.z < from.z;
        let ground = lands.then(|| TerrainHit {
            is_ground: true,
            ..TerrainHit::new((from.z / (from.z - to.z)).max(0.), Vec3::Z)
        });
        TerrainHit::first(hit, ground)
    }

    /// Whether an arc that takes `seconds` is nowhere near anything.
    #[inline]
    pub(super) fn is_open(&self, from: Body, to: Body, seconds: f32) -> bool {
        // Only its height can turn back, unless there is a wind.
        let turns = from.velocity.z * to.velocity.z <= 0.;
        let bulge = if turns { self.forces.gravity.abs() * seconds * seconds / 2. } else { 0. };
        let [a, b] = [from, to].map(|body| self.to_terrain(body.position));
        let blown =
            self.forces.wind.abs().max_element() * seconds * (self.forces.drag * seconds).min(1.);
        let reach = self.radius + bulge + blown + self.gap(to.position);
        let is_aloft = !self.has_ground || from.position.z.min(to.position.z) > bulge;
        is_aloft && self.terrain.is_empty_within(a.min(b) - reach, a.max(b) + reach)
    }

    /// The move that frees a chunk which overlaps the terrain.
    pub(super) fn way_out(&self, point: Vec3) -> Option<Vec3> {
        let center = self.to_terrain(point);
        let way = self.space.to_ground(self.terrain.push_out(center, self.radius)? - center);
        Some(way + way.try_normalize()? * self.gap(point))
    }

    /// The same, but not for the slight overlaps that a terrain which has not changed may have left.
    pub(super) fn way_out_if_buried(&self, point: Vec3) -> Option<Vec3> {
        self.way_out(point).filter(|way| way.length() > self.radius / 2. + 32. * self.gap(point))
    }

    /// The room that is left between a chunk and what it touches, so that rounding cannot close it.
    pub(super) fn gap(&self, point: Vec3) -> f32 {
        1e-3 * self.radius
            + 5e-7 * (self.to_terrain(point).abs().max_element() + self.floor.abs())
            + 1e-6
    }

    /// A chunk that moves less than this between touches is getting nowhere.
    pub(super) fn headway(&self, point: Vec3) -> f32 {
        4. * (self.forces.gravity.abs() * CHORD * CHORD + self.gap(point))
    }

    #[inline]
    pub(super) fn rebound(&self, velocity: Vec3, normal: Vec3) -> Rebound {
        let (speed, gravity) = (-velocity.dot(normal), self.forces.gravity);
        let (along, press) = (velocity + normal * speed, (gravity * normal.z).max(0.));
        let can_rest = gravity > 0. && normal.z >= STEEPEST_REST;
        // Sliding is a run of tiny hops, which lose no speed along the surface and are not reported.
        let slides = !can_rest && speed <= SHORTEST_HOP * press;
        let (climb, kept) = match slides {
            true => (-speed, 1.),
            false => (speed * self.bounce.vertical, self.bounce.ground),
        };
        let rests = can_rest && 2. * climb <= SHORTEST_HOP * press;
        Rebound {
            velocity: along * kept + normal * climb.max(press * CHORD),
            speed: speed.max(0.),
            slides,
            rests,
        }
    }

    /// Whether a chunk is falling, below all of the terrain.
    pub(super) fn falls_below(&self, body: &Body) -> bool {
        let falls = self.space.has_floor()
            && !self.has_ground
            && self.forces.gravity > 0.
            && body.velocity.z < 0.;
        falls && self.floor + body.position.z < self.terrain.bottom()
    }

    /// Where a resting chunk goes if it is buried. It never goes down through what it lay on.
    pub fn unburied(&self, point: Vec3) -> Vec3 {
        let way = self.way_out(point).unwrap_or_default();
        if way.z >= -self.radius
            || self.way_out_if_buried(point - Vec3::Z * 1.5 * self.radius).is_none()
        {
            return point + way;
        }
        let mut higher =
            (1..=1024u16).map(|step| point - way.with_x(0.).with_y(0.) * f32::from(step) / 8.);
        higher.find(|&place| self.way_out(place).is_none()).unwrap_or(point + way)
    }

    /// Whether a chunk at `point` is not buried, and has something to lie on or is wedged.
    pub fn lets_rest(&self, point: Vec3) -> bool {
        self.way_out_if_buried(point).is_none() && self.holds_up(point)
    }

    /// What is just under a chunk at `point`.
    pub fn support(&self, point: Vec3) -> Option<TerrainHit> {
        self.sweep(point, point - Vec3::Z * 32. * self.gap(point), true)
    }

    /// Whether a chunk at `point` has something to lie on, or is wedged.
    pub fn holds_up(&self, point: Vec3) -> bool {
        self.support(point).is_some_and(|hit| {
            let downhill = Vec3::NEG_Z.reject_from_normalized(hit.normal).normalize_or_zero();
            hit.normal.z >= STEEPEST_REST
                || self.sweep(point, point + downhill * self.headway(point), true).is_some()
        })
    }
}
