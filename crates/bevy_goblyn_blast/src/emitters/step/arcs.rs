//! Follows an emitting chunk along its own arc, in pieces so short that they are straight.

use bevy::prelude::*;
use bevy_rubble_core::internal::geometry::{apply_spins, facing};

use super::runs::Follower;
use crate::{
    emitters::model::{progress::Moment, settings::EmitWhen},
    law::{BlastSpace, Impact, has_heading},
    model::BlastSettings,
    terrain::{AnyLevel, Trial},
};

/// The seconds that a piece takes. At the default gravity it is within 0.004 units of the arc.
const PIECE: f64 = 1. / 256.;

/// A chunk in the air, and its pose in the world.
pub(super) struct Flyer {
    pub trial: Trial,
    pub pose: Transform,
}

/// What a step's chunks fly in.
#[derive(Clone, Copy)]
pub(super) struct Air<'a> {
    pub terrain: Option<AnyLevel<'a>>,
    pub settings: &'a BlastSettings,
    /// The time at the end of the step.
    pub clock: f64,
    /// The most pieces for each chunk, so that a very long step ends.
    pub most_pieces: u32,
}

impl Flyer {
    /// Its pose at a point of its flight, `seconds` after the start.
    fn pose_at(
        &self,
        settings: &BlastSettings,
        position: Vec3,
        velocity: Vec3,
        seconds: f32,
    ) -> Transform {
        let mut pose = self.pose.with_translation(settings.translation(
            position,
            self.trial.flight.floor,
            self.pose.translation.z,
        ));
        if self.trial.traits.as_ref().is_some_and(|it| it.face_velocity) {
            let velocity = Some(settings.space.to_world(velocity))
                .filter(|&it| has_heading(it, self.trial.chunk.radius));
            pose.rotation = velocity.and_then(facing).unwrap_or(pose.rotation);
        } else {
            apply_spins(core::array::from_mut(&mut pose), [&self.trial.flight.spin], seconds);
        }
        pose
    }

    fn moment(
        &self,
        settings: &BlastSettings,
        start: f64,
        time: f64,
        position: Vec3,
        velocity: Vec3,
    ) -> Moment {
        let pose = self.pose_at(settings, position, velocity, (time - start) as f32);
        let height = if settings.space == BlastSpace::TopDown { position.z } else { 0. };
        Moment {
            time,
            position: pose.translation,
            height,
            velocity,
            axes: Mat3::from_quat(pose.rotation),
        }
    }

    /// Flies it from `start` to the end of the step or of its life, and adds its `impacts`.
    pub fn fly(
        &mut self,
        air: Air,
        start: f64,
        mut follower: Option<&mut Follower>,
        impacts: &mut Vec<Impact>,
    ) {
        let (settings, end) = (air.settings, air.clock.min(self.trial.chunk.deadline).max(start));
        let is_steady = follower
            .iter()
            .flat_map(|it| it.emitters)
            .any(|it| matches!(it.when, EmitWhen::Every(_) | EmitWhen::Moved(_)));
        let pieces = if is_steady {
            (((end - start) / PIECE).ceil() as u32).clamp(1, air.most_pieces)
        } else {
            1
        };
        let now = |own: &Self, time| {
            own.moment(settings, start, time, own.trial.flight.position, own.trial.flight.velocity)
        };
        let (mut last, mut time) = (follower.is_some().then(|| now(self, start)), start);
        for piece in 1..=pieces {
            let (known, next) =
                (impacts.len(), start + (end - start) * f64::from(piece) / f64::from(pieces));
            let is_flying = self.trial.fly(
                air.terrain,
                settings,
                ((next - time) as f32, Some((air.clock - next) as f32)),
                |impact| impacts.push(impact),
            );
            let time_of = |impact: &Impact| (next - f64::from(impact.left)).max(time);
            if let (Some(follower), Some(last)) = (&mut follower, &mut last) {
                for impact in &impacts[known..] {
                    let at = self.moment(
                        settings,
                        start,
                        time_of(impact),
                        impact.position,
                        impact.velocity,
                    );
                    follower.go(&core::mem::replace(last, at), &at);
                    follower
                        .happen(&at, Some(impact.normal.unwrap_or(settings.space.ground_normal())));
                    last.velocity = if is_flying { self.trial.flight.velocity } else { Vec3::ZERO };
                }
                let at = if is_flying { now(self, next) } else { Moment { time: end, ..*last } };
                follower.go(&core::mem::replace(last, at), &at);
            }
            time = impacts[known..].last().filter(|_| !is_flying).map_or(next, time_of);
            if !is_flying {
                break;
            }
        }
        if let (Some(follower), Some(last)) = (follower, last) {
            follower.progress.last.iter_mut().for_each(|it| it.1 = last);
            if self.trial.chunk.deadline <= air.clock && !self.trial.is_lost {
                follower.happen(&last, None);
            }
        }
        self.pose = self.pose_at(
            settings,
            self.trial.flight.position,
            self.trial.flight.velocity,
            (time - start) as f32,
        );
    }
}
