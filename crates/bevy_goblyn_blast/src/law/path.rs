//! Flying through a terrain.
//!
//! A chunk's arc is swept in *chords*: straight pieces that each take the same time, counted from
//! its last bounce. A step only decides how far along them the chunk is shown. So its path is the
//! same at any frame rate.

use bevy::prelude::*;

use super::{
    flight::{Body, Bounce, Forces, Impact, SHORTEST_HOP},
    space::BlastSpace,
    terrain::{Terrain, TerrainChange, TerrainHit},
};

/// The seconds that a chord takes. At the default gravity it is within 0.06 units of the arc.
const CHORD: f32 = 1. / 64.;
/// The most sweeps and bounces in a step. A step of over a minute may leave the rest of its time out.
const MAX_SWEEPS: u32 = 4096;
/// The cosine of 50 degrees, a little short. A chunk slides off anything steeper.
const STEEPEST_REST: f32 = 0.6427;
/// After this many touches in one place a chunk stops, and after twice as many it is wedged.
const MAX_TOUCHES: u8 = 16;
/// The chords in an arc. After them another starts, which keeps its times exact.
const CHORDS_AN_ARC: u8 = 64;
/// The chords that are passed at once where the terrain is empty. They would each have been clear.
const STRIDE: u8 = 8;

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
}

/// How a step ends.
#[derive(PartialEq)]
pub(crate) enum Progress {
    Flying,
    Resting,
    /// It has fallen out of the terrain for good.
    Lost,
}

/// One chunk's surroundings. It takes and gives points in the ground frame.
pub(crate) struct Course<'a, T> {
    pub terrain: &'a T,
    pub space: BlastSpace,
    /// The world y of the ground frame's origin.
    pub floor: f32,
    pub radius: f32,
    pub forces: Forces,
    pub bounce: Bounce,
}

impl<T: Terrain> Course<'_, T> {
    /// From above, walls stand on the ground and are too tall to fly over, so height plays no part.
    #[inline]
    pub fn to_terrain(&self, point: Vec3) -> Vec3 {
        match self.space {
            BlastSpace::TopDown => point.with_z(0.),
            space => space.to_world(point) + Vec3::Y * self.floor,
        }
    }

    /// The first hit on the terrain, or on the ground of a top-down view. Its normal is in the ground frame.
    #[inline]
    fn sweep(&self, from: Vec3, to: Vec3) -> Option<TerrainHit> {
        let hit = self.terrain.sweep(self.to_terrain(from), self.to_terrain(to), self.radius);
        // A game's terrain may answer anything.
        let hit = hit.filter(|hit| hit.fraction <= 1.).and_then(|hit| {
            let normal = self.space.to_ground(hit.normal).try_normalize()?;
            Some(TerrainHit { fraction: hit.fraction.max(0.), normal, ..hit })
        });
        let lands = self.space == BlastSpace::TopDown && to.z < 0. && to.z < from.z;
        let ground = lands.then(|| TerrainHit::new((from.z / (from.z - to.z)).max(0.), Vec3::Z));
        TerrainHit::first(hit, ground)
    }

    /// Whether an arc that takes `seconds` is nowhere near anything.
    #[inline]
    fn is_open(&self, from: Body, to: Body, seconds: f32) -> bool {
        // Only its height can turn back.
        let turns = from.velocity.z * to.velocity.z <= 0.;
        let bulge = if turns { self.forces.gravity.abs() * seconds * seconds / 2. } else { 0. };
        let [a, b] = [from, to].map(|body| self.to_terrain(body.position));
        let reach = self.radius + bulge + self.gap(to.position);
        let is_aloft =
            self.space != BlastSpace::TopDown || from.position.z.min(to.position.z) > bulge;
        is_aloft && self.terrain.is_empty_within(a.min(b) - reach, a.max(b) + reach)
    }

    /// The move that frees a chunk which overlaps the terrain.
    fn way_out(&self, point: Vec3) -> Option<Vec3> {
        let center = self.to_terrain(point);
        let way = self.space.to_ground(self.terrain.push_out(center, self.radius)? - center);
        Some(way + way.try_normalize()? * self.gap(point))
    }

    /// The same, but not for the slight overlaps that a terrain which has not changed may have left.
    fn way_out_if_buried(&self, point: Vec3) -> Option<Vec3> {
        self.way_out(point).filter(|way| way.length() > self.radius / 2. + 32. * self.gap(point))
    }

    /// The room that is left between a chunk and what it touches, so that rounding cannot close it.
    fn gap(&self, point: Vec3) -> f32 {
        1e-3 * self.radius
            + 5e-7 * (self.to_terrain(point).abs().max_element() + self.floor.abs())
            + 1e-6
    }

    /// A chunk that moves less than this between touches is getting nowhere.
    fn headway(&self, point: Vec3) -> f32 {
        4. * (self.forces.gravity.abs() * CHORD * CHORD + self.gap(point))
    }

    /// Whether a chunk at `point` is not buried, and has something to lie on or is wedged.
    pub fn lets_rest(&self, point: Vec3) -> bool {
        let support = self.sweep(point, point - Vec3::Z * 32. * self.gap(point));
        self.way_out_if_buried(point).is_none()
            && support.is_some_and(|hit| {
                let downhill = Vec3::NEG_Z.reject_from_normalized(hit.normal).normalize_or_zero();
                hit.normal.z >= STEEPEST_REST
                    || self.sweep(point, point + downhill * self.headway(point)).is_some()
            })
    }
}

impl Path {
    /// Moves it by a ground-frame `offset`, along with its body.
    pub fn shift(&mut self, offset: Vec3) {
        self.start += offset;
        self.touched_at += offset;
        self.last.0 += offset;
    }

    /// Looks again at a terrain that has changed. If it has not, this makes no difference.
    pub fn review(&mut self, course: &Course<impl Terrain>, change: TerrainChange) {
        self.clear_chords = self.clear_chords.min((self.elapsed / CHORD) as u8);
        let (position, velocity, _) = self.last;
        if self.has_started
            && change.is_near(course.to_terrain(position), course.radius, course.space)
            && let Some(way) = course.way_out_if_buried(position)
        {
            self.start_arc(position + way, velocity, 0.);
        }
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
        course: &Course<impl Terrain>,
        dt: f32,
        mut on_impact: impl FnMut(Impact),
    ) -> Progress {
        if !self.has_started || !self.left_it_at(body.position, body.velocity, course.forces) {
            self.restart(body, course);
        }
        self.elapsed += dt;
        let (shown, progress) = (0..MAX_SWEEPS)
            .find_map(|_| self.follow_chord(course, &mut on_impact))
            .unwrap_or_else(|| self.stop(course.forces, Progress::Flying));
        *body = Body { rounding: Vec4::ZERO, ..shown };
        self.last = (body.position, body.velocity, course.forces);
        progress
    }

    /// Whether these are as the last step left them. Comparing bits takes no branch for each number.
    #[inline(always)]
    fn left_it_at(&self, position: Vec3, velocity: Vec3, forces: Forces) -> bool {
        let numbers = |(at, way, Forces { gravity, drag }): (Vec3, Vec3, Forces)| {
            [at.x, at.y, at.z, way.x, way.y, way.z, gravity, drag]
        };
        let pairs = numbers(self.last).into_iter().zip(numbers((position, velocity, forces)));
        pairs.fold(0, |differences, (old, new)| differences | old.to_bits() ^ new.to_bits()) == 0
    }

    fn start_arc(&mut self, position: Vec3, velocity: Vec3, elapsed: f32) {
        (self.start, self.velocity, self.elapsed, self.clear_chords) =
            (position, velocity, elapsed, 0);
    }

    fn restart(&mut self, body: &Body, course: &Course<impl Terrain>) {
        let way = course.way_out(body.position).unwrap_or_default();
        self.start_arc(body.position + way, body.velocity, 0.);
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
        course: &Course<impl Terrain>,
        on_impact: &mut impl FnMut(Impact),
    ) -> Option<(Body, Progress)> {
        let (forces, clear_for) = (course.forces, f32::from(self.clear_chords) * CHORD);
        if self.elapsed < clear_for {
            return Some((self.body_after(forces, self.elapsed), Progress::Flying));
        }
        let from = self.body_after(forces, clear_for);
        if self.clear_chords >= CHORDS_AN_ARC {
            self.start_arc(from.position, from.velocity, self.elapsed - clear_for);
            let falls = course.space.has_floor() && forces.gravity > 0. && from.velocity.z < 0.;
            let is_below = falls && course.floor + from.position.z < course.terrain.bottom();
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
        let Some(hit) = course.sweep(from.position, to) else {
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
        TerrainHit { normal, depth, .. }: TerrainHit,
        course: &Course<impl Terrain>,
        on_impact: &mut impl FnMut(Impact),
    ) -> Option<Progress> {
        let is_ground = course.space == BlastSpace::TopDown && normal == Vec3::Z;
        self.start = match is_ground {
            true => body.position.with_z(0.),
            false => body.position + normal * (depth + course.gap(body.position)),
        };
        if self.start.distance(self.touched_at) > course.headway(self.start) {
            (self.touched_at, self.touches) = (self.start, 0);
        }
        self.touches = self.touches.saturating_add(1);

        let (speed, gravity) = (-body.velocity.dot(normal), course.forces.gravity);
        let (along, press) = (body.velocity + normal * speed, (gravity * normal.z).max(0.));
        let can_rest = gravity > 0. && normal.z >= STEEPEST_REST;
        let is_wedged = self.touches >= 2 * MAX_TOUCHES;
        // Sliding is a run of tiny hops, which lose no speed along the surface and are not reported.
        let slides = !can_rest && speed <= SHORTEST_HOP * press;
        let (climb, kept) = match slides {
            true => (-speed, 1.),
            false => (speed * course.bounce.vertical, course.bounce.ground),
        };
        let rests = can_rest && 2. * climb <= SHORTEST_HOP * press
            || is_wedged && gravity > 0. && (course.space.has_floor() || is_ground);
        self.velocity = along * kept + normal * climb.max(press * CHORD);
        if self.touches == MAX_TOUCHES || is_wedged {
            self.velocity = Vec3::ZERO;
        }
        if rests || !slides {
            let normal = (!is_ground).then(|| course.space.to_world(normal));
            on_impact(Impact { position: self.start, normal, speed: speed.max(0.), rests });
        }
        if rests { Some(Progress::Resting) } else { is_wedged.then_some(Progress::Flying) }
    }
}
