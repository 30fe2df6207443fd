//! Follows an emitting chunk along the arcs that the mover has traced, in slices so short that they
//! are straight.

use bevy::prelude::*;
use bevy_rubble_core::internal::Frame;

use super::runs::{Follower, Moment};
use crate::{
    law::{BlastSpace, Body},
    model::{ChunkEmitter, ChunkTraits, Flight, Trace},
    step::mover::Flyer,
    terrain::law::Ending,
};

/// The seconds that a slice takes. At the default gravity it is within 0.004 units of the arc.
const SLICE: f64 = 1. / 256.;
/// The most slices in an arc, so that a very long step ends.
const MAX_SLICES: f64 = 1024.;

/// A chunk that has flown.
pub(super) struct Flown<'a> {
    pub flyer: Flyer<'a>,
    /// In the world, as its trace began.
    pub pose: Transform,
    /// As its trace ended.
    pub flight: &'a Flight,
    pub trace: &'a Trace,
}

impl Flown<'_> {
    fn moment(&self, time: f64, Body { position, velocity, .. }: Body) -> Moment {
        let mut pose = self.pose;
        let flight = Flight { position, velocity, ..self.flight.clone() };
        self.flyer.show(&flight, &mut pose, &Frame::WORLD, (time - self.trace.began) as f32);
        let height = if self.flyer.settings.space == BlastSpace::TopDown { position.z } else { 0. };
        Moment { time, pose: GlobalTransform::from(pose).into(), height, velocity }
    }

    /// Takes `follower` along it, and returns the last moment.
    pub fn lead(&self, follower: &mut Follower) -> Moment {
        follower.progress.was_flown = true;
        let clock = follower.state.clock;
        let end = clock.min(self.flyer.chunk.deadline);
        let mut body = self.trace.start;
        let mut last = self.moment(self.trace.began, body);
        for impact in &self.trace.impacts {
            let time = (clock - f64::from(impact.seconds_left)).max(last.time);
            let touch = self.moment(time, Body::new(impact.position, impact.arrives));
            self.lead_along_arc(follower, body, last, &touch);
            if !impact.rebound.slides {
                follower.happen(&touch, Some(impact.normal));
            }
            body = Body::new(impact.position, impact.rebound.velocity);
            last = self.moment(time, body);
        }

        if self.trace.ending == Ending::Resting {
            last.velocity = Vec3::ZERO;
            let lying = Moment { time: end, ..last };
            follower.go(&last, &lying);
            return lying;
        }
        let flying = self.moment(end, self.flight.body());
        self.lead_along_arc(follower, body, last, &flying);
        flying
    }

    /// Along the arc on which `body` flies `from` one moment `to` another.
    fn lead_along_arc(&self, follower: &mut Follower, body: Body, from: Moment, to: &Moment) {
        let forces = ChunkTraits::forces(self.flyer.traits, self.flyer.settings);
        let seconds = to.time - from.time;
        let is_steady = follower.emitters.iter().any(ChunkEmitter::is_steady);
        let slices = if is_steady { (seconds / SLICE).ceil().min(MAX_SLICES) } else { 1. };
        let mut last = from;
        for slice in 1..slices as u32 {
            let flown = seconds * f64::from(slice) / slices;
            let next = self.moment(from.time + flown, body.after(forces, flown as f32));
            follower.go(&last, &next);
            last = next;
        }
        follower.go(&last, to);
    }
}
