//! Meeting solids that move: bouncing off them, being pushed by them, and riding them.
//!
//! A path knows only what holds still, since it looks ahead. Near something that moves, a chunk
//! takes its step in
//! *slices* of about a chord's time, and each is swept as the solid sees it.

use bevy::{math::bounding::Aabb3d, prelude::*};

use super::{
    course::{CHORD, Course},
    level::SolidHit,
    path::{Ending, Path},
    solid::{Motion, Placement, Solid},
    surface::TerrainHit,
};
use crate::law::{Body, Impact};

/// The most slices in a step.
const MAX_SLICES: f32 = 64.;

/// What solids have done to a resting chunk in a step.
pub(crate) struct Ride {
    pub position: Vec3,
    /// That of the surface that moved it, in the ground frame.
    pub velocity: Vec3,
    /// How its carrier has turned it.
    pub turn: Option<Quat>,
    /// Its place on its carrier.
    pub seat: Option<Vec3>,
}

impl<'a> Course<'a> {
    /// Whether anything that moves can reach a chunk within some `seconds`.
    fn is_near_mover(&self, body: &Body, seconds: f32) -> bool {
        if !self.level.solids.has_movers || self.level.frozen.is_some() {
            return false;
        }
        let gained = self.forces.gravity.abs() * seconds + self.forces.wind.length();
        let reach =
            self.radius + (body.velocity.length() + gained) * seconds + self.gap(body.position);
        self.level
            .solids
            .has_mover_in(Aabb3d::new(self.to_level(body.position), Vec3::splat(reach)))
    }

    fn sweep_movers(&self, line: [Vec3; 2], shares: [f32; 2]) -> Option<SolidHit<'a>> {
        self.level.sweep_movers(line.map(|end| self.to_level(end)), shares, self.radius)
    }

    fn velocity_of(&self, solid: &Solid, point: Vec3, share: f32) -> Vec3 {
        self.space.to_ground(solid.velocity(self.to_level(point), share))
    }

    /// Where a chunk at `point` gets to when it is forced `to` a point of the level. It slides
    /// along what holds still, but never goes through it.
    fn forced(&self, mut point: Vec3, to: Vec3) -> Vec3 {
        let mut way = self.space.to_ground(to - self.to_level(point));
        let push = way.normalize_or_zero();
        for _ in 0..3 {
            let Some(hit) = self.sweep(point, point + way, false) else { return point + way };
            let gap = if hit.is_ground { 0. } else { self.gap(point) };
            point += way * hit.fraction + hit.normal * gap;
            let slide = push.reject_from_normalized(hit.normal);
            if slide.dot(push) < 0.25 {
                break;
            }
            way = slide * (way.dot(push) * (1. - hit.fraction) / slide.dot(push));
        }
        point
    }

    /// Where a chunk that went along a `line` between two `shares` of the step must be, so that no
    /// solid has passed through it. The body has the velocity of the solid that pushed it there.
    fn shoved(
        &self,
        line @ [from, to]: [Vec3; 2],
        shares @ [start, end]: [f32; 2],
    ) -> Option<Body> {
        let SolidHit { hit, solid } = self.sweep_movers(line, shares)?;
        let then = solid.at(start.lerp(end, hit.fraction));
        let now = solid.at(end);

        // In the solid's own frame.
        let normal = then.rotation.conjugate() * hit.normal.as_dvec3();
        let touch = then.to_local(self.to_level(from.lerp(to, hit.fraction)));
        let last = now.to_local(self.to_level(to));
        let depth = (touch - last).dot(normal).max(0.) + f64::from(self.gap(to));

        let pushed = self.forced(to, now.to_world(last + normal * depth));
        let normal = self.space.to_ground(now.turn(normal));
        Some(Body::new(pushed, normal * self.velocity_of(solid, pushed, end).dot(normal)))
    }

    /// One step of a chunk that rests at `point`, if a solid carries or pushes it. `seat` is its
    /// last place on its carrier, which keeps rounding from adding up.
    pub fn ride(&self, point: Vec3, seat: Option<Vec3>) -> Option<Ride> {
        let support = self.frozen_at(0.).support(point);
        let carrier = support.and_then(|hit| self.level.solids.get(hit.entity?));
        let ride = carrier.and_then(|solid| self.carried(point, seat, solid));
        if carrier.is_some_and(|solid| solid.motion == Motion::Jumps) {
            return ride;
        }

        let way = [point, ride.as_ref().map_or(point, |ride| ride.position)];
        // Its carrier is within rounding of it all the way, and so must not count as a push.
        let pusher = self.sweep_movers(way, [0., 1.]).map(|touch| touch.solid.entity);
        if pusher != carrier.map(|solid| solid.entity)
            && let Some(Body { position, velocity, .. }) = self.shoved(way, [0., 1.])
        {
            let (turn, seat) = ride.map_or_else(default, |ride| (ride.turn, ride.seat));
            return Some(Ride { position, velocity, turn, seat });
        }
        ride
    }

    /// Where the `carrier` that a chunk lies on takes it, if anywhere.
    fn carried(&self, point: Vec3, seat: Option<Vec3>, carrier: &Solid) -> Option<Ride> {
        let at = self.to_level(point);
        let seat_if_at = |place: Placement| {
            seat.filter(|seat| place.to_world(seat.as_dvec3()).distance(at) <= 8. * self.gap(point))
        };
        let seat = seat_if_at(carrier.from);
        // The game may have made the chunk a child of its carrier, which has taken it there
        // already.
        if carrier.motion == Motion::Still || (seat.is_none() && seat_if_at(carrier.to).is_some()) {
            return None;
        }

        let seat = seat.unwrap_or(carrier.from.to_local(at).as_vec3());
        let to = carrier.to.to_world(seat.as_dvec3());
        let position = if carrier.moves() {
            self.forced(point, to)
        } else {
            point + self.space.to_ground(to - at)
        };
        Some(Ride {
            position,
            velocity: self.velocity_of(carrier, position, 1.),
            turn: Some((carrier.to.rotation * carrier.from.rotation.conjugate()).as_quat()),
            seat: Some(seat),
        })
    }
}

impl Path {
    /// Flies `body` through the whole level for some `seconds`, which end `after` that many before
    /// the step does.
    pub fn advance(
        &mut self,
        body: &mut Body,
        course: &Course,
        seconds: f32,
        after: f32,
        impacts: &mut Vec<Impact>,
    ) -> Ending {
        if !course.is_near_mover(body, seconds) {
            return self.fly(body, course, seconds, after, impacts);
        }
        // Out of whatever it starts in.
        self.fly(body, course, 0., 0., &mut Vec::new());
        let slices = (seconds / CHORD).ceil().min(MAX_SLICES);
        for later in (0..slices as u8).rev() {
            let length = seconds / slices;
            let ending =
                self.fly_slice(body, course, length, after + length * f32::from(later), impacts);
            if ending != Ending::Flying {
                return ending;
            }
        }
        Ending::Flying
    }

    fn fly_slice(
        &mut self,
        body: &mut Body,
        course: &Course,
        seconds: f32,
        after: f32,
        impacts: &mut Vec<Impact>,
    ) -> Ending {
        let share = |left: f32| (1. - left / course.level.solids.seconds).max(0.);
        let from = body.position;
        let mut ahead = *body;
        self.clone().fly(&mut ahead, course, seconds, after, &mut Vec::new());

        let mut left = seconds;
        let mut ending = Ending::Flying;
        let shares = [share(seconds + after), share(after)];
        if let Some(SolidHit { hit, solid }) = course.sweep_movers([from, ahead.position], shares) {
            left *= 1. - hit.fraction;
            ending = self.fly(body, course, seconds - left, left + after, impacts);

            let now = share(left + after);
            let normal = course.space.to_ground(hit.normal);
            let surface = course.velocity_of(solid, body.position, now);
            let mut rebound =
                course.rebound(body.velocity - surface, &TerrainHit { normal, ..hit });
            if ending == Ending::Flying && (rebound.speed > 0. || rebound.rests) {
                rebound.velocity += surface;
                impacts.push(Impact {
                    position: body.position,
                    normal: hit.normal,
                    surface: hit.entity,
                    arrives: body.velocity,
                    rebound,
                    seconds_left: left + after,
                });
                body.velocity = rebound.velocity;
                if rebound.rests {
                    let touch = from.lerp(ahead.position, hit.fraction);
                    let seat =
                        solid.at(now).to_local(course.to_level(touch + normal * course.gap(touch)));
                    body.position = course.forced(body.position, solid.to.to_world(seat));
                    self.follow(body, course.forces);
                    return rest_if_held(body, course, impacts);
                }
                self.follow(body, course.forces);
            }
        }
        if ending == Ending::Flying {
            ending = self.fly(body, course, left, after, impacts);
        }

        let end = if ending == Ending::Resting { 1. } else { shares[1] };
        if let Some(shoved) = course.shoved([from, body.position], [shares[0], end]) {
            body.position = shoved.position;
            self.follow(body, course.forces);
            if ending == Ending::Resting {
                return rest_if_held(body, course, impacts);
            }
        }
        ending
    }
}

/// A chunk that was moved after it came to rest flies on, if that has left it with nothing to lie
/// on.
fn rest_if_held(body: &Body, course: &Course, impacts: &mut [Impact]) -> Ending {
    let rests = course.frozen_at(1.).holds_up(body.position);
    if let Some(last) = impacts.last_mut() {
        last.rebound.rests = rests;
    }
    if rests { Ending::Resting } else { Ending::Flying }
}
