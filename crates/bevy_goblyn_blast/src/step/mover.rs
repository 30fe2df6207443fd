//! The one way that a chunk moves, and the one way that it is then shown.
//!
//! A step flies every chunk with it. So does a launch, to catch up a chunk that was born within the step, and a cut
//! piece, to look ahead.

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

    /// Flies the chunk from when it `began` through the `seconds` that are left of a step, unless its life ends first.
    /// It needs a `path` unless the level is bare.
    #[inline(always)]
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
        let flown = seconds.min((self.chunk.deadline - began) as f32);
        if flown <= 0. {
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

        // In most steps of most games a chunk meets nothing, and needs no path.
        if level.is_bare {
            let free = body.after(forces, flown);
            let ground = self.ground(flight, level);
            if ground.is_none_or(|ground| body.landing_time(forces, ground, flown, &free).is_none())
            {
                flight.set_body(free);
                return trace;
            }
        }
        let mut new_path = Path::default();
        let path = path.filter(|_| !level.is_bare).map_or(&mut new_path, |path| &mut path.0);
        let course = self.course(flight, level);
        trace.ending = path.advance(&mut body, &course, flown, seconds - flown, &mut trace.impacts);
        flight.set_body(body);
        trace
    }

    #[inline]
    pub fn faces_velocity(self) -> bool {
        self.traits.is_some_and(|traits| traits.face_velocity)
    }

    /// Brings a `transform` in some `frame` up to `flight`, after some `seconds` more in the air.
    #[inline(always)]
    pub fn show(self, flight: &Flight, transform: &mut Transform, frame: &Frame, seconds: f32) {
        let z = frame.point_to_world(transform.translation).z;
        transform.translation =
            frame.point_to_local(self.settings.translation(flight.position, flight.floor, z));

        if !self.faces_velocity() {
            transform.rotation =
                spun(transform.rotation, frame.spin_to_local(flight.spin), seconds);
            return;
        }
        let velocity = self.settings.space.to_world(flight.velocity);
        if has_heading(velocity, self.chunk.radius)
            && let Some(rotation) = facing(frame.vector_to_local(velocity))
        {
            transform.rotation = rotation;
        }
    }
}
