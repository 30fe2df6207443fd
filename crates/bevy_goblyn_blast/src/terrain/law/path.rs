//! Flying among what holds still.
//!
//! A chunk's arc is swept in *chords*: straight pieces that each take the same time, counted from
//! its last bounce. A step only decides how far along them the chunk is shown, so its path is the
//! same at any frame rate. Flat ground is met on the arc itself.

use bevy::prelude::*;

use super::{
    course::{CHORD, Course},
    surface::TerrainHit,
};
use crate::law::{Body, Forces, Impact};

/// The most sweeps and bounces in a step, and in a chord's time. A step of over a minute among a
/// terrain, or a chunk that bounces thousands of times a second, leaves the rest of its time out.
const MAX_SWEEPS: f32 = 4096.;
const MAX_SWEEPS_A_CHORD: f32 = 64.;
/// After this many touches in one place a chunk stops, and after twice as many it is wedged.
const MAX_TOUCHES: u8 = 16;
/// The chords in an arc. After them another starts, which keeps its times exact.
const CHORDS_AN_ARC: u8 = 64;
/// The chords that are passed at once where the level is empty. They would each have been clear.
const STRIDE: u8 = 8;
/// The seconds that a steered chunk may fall below the terrain, before it is lost.
const MAX_SECONDS_BELOW: f32 = 1.5;

/// Where a chunk is on its arc, in the ground frame.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Clone, Default)]
#[type_path = "bevy_goblyn_blast"]
pub(crate) struct Path {
    /// The position and velocity at the start of this arc: at the last bounce, or a second after
    /// the last start.
    start: Vec3,
    velocity: Vec3,
    /// Seconds since then.
    elapsed: f32,
    /// How many of its chords are known to hit nothing.
    clear_chords: u8,
    last: PathEnd,
    has_started: bool,
    /// Where it last touched a surface, and how many times in a row it has there.
    touched_at: Vec3,
    touches: u8,
    /// Whether it was falling below the terrain when this arc started.
    was_below: bool,
    /// The seconds for which it has been, in arcs that the game cut short by steering it.
    steered_below: f32,
    /// Whether it was put down overlapping a one-way platform, and has not bounced since.
    may_overlap: bool,
}

/// A chunk as the last step left it. If it is otherwise now, the game has steered it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Clone, Default)]
#[type_path = "bevy_goblyn_blast"]
struct PathEnd {
    position: Vec3,
    velocity: Vec3,
    forces: Forces,
    /// Whether it has since come to this position without flying.
    was_carried: bool,
}

impl PathEnd {
    fn new(body: &Body, forces: Forces) -> Self {
        Self { position: body.position, velocity: body.velocity, forces, was_carried: false }
    }
}

/// How a chunk's step ends.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Ending {
    Flying,
    Resting,
    /// It has fallen out of the terrain for good.
    Lost,
    /// The game has given it numbers that cannot be flown.
    Bad,
}

/// What a path comes to next.
enum Next {
    MoreChords,
    EndOfStep(Body),
    Touch(Body, TerrainHit),
    Void,
}

impl Path {
    /// Moves it by a ground-frame `offset`, along with its body.
    pub fn shift(&mut self, offset: Vec3) {
        self.start += offset;
        self.touched_at += offset;
        self.last.position += offset;
    }

    /// Notes that its chunk has come to `position` without flying.
    pub fn put_at(&mut self, position: Vec3) {
        self.last = PathEnd { position, was_carried: true, ..self.last };
    }

    /// Forgets how far the way ahead is clear. If the level has not changed, that makes no
    /// difference.
    pub fn look_again(&mut self) {
        self.clear_chords = self.clear_chords.min((self.elapsed / CHORD) as u8);
    }

    /// Takes the chunk out of whatever has buried it since the last step.
    pub fn dig_out(&mut self, course: &Course) {
        let PathEnd { position, velocity, was_carried, .. } = self.last;
        if self.has_started
            && !was_carried
            && let Some(way) = course.way_out_if_buried(position)
        {
            self.start_arc(position + way, velocity, 0.);
        }
    }

    /// Starts a new arc from `body`, which a moving solid has knocked or pushed.
    pub(super) fn follow(&mut self, body: &Body, forces: Forces) {
        self.start_arc(body.position, body.velocity, 0.);
        self.last = PathEnd::new(body, forces);
        self.touches = 0;
    }

    /// Flies `body` for some `seconds`, which end `after` that many before the step does.
    pub(super) fn fly(
        &mut self,
        body: &mut Body,
        course: &Course,
        seconds: f32,
        after: f32,
        impacts: &mut Vec<Impact>,
    ) -> Ending {
        if !self.has_started || self.last != PathEnd::new(body, course.forces) {
            self.restart(body, course);
            if self.steered_below > MAX_SECONDS_BELOW {
                return Ending::Lost;
            }
        }
        self.elapsed += seconds;

        let mut sweeps_left = (MAX_SWEEPS_A_CHORD * (1. + seconds / CHORD)).min(MAX_SWEEPS);
        let ending = loop {
            sweeps_left -= 1.;
            let cut_short = match self.next(course) {
                Next::EndOfStep(end) => {
                    *body = end;
                    break Ending::Flying;
                }
                Next::MoreChords => None,
                Next::Touch(at, hit) => self.bounce(at, hit, course, after, impacts),
                Next::Void => Some(Ending::Lost),
            };
            if cut_short.is_some() || sweeps_left < 1. {
                self.elapsed = self.clear_seconds();
                *body = self.body_after(course.forces, self.elapsed);
                break cut_short.unwrap_or(Ending::Flying);
            }
        };
        self.last = PathEnd::new(body, course.forces);
        ending
    }

    fn start_arc(&mut self, position: Vec3, velocity: Vec3, elapsed: f32) {
        self.start = position;
        self.velocity = velocity;
        self.elapsed = elapsed;
        self.clear_chords = 0;
    }

    /// Starts from a `body` that is new, or that the game has steered.
    fn restart(&mut self, body: &Body, course: &Course) {
        let is_new = !core::mem::replace(&mut self.has_started, true);
        if course.level.is_bare {
            return self.start_arc(body.position, body.velocity, 0.);
        }
        let is_below = !is_new && course.falls_below(body);
        self.steered_below = if is_below { self.steered_below + self.elapsed } else { 0. };

        // A steered chunk stays where the terrain has let it go, as under the hills from beyond
        // their edge.
        let was_let_in = || course.sweep(self.last.position, body.position, false).is_none();
        let is_taken = |way: &Vec3| is_new || way.length() <= course.radius || !was_let_in();
        let way = course.way_out(body.position).filter(is_taken).unwrap_or_default();
        self.start_arc(body.position + way, body.velocity, 0.);

        if is_new || body.velocity == Vec3::ZERO {
            let under = self.start - Vec3::Z * course.gap(self.start);
            self.may_overlap =
                course.sweep(self.start, under, true).is_some_and(|hit| hit.depth > 0.);
        }
        // As on a floor, a launch into the surface is turned away from it.
        if is_new && self.velocity.dot(way) < 0. {
            self.velocity = self.velocity.reflect(way.normalize_or_zero());
        }
    }

    fn clear_seconds(&self) -> f32 {
        f32::from(self.clear_chords) * CHORD
    }

    /// An arc is one step from its start, so there is no rounding error to carry.
    fn body_after(&self, forces: Forces, seconds: f32) -> Body {
        Body { rounding: Vec4::ZERO, ..Body::new(self.start, self.velocity).after(forces, seconds) }
    }

    /// Goes to the end of the next chord or to its hit, unless the step ends first.
    fn next(&mut self, course: &Course) -> Next {
        let forces = course.forces;
        let clear = self.clear_seconds();
        if self.elapsed < clear {
            return Next::EndOfStep(self.body_after(forces, self.elapsed));
        }
        let from = self.body_after(forces, clear);
        if self.clear_chords >= CHORDS_AN_ARC {
            self.start_arc(from.position, from.velocity, self.elapsed - clear);
            // After a whole arc below the terrain, the chunk is well out of sight.
            let was_below = core::mem::replace(&mut self.was_below, course.falls_below(&from));
            return if was_below && self.was_below { Next::Void } else { Next::MoreChords };
        }
        // Not after every chord, since near a surface it keeps failing.
        if self.clear_chords % 4 == 1 {
            let seconds = f32::from(STRIDE) * CHORD;
            if course.is_open(from, self.body_after(forces, clear + seconds), seconds) {
                self.clear_chords = (self.clear_chords + STRIDE).min(CHORDS_AN_ARC);
                return Next::MoreChords;
            }
        }
        self.sweep_chord(from, course)
    }

    fn sweep_chord(&mut self, from: Body, course: &Course) -> Next {
        let forces = course.forces;
        let clear = self.clear_seconds();
        let left = self.elapsed - clear;
        // With only the ground to meet, the whole step is one chord.
        let length = if course.level.is_bare { left } else { CHORD };
        let to = self.body_after(forces, clear + length);

        let landing =
            course.ground.and_then(|ground| from.landing_time(forces, ground, length, &to));
        let hit = course.sweep_surfaces(from.position, to.position, self.may_overlap);
        let hit = hit.filter(|hit| landing.is_none_or(|time| hit.fraction * length <= time));
        let Some(touch_time) = hit.map(|hit| hit.fraction * length).or(landing) else {
            if course.level.is_bare {
                return Next::EndOfStep(to);
            }
            self.clear_chords += 1;
            return Next::MoreChords;
        };

        let time = touch_time.min(left);
        let mut body = self.body_after(forces, clear + time);
        if hit.is_some() {
            // On the chord, since the arc may be a little way into the surface.
            body.position = from.position + (to.position - from.position) * (time / length);
        }
        if time < touch_time {
            return Next::EndOfStep(body);
        }
        self.elapsed = left - time;
        Next::Touch(body, hit.unwrap_or(TerrainHit::on_ground(0.)))
    }

    /// Starts a new arc from `body`, which touches a surface. Returns how the step ends, if it does
    /// here.
    fn bounce(
        &mut self,
        body: Body,
        hit: TerrainHit,
        course: &Course,
        after: f32,
        impacts: &mut Vec<Impact>,
    ) -> Option<Ending> {
        // A ball that is too large for a gap is pushed from one side to the other, and gets
        // nowhere.
        let is_squeezed = hit.depth > course.headway(body.position) && self.touches > 0;
        let position = match course.ground {
            Some(ground) if hit.is_ground => body.position.with_z(ground),
            _ if is_squeezed && self.touches >= MAX_TOUCHES => body.position,
            _ => body.position + hit.normal * (hit.depth + course.gap(body.position)),
        };
        if !is_squeezed && position.distance(self.touched_at) > course.headway(position) {
            self.touched_at = position;
            self.touches = 0;
        }
        // The ground alone never wedges a chunk, however often that bounces on one spot.
        self.touches = self.touches.saturating_add(u8::from(!hit.is_ground));
        self.may_overlap = false;

        let mut rebound = course.rebound(body.velocity, &hit);
        let is_wedged = self.touches >= 2 * MAX_TOUCHES;
        if is_wedged && course.forces.gravity > 0. && (course.space.has_floor() || hit.is_ground) {
            rebound.rests = true;
            rebound.slides = false;
        }
        if is_wedged || self.touches == MAX_TOUCHES {
            rebound.velocity = Vec3::ZERO;
        }
        self.start_arc(position, rebound.velocity, self.elapsed);

        let space = course.space;
        impacts.push(Impact {
            position,
            normal: if hit.is_ground { space.ground_normal() } else { space.to_world(hit.normal) },
            surface: hit.entity,
            arrives: body.velocity,
            rebound,
            seconds_left: self.elapsed + after,
        });
        if rebound.rests { Some(Ending::Resting) } else { is_wedged.then_some(Ending::Flying) }
    }
}
