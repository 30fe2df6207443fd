//! Flying through a terrain.
//!
//! A chunk's arc is swept in *chords*: straight pieces that each take the same time, counted from
//! its last bounce. A step only decides how far along them the chunk is shown. So its path is the
//! same at any frame rate.

use bevy::prelude::*;

use super::{
    flight::{Body, Bounce, Forces, Impact, SHORTEST_HOP},
    space::BlastSpace,
    terrain::{Terrain, TerrainHit},
};

/// The seconds that a chord takes. At the default gravity it is within 0.06 units of the arc.
const CHORD: f32 = 1. / 64.;
/// The most chords and bounces in a step. A step of over a minute leaves the rest of its time out.
const MAX_SWEEPS: u32 = 4096;
/// The cosine of 50 degrees, a little short. A chunk slides off anything steeper.
const STEEPEST_REST: f32 = 0.6427;
/// After this many touches in one place a chunk stops, and after twice as many it is wedged.
const MAX_TOUCHES: u8 = 16;
/// The chords for which a chunk falls below the terrain before it is lost, and well out of sight.
const CHORDS_UNTIL_LOST: u8 = 64;

/// Where a chunk is on its arc, in the ground frame.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Clone, Default)]
#[type_path = "bevy_goblyn_blast"]
pub(crate) struct Path {
    /// The position and velocity at the start of this chord.
    start: Vec3,
    velocity: Vec3,
    /// Seconds since then.
    elapsed: f32,
    /// Whether this chord has been swept, and hits nothing.
    is_clear: bool,
    /// The position, velocity and forces after the last step. If they differ, the game has changed them.
    last: Option<(Vec3, Vec3, Forces)>,
    /// Where it last touched the terrain, and how many times in a row it has there.
    touched_at: Vec3,
    touches: u8,
    chords_below: u8,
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
        self.last =
            self.last.map(|(position, velocity, forces)| (position + offset, velocity, forces));
    }

    /// Looks again at a terrain that has changed. If it has not, this makes no difference.
    pub fn review(&mut self, course: &Course<impl Terrain>) {
        self.is_clear = false;
        self.start += course.way_out_if_buried(self.start).unwrap_or_default();
    }

    /// The furthest that this chord can take it from where it was last shown.
    pub fn reach(&self) -> f32 {
        let gravity = self.last.map_or(0., |(.., forces)| forces.gravity.abs());
        (self.velocity.length() + gravity * CHORD) * CHORD
    }

    /// Flies `body` for `dt` seconds.
    #[inline]
    pub fn fly(
        &mut self,
        body: &mut Body,
        course: &Course<impl Terrain>,
        dt: f32,
        mut on_impact: impl FnMut(Impact),
    ) -> Progress {
        if self.last != Some((body.position, body.velocity, course.forces)) {
            self.restart(body, course);
        }
        self.elapsed += dt;
        let (shown, progress) = (0..MAX_SWEEPS)
            .find_map(|_| self.follow_chord(course, &mut on_impact))
            .unwrap_or_else(|| self.stop(Progress::Flying));
        *body = Body { rounding: Vec4::ZERO, ..shown };
        self.last = Some((body.position, body.velocity, course.forces));
        progress
    }

    fn restart(&mut self, body: &Body, course: &Course<impl Terrain>) {
        (self.start, self.velocity) = (body.position, body.velocity);
        (self.elapsed, self.is_clear) = (0., false);
        let Some(way) = course.way_out(self.start) else { return };
        self.start += way;
        // As on a floor, a launch into the surface is turned away from it.
        if self.last.is_none() && self.velocity.dot(way) < 0. {
            self.velocity = self.velocity.reflect(way.normalize_or_zero());
        }
    }

    #[inline]
    fn body_after(&self, forces: Forces, seconds: f32) -> Body {
        Body { position: self.start, velocity: self.velocity, rounding: Vec4::ZERO }
            .under(forces, seconds)
    }

    /// Ends the step at the start of this chord.
    fn stop(&mut self, progress: Progress) -> (Body, Progress) {
        self.elapsed = 0.;
        (self.body_after(default(), 0.), progress)
    }

    /// Goes to the end of this chord or to its hit, unless the step ends first.
    #[inline]
    fn follow_chord(
        &mut self,
        course: &Course<impl Terrain>,
        on_impact: &mut impl FnMut(Impact),
    ) -> Option<(Body, Progress)> {
        if self.is_clear && self.elapsed < CHORD {
            return Some((self.body_after(course.forces, self.elapsed), Progress::Flying));
        }
        let end = self.body_after(course.forces, CHORD);
        if self.is_clear {
            (self.start, self.velocity) = (end.position, end.velocity);
            (self.elapsed, self.is_clear) = (self.elapsed - CHORD, false);
            let falls =
                course.space.has_floor() && course.forces.gravity > 0. && end.velocity.z < 0.;
            let is_below = falls && course.floor + end.position.z < course.terrain.bottom();
            self.chords_below = if is_below { self.chords_below.saturating_add(1) } else { 0 };
            return (self.chords_below >= CHORDS_UNTIL_LOST).then(|| self.stop(Progress::Lost));
        }
        let Some(hit) = course.sweep(self.start, end.position) else {
            self.is_clear = true;
            return None;
        };
        // On the chord, since the arc may be a little way into the surface.
        let time = self.elapsed.min(hit.fraction * CHORD);
        let position = self.start + (end.position - self.start) * (time / CHORD);
        let body = Body { position, ..self.body_after(course.forces, time) };
        if time < hit.fraction * CHORD {
            return Some((body, Progress::Flying));
        }
        self.elapsed -= time;
        self.bounce(body, hit, course, on_impact).map(|progress| self.stop(progress))
    }

    /// Starts a new chord from `body`, which touches a surface. Returns how the step ends, if it does.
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
