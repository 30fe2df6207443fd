//! Flying through a terrain.
//!
//! A chunk's arc is swept in *chords*: straight pieces that each take the same time, counted from
//! its last bounce. A step only decides how far along them the chunk is shown. So its path is the
//! same at any frame rate.

use bevy::prelude::*;

use super::{
    course::{CHORD, Course, Rebound},
    surface::{Terrain, TerrainHit},
};
use crate::law::{Body, Forces, Impact};

/// The most sweeps and bounces in a step, and in a chord's time. A step of over a minute, or a chunk that bounces
/// thousands of times a second, leaves the rest of its time out.
const MAX_SWEEPS: (f32, f32) = (4096., 64.);
/// After this many touches in one place a chunk stops, and after twice as many it is wedged.
const MAX_TOUCHES: u8 = 16;
/// The chords in an arc. After them another starts, which keeps its times exact.
const CHORDS_AN_ARC: u8 = 64;
/// The chords that are passed at once where the terrain is empty. They would each have been clear.
const STRIDE: u8 = 8;

/// The seconds that a steered chunk may fall below the terrain, before it is lost.
const MAX_SECONDS_BELOW: f32 = 1.5;

/// Where a chunk is on its arc, in the ground frame.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Clone, Default)]
#[type_path = "bevy_goblyn_blast"]
pub(crate) struct Path {
    /// The position and velocity at the start of this arc: at the last bounce, or a second after the last start.
    start: Vec3,
    velocity: Vec3,
    /// Seconds since then.
    elapsed: f32,
    /// How many of its chords are known to hit nothing.
    clear_chords: u8,
    /// The position, velocity and forces after the last step. If they differ, the game has changed them.
    last: (Vec3, Vec3, Forces),
    has_started: bool,
    /// Where it last touched the terrain, and how many times in a row it has there.
    touched_at: Vec3,
    touches: u8,
    /// Whether it was falling below the terrain when this arc started.
    was_below: bool,
    /// The seconds for which it has been, in arcs that the game cut short by steering it.
    steered_below: f32,
    /// Whether it was put down overlapping a one-way platform, and has not bounced since.
    may_overlap: bool,
}

/// How a step ends.
#[derive(PartialEq)]
pub(crate) enum Progress {
    Flying,
    Resting,
    /// It has fallen out of the terrain for good.
    Lost,
}

impl Path {
    /// Moves it by a ground-frame `offset`, along with its body.
    pub fn shift(&mut self, offset: Vec3) {
        self.start += offset;
        self.touched_at += offset;
        self.last.0 += offset;
    }

    /// Notes that its chunk has come to `position` without flying.
    pub fn put_at(&mut self, position: Vec3) {
        (self.last.0, self.last.1) = (position, Vec3::MAX);
    }

    /// Looks again at a terrain that has changed. If it has not, this makes no difference.
    pub fn review(
        &mut self,
        course: &Course<impl Terrain + ?Sized>,
        has_changed_near: impl Fn(Vec3, f32) -> bool,
    ) {
        self.clear_chords = self.clear_chords.min((self.elapsed / CHORD) as u8);
        let (position, velocity, _) = self.last;
        if self.has_started
            && velocity != Vec3::MAX
            && has_changed_near(course.to_terrain(position), course.radius)
            && let Some(way) = course.way_out_if_buried(position)
        {
            self.start_arc(position + way, velocity, 0.);
        }
    }

    /// Starts a new arc from `body`, which a moving solid has knocked or pushed.
    pub(super) fn follow(&mut self, body: &Body, forces: Forces) {
        self.start_arc(body.position, body.velocity, 0.);
        (self.last, self.touches) = ((body.position, body.velocity, forces), 0);
    }

    /// The position and velocity after `dt` seconds, if nothing has changed and the way is known to be clear.
    /// It is what [`fly`](Self::fly) would give, for less.
    #[inline(always)]
    pub fn coast(
        &mut self,
        position: Vec3,
        velocity: Vec3,
        forces: Forces,
        dt: f32,
    ) -> Option<(Vec3, Vec3)> {
        let elapsed = self.elapsed + dt;
        if elapsed >= f32::from(self.clear_chords) * CHORD
            || !self.left_it_at(position, velocity, forces)
        {
            return None;
        }
        let Body { position, velocity, .. } = self.body_after(forces, elapsed);
        (self.elapsed, self.last) = (elapsed, (position, velocity, forces));
        Some((position, velocity))
    }

    /// Flies `body` for `dt` seconds.
    #[inline(never)]
    pub fn fly(
        &mut self,
        body: &mut Body,
        course: &Course<impl Terrain + ?Sized>,
        dt: f32,
        mut on_impact: impl FnMut(Impact),
    ) -> Progress {
        if !self.has_started || !self.left_it_at(body.position, body.velocity, course.forces) {
            self.restart(body, course);
            if self.steered_below > MAX_SECONDS_BELOW {
                return Progress::Lost;
            }
        }
        self.elapsed += dt;
        let (shown, progress) = (0..(MAX_SWEEPS.1 * (1. + dt / CHORD)).min(MAX_SWEEPS.0) as u32)
            .find_map(|_| self.follow_chord(course, &mut on_impact))
            .unwrap_or_else(|| self.stop(course.forces, Progress::Flying));
        *body = Body { rounding: Vec4::ZERO, ..shown };
        self.last = (body.position, body.velocity, course.forces);
        progress
    }

    /// Whether these are as the last step left them. Comparing bits takes no branch for each number.
    #[inline(always)]
    fn left_it_at(&self, position: Vec3, velocity: Vec3, forces: Forces) -> bool {
        let numbers = |(at, way, Forces { gravity, drag, wind }): (Vec3, Vec3, Forces)| {
            [at.x, at.y, at.z, way.x, way.y, way.z, gravity, drag, wind.x, wind.y]
        };
        let pairs = numbers(self.last).into_iter().zip(numbers((position, velocity, forces)));
        pairs.fold(0, |differences, (old, new)| differences | old.to_bits() ^ new.to_bits()) == 0
    }

    fn start_arc(&mut self, position: Vec3, velocity: Vec3, elapsed: f32) {
        (self.start, self.velocity, self.elapsed, self.clear_chords) =
            (position, velocity, elapsed, 0);
    }

    fn restart(&mut self, body: &Body, course: &Course<impl Terrain + ?Sized>) {
        let (is_put_down, from) = (!self.has_started || body.velocity == Vec3::ZERO, self.last.0);
        // A steered chunk stays where the terrain has let it go, as under the hills from beyond their edge.
        let was_let_in = || course.sweep(from, body.position, false).is_none();
        let way = course
            .way_out(body.position)
            .filter(|way| !self.has_started || way.length() <= course.radius || !was_let_in());
        let (way, below) = (way.unwrap_or_default(), self.steered_below + self.elapsed);
        self.steered_below = if self.has_started && course.falls_below(body) { below } else { 0. };
        self.start_arc(body.position + way, body.velocity, 0.);
        if is_put_down {
            let under =
                course.sweep(self.start, self.start - Vec3::Z * course.gap(self.start), true);
            self.may_overlap = under.is_some_and(|hit| hit.depth > 0.);
        }
        // As on a floor, a launch into the surface is turned away from it.
        if !core::mem::replace(&mut self.has_started, true) && self.velocity.dot(way) < 0. {
            self.velocity = self.velocity.reflect(way.normalize_or_zero());
        }
    }

    #[inline(always)]
    fn body_after(&self, forces: Forces, seconds: f32) -> Body {
        let body = Body { position: self.start, velocity: self.velocity, rounding: Vec4::ZERO };
        if forces.drag != 0. {
            return body.under(forces, seconds);
        }
        // An arc is one step from its start, so there is no rounding error to carry.
        let (moved, fall) = (body.position + body.velocity * seconds, forces.gravity * seconds);
        let position = moved.with_z(moved.z - fall * seconds / 2.);
        Body { position, velocity: body.velocity.with_z(body.velocity.z - fall), ..body }
    }

    /// Ends the step where the path is known to be clear up to.
    fn stop(&mut self, forces: Forces, progress: Progress) -> (Body, Progress) {
        self.elapsed = f32::from(self.clear_chords) * CHORD;
        (self.body_after(forces, self.elapsed), progress)
    }

    /// Goes to the end of the next chord or to its hit, unless the step ends first.
    #[inline]
    fn follow_chord(
        &mut self,
        course: &Course<impl Terrain + ?Sized>,
        on_impact: &mut impl FnMut(Impact),
    ) -> Option<(Body, Progress)> {
        let (forces, clear_for) = (course.forces, f32::from(self.clear_chords) * CHORD);
        if self.elapsed < clear_for {
            return Some((self.body_after(forces, self.elapsed), Progress::Flying));
        }
        let from = self.body_after(forces, clear_for);
        if self.clear_chords >= CHORDS_AN_ARC {
            self.start_arc(from.position, from.velocity, self.elapsed - clear_for);
            let is_below = course.falls_below(&from);
            // After a whole arc down there, it is well out of sight.
            let is_lost = core::mem::replace(&mut self.was_below, is_below) && is_below;
            return is_lost.then(|| self.stop(forces, Progress::Lost));
        }
        // Not after every chord, since near a surface it keeps failing.
        if self.clear_chords % 4 == 1 {
            let seconds = f32::from(STRIDE) * CHORD;
            if course.is_open(from, self.body_after(forces, clear_for + seconds), seconds) {
                self.clear_chords = (self.clear_chords + STRIDE).min(CHORDS_AN_ARC);
                return None;
            }
        }
        let to = self.body_after(forces, clear_for + CHORD).position;
        let Some(hit) = course.sweep(from.position, to, self.may_overlap) else {
            self.clear_chords += 1;
            return None;
        };
        // On the chord, since the arc may be a little way into the surface.
        let fraction = hit.fraction.min((self.elapsed - clear_for) / CHORD);
        let (position, time) =
            (from.position + (to - from.position) * fraction, clear_for + fraction * CHORD);
        let body = Body { position, ..self.body_after(forces, time) };
        if fraction < hit.fraction {
            return Some((body, Progress::Flying));
        }
        (self.elapsed, self.clear_chords) = ((self.elapsed - time).max(0.), 0);
        self.bounce(body, hit, course, on_impact).map(|progress| self.stop(forces, progress))
    }

    /// Starts a new arc from `body`, which touches a surface. Returns how the step ends, if it does.
    #[inline(never)]
    fn bounce(
        &mut self,
        body: Body,
        TerrainHit { normal, depth, is_ground, entity, .. }: TerrainHit,
        course: &Course<impl Terrain + ?Sized>,
        on_impact: &mut impl FnMut(Impact),
    ) -> Option<Progress> {
        // A ball that is too large for a gap is pushed from one side to the other, and gets nowhere.
        let is_squeezed = depth > course.headway(body.position) && self.touches > 0;
        self.start = match is_ground {
            true => body.position.with_z(0.),
            false if is_squeezed && self.touches >= MAX_TOUCHES => body.position,
            false => body.position + normal * (depth + course.gap(body.position)),
        };
        if !is_squeezed && self.start.distance(self.touched_at) > course.headway(self.start) {
            (self.touched_at, self.touches) = (self.start, 0);
        }
        (self.touches, self.may_overlap) = (self.touches.saturating_add(1), false);

        let Rebound { velocity, speed, slides, rests } = course.rebound(body.velocity, normal);
        let is_wedged = self.touches >= 2 * MAX_TOUCHES;
        let rests = rests
            || is_wedged && course.forces.gravity > 0. && (course.space.has_floor() || is_ground);
        self.velocity = velocity;
        if self.touches == MAX_TOUCHES || is_wedged {
            self.velocity = Vec3::ZERO;
        }
        if rests || !slides {
            let normal = (!is_ground).then(|| course.space.to_world(normal));
            on_impact(Impact {
                position: self.start,
                normal,
                surface: entity,
                speed,
                rests,
                velocity: body.velocity,
                left: self.elapsed,
            });
        }
        if rests { Some(Progress::Resting) } else { is_wedged.then_some(Progress::Flying) }
    }
}
