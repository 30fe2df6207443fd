//! A piece of terrain that belongs to an entity, and may move.

use std::sync::Arc;

use bevy::{
    math::{DQuat, DVec3, bounding::Aabb3d},
    prelude::*,
};

use super::surface::TerrainHit;
use crate::law::Pose;

/// A solid's form, in its own frame.
pub(crate) trait Shape: Send + Sync {
    fn bounds(&self) -> Aabb3d;

    /// The fraction and the normal of a ball's first touch. `may_overlap` is as for a one-way tile.
    fn sweep(&self, from: DVec3, to: DVec3, radius: f64, may_overlap: bool)
    -> Option<(f64, DVec3)>;

    /// The moves that would free a ball. None if it is free.
    fn ways_out(&self, center: DVec3, radius: f64) -> Vec<DVec3>;
}

/// The shape of a `TerrainBox`.
pub(crate) struct Block {
    pub half: DVec3,
    /// 2 or 3.
    pub axes: usize,
    pub one_way: bool,
}

impl Block {
    /// From its nearest point to `point`. Zero inside it.
    fn offset(&self, point: DVec3) -> DVec3 {
        point - point.max(-self.half).min(self.half)
    }
}

impl Shape for Block {
    fn bounds(&self) -> Aabb3d {
        Aabb3d::new(Vec3::ZERO, self.half.as_vec3())
    }

    fn sweep(
        &self,
        from: DVec3,
        to: DVec3,
        radius: f64,
        may_overlap: bool,
    ) -> Option<(f64, DVec3)> {
        let step = to - from;
        if self.one_way {
            let above = from.y - self.half.y - radius;
            let slack = if may_overlap { 1. } else { 1e-3 };
            let fraction = above.max(0.) / -step.y;
            let is_over = self.offset(from + step * fraction).with_y(0.).length() <= radius / 2.;
            let lands = step.y < 0. && above >= -slack * radius && fraction <= 1. && is_over;
            return lands.then_some((fraction, DVec3::Y));
        }
        // The distance to a box is convex, so Newton's method closes in on the touch and never
        // passes it.
        let mut normal = self.offset(from).try_normalize()?;
        let mut fraction = 0.;
        for _ in 0..32 {
            let offset = self.offset(from + step * fraction);
            let distance = offset.length();
            if distance > 1e-9 * step.abs().max_element() {
                normal = offset / distance;
            }
            let room = distance - radius;
            let closing = -step.dot(normal);
            if closing <= 0. || room > closing * (1. - fraction) {
                return None;
            }
            if room <= 1e-5 * radius + 1e-8 * closing {
                break;
            }
            fraction += room / closing;
        }
        Some((fraction, normal))
    }

    fn ways_out(&self, center: DVec3, radius: f64) -> Vec<DVec3> {
        let offset = self.offset(center);
        if self.one_way || offset != DVec3::ZERO && offset.length() >= radius * (1. - 1e-4) {
            return Vec::new();
        }
        let through = |way: DVec3| way * (self.half.dot(way.abs()) + radius - center.dot(way));
        let faces = DVec3::AXES.into_iter().take(self.axes);
        let nearest = offset.try_normalize().map(|way| way * radius - offset);
        faces.flat_map(|way| [way, -way]).map(through).chain(nearest).collect()
    }
}

/// A place and a turn. It is in `f64`, so that a huge box is as exact as a small one.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Placement {
    pub center: DVec3,
    pub rotation: DQuat,
}

impl Placement {
    pub fn to_local(self, point: Vec3) -> DVec3 {
        self.rotation.conjugate() * (point.as_dvec3() - self.center)
    }

    pub fn to_world(self, point: DVec3) -> Vec3 {
        (self.rotation * point + self.center).as_vec3()
    }

    pub fn turn(self, vector: DVec3) -> Vec3 {
        (self.rotation * vector).as_vec3()
    }
}

/// What a solid does in a step.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Motion {
    Still,
    /// It carries its riders, but sweeps through nothing and passes on no speed.
    Jumps,
    /// With the velocity of its centre, and its spin.
    Moves {
        velocity: Vec3,
        spin: Vec3,
    },
}

pub(crate) struct Solid {
    pub entity: Entity,
    pub shape: Arc<dyn Shape>,
    /// At the start and the end of the step.
    pub from: Placement,
    pub to: Placement,
    pub motion: Motion,
    /// What `to` and the shape were made from: the entity's pose, and a number that tells its
    /// shapes apart.
    pub pose: Pose,
    pub form: u64,
}

impl Solid {
    pub fn moves(&self) -> bool {
        matches!(self.motion, Motion::Moves { .. })
    }

    /// Where it is after a `share` of the step.
    pub fn at(&self, share: f32) -> Placement {
        let Self { from, to, .. } = *self;
        let share = f64::from(share);
        match self.motion {
            Motion::Still => to,
            _ if share <= 0. => from,
            Motion::Moves { .. } if share < 1. => Placement {
                center: from.center.lerp(to.center, share),
                rotation: from.rotation.lerp(to.rotation, share),
            },
            _ => to,
        }
    }

    /// A box around it, where it is at `place`.
    pub fn bounds_at(&self, place: Placement) -> Aabb3d {
        let Aabb3d { min, max } = self.shape.bounds();
        let axes = Mat3A::from_quat(place.rotation.as_quat());
        Aabb3d::new(
            place.to_world(min.midpoint(max).as_dvec3()),
            axes.abs() * ((max - min) * 0.500_001),
        )
    }

    /// A box around all that it passes through in the step.
    pub fn swept_bounds(&self) -> Aabb3d {
        let [from, to] = [self.from, self.to].map(|place| self.bounds_at(place));
        let own = self.shape.bounds();
        let arc = 1. - self.from.rotation.dot(self.to.rotation).abs() as f32;
        let bulge = arc.max(0.) * own.min.abs().max(own.max.abs()).length();
        Aabb3d { min: from.min.min(to.min) - bulge, max: from.max.max(to.max) + bulge }
    }

    /// The first touch of a ball that goes between two points while this goes between two shares of
    /// the step.
    pub fn sweep(
        &self,
        [from, to]: [Vec3; 2],
        [start, end]: [f32; 2],
        radius: f32,
        may_overlap: bool,
    ) -> Option<TerrainHit> {
        let from = self.at(start).to_local(from);
        let to = self.at(end).to_local(to);
        let (fraction, normal) = self.shape.sweep(from, to, radius.into(), may_overlap)?;
        let normal = self.at(start.lerp(end, fraction as f32)).turn(normal);
        Some(TerrainHit::new(fraction as f32, normal).with_entity(self.entity))
    }

    /// The velocity of its point that is at `point` after a `share` of the step.
    pub fn velocity(&self, point: Vec3, share: f32) -> Vec3 {
        let Motion::Moves { velocity, spin } = self.motion else { return Vec3::ZERO };
        velocity + spin.cross(point - self.at(share).center.as_vec3())
    }
}
