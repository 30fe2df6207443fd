//! The one way that a chunk moves, and the one way that it is then shown.
//!
//! A step flies every chunk with it. So does a launch, to catch up a chunk that was born within the
//! step, and a cut piece, to look ahead.

use core::hint::cold_path;

use bevy::prelude::*;
use bevy_rubble_core::internal::{Frame, facing, spun};

use crate::{
    law::{BlastSpace, has_heading},
    model::{BlastSettings, Chunk, ChunkTraits, Flight, Trace},
    terrain::{
        law::{Course, Ending, Level, Path},
        model::TerrainPath,
    },
};

/// What stays the same through a chunk's flight.
#[derive(Clone, Copy)]
pub(crate) struct Flyer<'a> {
    pub chunk: &'a Chunk,
    pub traits: Option<&'a ChunkTraits>,
    pub settings: &'a BlastSettings,
}

impl Flyer<'_> {
    /// The game may have written anything in a chunk's radius.
    #[inline]
    fn radius(self) -> f32 {
        if self.chunk.radius.is_finite() { self.chunk.radius.max(0.) } else { 0. }
    }

    #[inline]
    fn ground(self, flight: &Flight, level: &Level) -> Option<f32> {
        (level.has_floor || self.settings.space == BlastSpace::TopDown).then(|| flight.ground())
    }

    /// The chunk's surroundings on a `flight`.
    #[inline]
    pub fn course<'a>(self, flight: &Flight, level: &Level<'a>) -> Course<'a> {
        Course {
            level: *level,
            space: self.settings.space,
            floor: flight.floor,
            ground: self.ground(flight, level),
            radius: self.radius(),
            forces: ChunkTraits::forces(self.traits, self.settings),
            bounce: self.chunk.bounce,
        }
    }

    /// The `seconds` of a step that `began` at some time in which the chunk is still there.
    #[inline]
    fn seconds_alive(self, began: f64, seconds: f32) -> f32 {
        let left = (self.chunk.deadline - began) as f32;
        if left < seconds {
            cold_path();
            return left;
        }
        seconds
    }

    /// Flies the chunk from when it `began` through the `seconds` that are left of a step, unless
    /// its life ends first. It needs a `path` unless the level is bare.
    pub fn advance(
        self,
        flight: &mut Flight,
        mut path: Option<&mut TerrainPath>,
        level: &Level,
        began: f64,
        seconds: f32,
    ) -> Trace {
        let mut body = flight.body();
        let forces = ChunkTraits::forces(self.traits, self.settings);
        let mut trace = Trace { began, start: body, impacts: Vec::new(), ending: Ending::Flying };
        if !body.is_usable() || !forces.are_usable() {
            trace.ending = Ending::Bad;
            return trace;
        }
        let flown = self.seconds_alive(began, seconds);
        if flown <= 0. || level.is_bare && self.coast(flight, began, seconds) {
            return trace;
        }

        // A ball that started overlapping the floor lands on it once it has cleared it.
        if flight.lands_at.is_some_and(|height| height != self.radius())
            && body.peak(forces, flown) >= self.radius()
        {
            flight.lands_at = Some(self.radius());
            if let Some(path) = &mut path {
                path.0.look_again();
            }
        }
        let mut new_path = Path::default();
        let path = path.filter(|_| !level.is_bare).map_or(&mut new_path, |path| &mut path.0);
        let course = self.course(flight, level);
        trace.ending = path.advance(&mut body, &course, flown, seconds - flown, &mut trace.impacts);
        flight.set_body(body);
        trace
    }

    /// What [`advance`](Self::advance) comes to in a bare level, if the chunk is surely clear of
    /// the ground. Otherwise it does nothing, and returns `false`.
    #[inline(always)]
    pub fn coast(self, flight: &mut Flight, began: f64, seconds: f32) -> bool {
        let forces = ChunkTraits::forces(self.traits, self.settings);
        let flown = self.seconds_alive(began, seconds);
        let end = flight.body().after(forces, flown);
        // One that turns upward may have dipped under the ground within the step.
        let may_land =
            end.position.z < flight.ground() || end.velocity.z.min(-flight.velocity.z) > 0.;
        let is_clear = (!may_land || self.settings.space.is_weightless())
            && flight.lands_at.is_none_or(|height| height == self.chunk.radius)
            && forces.are_usable()
            // A bad velocity gives a bad position.
            && end.position.length_squared() < 1e24;
        if is_clear && flown > 0. {
            flight.set_body(end);
        }
        is_clear
    }

    /// Brings a `pose` in some `frame` up to `flight`, after some `seconds` more in the air.
    #[inline(always)]
    pub fn show(self, flight: &Flight, pose: &mut Transform, frame: &Frame, seconds: f32) {
        pose.translation = flight.local_translation(self.settings, frame, pose.translation);

        if !self.traits.is_some_and(|traits| traits.face_velocity) {
            pose.rotation = spun(pose.rotation, frame.spin_to_local(flight.spin), seconds);
            return;
        }
        let velocity = self.settings.space.to_world(flight.velocity);
        if has_heading(velocity, self.chunk.radius) {
            pose.rotation = facing(frame.vector_to_local(velocity)).unwrap_or(pose.rotation);
        }
    }
}
