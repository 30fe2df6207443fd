//! Meeting solids that move: bouncing off them, being pushed by them, and riding them.
//!
//! A path knows only what holds still, since it looks ahead. Near something that moves, a chunk takes its step a
//! chord at a time, and each piece is swept as the solid sees it.

use bevy::prelude::*;

use super::{
    course::{CHORD, Course},
    path::{Path, Progress},
    solid::{Motion, Placement, Solid},
    surface::{Terrain, TerrainHit},
};
use crate::law::{Body, Impact};

/// The most pieces in a step.
const MAX_PIECES: f32 = 64.;

/// What solids have done to a resting chunk in a step.
pub(crate) struct Ride {
    pub position: Vec3,
    /// How it has turned, and its place on its carrier.
    pub carried: Option<(Quat, Vec3)>,
    /// That of the surface that moved it, in the ground frame.
    pub velocity: Vec3,
}

impl<'a, T: Terrain + ?Sized> Course<'a, T> {
    /// Whether anything that moves can reach a chunk within `dt` seconds.
    #[inline]
    pub fn is_near_mover(&self, position: Vec3, velocity: Vec3, dt: f32) -> bool {
        self.terrain.solids.is_some_and(|solids| {
            solids.has_movers && {
                let speed =
                    velocity.length() + self.forces.gravity.abs() * dt + self.forces.wind.length();
                solids.has_mover_near(self.to_terrain(position), self.radius + speed * dt)
            }
        })
    }

    fn sweep_movers(&self, line: [Vec3; 2], shares: [f32; 2]) -> Option<(TerrainHit, &'a Solid)> {
        self.terrain.sweep_movers(line.map(|end| self.to_terrain(end)), shares, self.radius)
    }

    fn velocity_of(&self, solid: &Solid, point: Vec3, share: f32) -> Vec3 {
        let dt = self.terrain.solids.map_or(1., |solids| solids.dt);
        self.space.to_ground(solid.velocity(self.to_terrain(point), share, dt))
    }

    /// Where a chunk at `point` gets to when it is forced `to` a point of the terrain. It slides along what holds
    /// still, but never goes through it.
    fn forced(&self, mut point: Vec3, to: Vec3) -> Vec3 {
        let mut way = self.space.to_ground(to - self.to_terrain(point));
        let push = way.normalize_or_zero();
        for _ in 0..3 {
            let Some(hit) = self.sweep(point, point + way, false) else { return point + way };
            point +=
                way * hit.fraction + hit.normal * if hit.is_ground { 0. } else { self.gap(point) };
            let slide = push.reject_from_normalized(hit.normal);
            if slide.dot(push) < 0.25 {
                break;
            }
            way = slide * (way.dot(push) * (1. - hit.fraction) / slide.dot(push));
        }
        point
    }

    /// Where a chunk that went along a `line` between two `shares` of the step must be, so that no solid has passed
    /// through it; and the velocity of the one that pushed it there.
    fn shoved(&self, line @ [from, to]: [Vec3; 2], [start, end]: [f32; 2]) -> Option<(Vec3, Vec3)> {
        let (hit, solid) = self.sweep_movers(line, [start, end])?;
        let (then, now) = (solid.at(start.lerp(end, hit.fraction)), solid.at(end));
        let normal = then.rotation.conjugate() * hit.normal.as_dvec3();
        let (touch, last) = (
            then.to_local(self.to_terrain(from.lerp(to, hit.fraction))),
            now.to_local(self.to_terrain(to)),
        );
        let depth = (touch - last).dot(normal).max(0.) + f64::from(self.gap(to));
        let pushed = self.forced(to, now.to_world(last + normal * depth));
        let normal = self.space.to_ground(now.turn(normal));
        Some((pushed, normal * self.velocity_of(solid, pushed, end).dot(normal)))
    }

    /// One step of a chunk that rests at `point`, if a solid carries or pushes it. `seat` is its last place on its carrier,
    /// which keeps rounding from adding up.
    pub fn ride(&self, point: Vec3, seat: Option<Vec3>) -> Option<Ride> {
        let (solids, at) = (self.terrain.solids?, self.to_terrain(point));
        let under = self.frozen_at(0.).support(point).and_then(|hit| solids.get(hit.entity?));
        let mut ride = under.filter(|solid| solid.motion != Motion::Still).and_then(|solid| {
            let is_at = |place: Vec3| place.distance(at) <= 8. * self.gap(point);
            let fits =
                |place: Placement| seat.filter(|seat| is_at(place.to_world(seat.as_dvec3())));
            let seat = match fits(solid.from) {
                // The game has made it a child of its carrier, which has taken it there already.
                None if fits(solid.to).is_some() => return None,
                seat => seat.unwrap_or(solid.from.to_local(at).as_vec3()),
            };
            let to = solid.to.to_world(seat.as_dvec3());
            let position = if solid.moves() {
                self.forced(point, to)
            } else {
                point + self.space.to_ground(to - at)
            };
            let turn = (solid.to.rotation * solid.from.rotation.conjugate()).as_quat();
            Some(Ride {
                position,
                carried: Some((turn, seat)),
                velocity: self.velocity_of(solid, position, 1.),
            })
        });
        let end = ride.as_ref().map_or(point, |ride| ride.position);
        let carrier = under.map(|solid| solid.entity);
        // Its carrier is within rounding of it all the way, and so must not count as a push.
        let is_pushed = under.is_none_or(|solid| solid.motion != Motion::Jumps)
            && self
                .sweep_movers([point, end], [0., 1.])
                .is_some_and(|(hit, _)| hit.entity != carrier);
        if is_pushed && let Some((position, velocity)) = self.shoved([point, end], [0., 1.]) {
            ride = Some(Ride { position, velocity, carried: ride.and_then(|ride| ride.carried) });
        }
        ride
    }
}

impl Path {
    /// [`fly`](Self::fly), with the solids that move as well. The step ends `after` seconds later than this flight.
    #[inline]
    pub fn fly_among_movers(
        &mut self,
        body: &mut Body,
        course: &Course<impl Terrain + ?Sized>,
        (dt, after): (f32, f32),
        mut on_impact: impl FnMut(Impact),
    ) -> Progress {
        let Some(solids) = course
            .terrain
            .solids
            .filter(|_| course.is_near_mover(body.position, body.velocity, dt))
        else {
            return self.fly(body, course, dt, on_impact);
        };
        // Out of whatever it starts in.
        self.fly(body, course, 0., |_| {});
        let (pieces, mut impacts) = ((dt / CHORD).ceil().min(MAX_PIECES), Vec::new());
        let share = |piece: f32| (1. - (after + dt * (1. - piece / pieces)) / solids.dt).max(0.);
        for piece in (0..pieces as u8).map(f32::from) {
            let progress = self.fly_piece(
                body,
                course,
                ([share(piece), share(piece + 1.)], dt / pieces),
                &mut impacts,
            );
            let later = dt * (1. - (piece + 1.) / pieces);
            impacts.drain(..).for_each(|impact: Impact| {
                on_impact(Impact { left: impact.left + later, ..impact })
            });
            if progress != Progress::Flying {
                return progress;
            }
        }
        Progress::Flying
    }

    fn fly_piece(
        &mut self,
        body: &mut Body,
        course: &Course<impl Terrain + ?Sized>,
        ([start, end], dt): ([f32; 2], f32),
        impacts: &mut Vec<Impact>,
    ) -> Progress {
        let (from, mut ahead, mut left, mut progress) =
            (body.position, *body, dt, Progress::Flying);
        self.clone().fly(&mut ahead, course, dt, |_| {});
        if let Some((hit, solid)) = course.sweep_movers([from, ahead.position], [start, end]) {
            let (now, normal) = (start.lerp(end, hit.fraction), course.space.to_ground(hit.normal));
            left *= 1. - hit.fraction;
            progress = self.fly(body, course, dt - left, |it| {
                impacts.push(Impact { left: it.left + left, ..it })
            });
            let surface = course.velocity_of(solid, body.position, now);
            let rebound = course.rebound(body.velocity - surface, normal);
            if progress == Progress::Flying && (rebound.speed > 0. || rebound.rests) {
                let impact = Impact {
                    position: body.position,
                    normal: Some(hit.normal),
                    surface: hit.entity,
                    speed: rebound.speed,
                    rests: rebound.rests,
                    velocity: body.velocity,
                    left,
                };
                impacts.extend((!rebound.slides).then_some(impact));
                body.velocity = rebound.velocity + surface;
                if rebound.rests {
                    let touch = from.lerp(ahead.position, hit.fraction);
                    let seat = solid
                        .at(now)
                        .to_local(course.to_terrain(touch + normal * course.gap(touch)));
                    body.position = course.forced(body.position, solid.to.to_world(seat));
                    self.follow(body, course.forces);
                    return rest_if_held(body, course, impacts);
                }
                self.follow(body, course.forces);
            }
        }
        if progress == Progress::Flying {
            progress = self.fly(body, course, left, |impact| impacts.push(impact));
        }
        let end = if progress == Progress::Resting { 1. } else { end };
        if let Some((position, _)) = course.shoved([from, body.position], [start, end]) {
            body.position = position;
            self.follow(body, course.forces);
            if progress == Progress::Resting {
                return rest_if_held(body, course, impacts);
            }
        }
        progress
    }
}

/// A chunk that was moved after it came to rest flies on, if that has left it with nothing to lie on.
fn rest_if_held(
    body: &Body,
    course: &Course<impl Terrain + ?Sized>,
    impacts: &mut [Impact],
) -> Progress {
    let rests = course.frozen_at(1.).holds_up(body.position);
    impacts.last_mut().into_iter().for_each(|last| last.rests = rests);
    if rests { Progress::Resting } else { Progress::Flying }
}
