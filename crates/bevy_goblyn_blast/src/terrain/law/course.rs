//! One chunk's questions to a level, in its own ground frame.

use bevy::prelude::*;

use super::{level::Level, surface::TerrainHit};
use crate::law::{BlastSpace, Body, Bounce, Forces, Rebound, SHORTEST_HOP};

/// The seconds that a chord takes. At the default gravity it is within 0.06 units of the arc.
pub(super) const CHORD: f32 = 1. / 64.;
/// The cosine of 50 degrees, a little short. A chunk slides off anything steeper.
const STEEPEST_REST: f32 = 0.6427;

/// One chunk's surroundings. It takes and gives points in the ground frame.
#[derive(Clone, Copy)]
pub(crate) struct Course<'a> {
    pub level: Level<'a>,
    pub space: BlastSpace,
    /// The world y of the ground frame's origin.
    pub floor: f32,
    /// The height at which the chunk's centre meets flat ground, if there is any.
    pub ground: Option<f32>,
    pub radius: f32,
    pub forces: Forces,
    pub bounce: Bounce,
}

impl Course<'_> {
    /// The same, with solids frozen after a `share` of the step.
    pub fn frozen_at(self, share: f32) -> Self {
        Self { level: self.level.frozen_at(share), ..self }
    }

    /// From above, walls stand on the ground and are too tall to fly over, so height plays no part.
    pub fn to_level(self, point: Vec3) -> Vec3 {
        match self.space {
            BlastSpace::TopDown => point.with_z(0.),
            space => space.to_world(point) + Vec3::Y * self.floor,
        }
    }

    /// The first hit on anything but the ground. Its normal is in the ground frame.
    pub(super) fn sweep_surfaces(
        &self,
        from: Vec3,
        to: Vec3,
        may_overlap: bool,
    ) -> Option<TerrainHit> {
        let line = [self.to_level(from), self.to_level(to)];
        // A game's terrain may answer anything.
        let hit =
            self.level.sweep(line, self.radius, may_overlap).filter(|hit| hit.fraction <= 1.)?;
        let normal = self.space.to_ground(hit.normal).try_normalize()?;
        Some(TerrainHit { fraction: hit.fraction.max(0.), normal, ..hit })
    }

    /// The same, with the ground.
    pub(super) fn sweep(&self, from: Vec3, to: Vec3, may_overlap: bool) -> Option<TerrainHit> {
        let ground = self.ground.filter(|&ground| to.z < ground && to.z < from.z);
        let landing =
            ground.map(|ground| TerrainHit::on_ground((from.z - ground) / (from.z - to.z)));
        TerrainHit::first(self.sweep_surfaces(from, to, may_overlap), landing)
    }

    /// Whether an arc that takes `seconds` is nowhere near anything.
    pub(super) fn is_open(&self, from: Body, to: Body, seconds: f32) -> bool {
        // Only its height can turn back, unless there is a wind.
        let turns = from.velocity.z * to.velocity.z <= 0.;
        let bulge = if turns { self.forces.gravity.abs() * seconds * seconds / 2. } else { 0. };
        let blown =
            self.forces.wind.abs().max_element() * seconds * (self.forces.drag * seconds).min(1.);
        let reach = self.radius + bulge + blown + self.gap(to.position);

        let lowest = from.position.z.min(to.position.z) - bulge;
        let [a, b] = [from, to].map(|body| self.to_level(body.position));
        self.ground.is_none_or(|ground| lowest > ground)
            && self.level.is_empty_within(a.min(b) - reach, a.max(b) + reach)
    }

    /// The move that frees a chunk which overlaps something.
    pub(super) fn way_out(&self, point: Vec3) -> Option<Vec3> {
        let center = self.to_level(point);
        let floor = self.ground.filter(|_| self.level.has_floor).map(|ground| self.floor + ground);
        let way = self.space.to_ground(self.level.push_out(center, self.radius, floor)? - center);
        Some(way + way.try_normalize()? * self.gap(point))
    }

    /// The same, but not for the slight overlaps that a level which has not changed may have left.
    pub(super) fn way_out_if_buried(&self, point: Vec3) -> Option<Vec3> {
        self.way_out(point).filter(|way| way.length() > self.radius / 2. + 32. * self.gap(point))
    }

    /// The room that is left between a chunk and what it touches, so that rounding cannot close it.
    pub(super) fn gap(&self, point: Vec3) -> f32 {
        let magnitude = self.to_level(point).abs().max_element() + self.floor.abs();
        1e-3 * self.radius + 5e-7 * magnitude + 1e-6
    }

    /// A chunk that moves less than this between touches is getting nowhere.
    pub(super) fn headway(&self, point: Vec3) -> f32 {
        4. * (self.forces.gravity.abs() * CHORD * CHORD + self.gap(point))
    }

    /// What a `hit`, whose normal is in the ground frame, does to a chunk with this `velocity`
    /// towards the surface.
    pub(super) fn rebound(&self, velocity: Vec3, hit: &TerrainHit) -> Rebound {
        let gravity = self.forces.gravity;
        let normal = hit.normal;
        let speed = -velocity.dot(normal);
        let along = velocity + normal * speed;
        let press = (gravity * normal.z).max(0.);

        let can_rest =
            if hit.is_ground { gravity >= 0. } else { gravity > 0. && normal.z >= STEEPEST_REST };
        let slides = !can_rest && speed <= SHORTEST_HOP * press;
        let climb = if slides { -speed } else { speed * self.bounce.vertical };
        let kept = if slides { 1. } else { self.bounce.ground };
        Rebound {
            velocity: along * kept + normal * climb.max(press * CHORD),
            speed: speed.max(0.),
            slides,
            rests: can_rest && 2. * climb <= SHORTEST_HOP * press,
        }
    }

    /// Whether a chunk is falling, below all of the level.
    pub(super) fn falls_below(&self, body: &Body) -> bool {
        let falls = self.space.has_floor() && self.forces.gravity > 0. && body.velocity.z < 0.;
        falls && self.ground.is_none() && self.floor + body.position.z < self.level.bottom()
    }

    /// Where a resting chunk goes if it is buried. It never goes down through what it lay on.
    pub fn unburied(&self, point: Vec3) -> Vec3 {
        let way = self.way_out(point).unwrap_or_default();
        let under = point - Vec3::Z * 1.5 * self.radius;
        if way.z >= -self.radius || self.way_out_if_buried(under).is_none() {
            return point + way;
        }
        let mut higher = (1..=1024u16).map(|step| point - Vec3::Z * way.z * f32::from(step) / 8.);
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
