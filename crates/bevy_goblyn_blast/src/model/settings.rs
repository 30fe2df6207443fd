//! The settings that all blasts share.

use core::ops::RangeInclusive;

use bevy::prelude::*;
use bevy_rubble_core::{
    InvalidSetting, Span,
    internal::{ANY_SIGN, NON_NEGATIVE, check_count, check_number, check_span, check_vector},
};

use crate::law::{BlastSpace, depth_at};

/// The world that chunks fly in. With a bad value the plugin logs one error and keeps the last
/// good settings.
///
/// While this equals its default and no game has been loaded, a 3D main camera sets `YUp` and a
/// gravity of 9.8, once. A networked game should set them itself, since its server may have no
/// camera.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_goblyn_blast::prelude::*;
/// // A 3D game in metres.
/// App::new().insert_resource(BlastSettings::default().with_space(BlastSpace::YUp).with_gravity(9.8));
/// ```
#[derive(Resource, Clone, Debug, PartialEq, Reflect)]
#[reflect(Resource, Clone, Default)]
#[type_path = "bevy_goblyn_blast"]
#[non_exhaustive]
pub struct BlastSettings {
    /// Which way is up. Change it while no chunk flies. Default: top-down.
    pub space: BlastSpace,
    /// Downward acceleration in units/s². Default: 1800, which suits pixels.
    pub gravity: f32,
    /// The world y of the ground, in side view and 3D. A terrain takes its place. Default: 0.
    pub floor: f32,
    /// The budget. Over it the oldest chunks go, resting before flying. Default: 10,000.
    pub max_chunks: u32,
    /// The most [`particles`](crate::Blastable::particles), each of which takes 112 bytes and 48
    /// more for a bounce. Over it the oldest go. Default: 1,000,000.
    pub max_particles: u32,
    /// In 2D, the z range that chunks are ordered in: the lower on the ground, the further in
    /// front. Default: none, so a chunk keeps its victim's z.
    pub depth: Option<Span>,
    /// Multiplies the time that passes for chunks, from 0 to 1,000: for slow motion or a hit stop.
    /// Default: 1.
    pub time_scale: f32,
    /// The velocity of the air, in world units/s. A chunk's [`drag`](crate::Blastable::drag) pulls
    /// it towards this, so one with no drag ignores it. Default: zero.
    pub wind: Vec3,
}

impl Default for BlastSettings {
    fn default() -> Self {
        Self {
            space: default(),
            gravity: 1800.,
            floor: 0.,
            max_chunks: 10_000,
            max_particles: 1_000_000,
            depth: None,
            time_scale: 1.,
            wind: Vec3::ZERO,
        }
    }
}

impl BlastSettings {
    /// The most that [`max_chunks`](Self::max_chunks) or [`max_particles`](Self::max_particles) may
    /// be.
    pub const MAX_CHUNKS: u32 = 2_000_000;

    bevy_rubble_core::builders! {
        with_space => space: BlastSpace,
        with_gravity => gravity: f32,
        with_floor => floor: f32,
        with_max_chunks => max_chunks: u32,
        with_max_particles => max_particles: u32,
        with_time_scale => time_scale: f32,
        with_wind => wind: Vec3,
    }

    /// Sets [`depth`](Self::depth).
    #[must_use]
    pub fn with_depth(self, depth: RangeInclusive<f32>) -> Self {
        Self { depth: Some(depth.into()), ..self }
    }

    /// The z of a chunk at `ground_y`, if [`depth`](Self::depth) is set. Give your own sprites
    /// the same, and they interleave with chunks.
    #[inline]
    pub fn depth_at(&self, ground_y: f32) -> Option<f32> {
        self.depth.map(|depth| depth_at(depth, ground_y))
    }

    /// Returns the error that the plugin would log for these settings.
    pub fn validate(&self) -> Result<(), InvalidSetting> {
        check_number("gravity", self.gravity, NON_NEGATIVE)?;
        check_number("floor", self.floor, ANY_SIGN)?;
        check_number("time_scale", self.time_scale, 0.0..=1e3)?;
        check_vector("wind", self.wind)?;
        check_count("max_chunks", self.max_chunks.into(), Self::MAX_CHUNKS)?;
        check_count("max_particles", self.max_particles.into(), Self::MAX_CHUNKS)?;
        self.depth.map_or(Ok(()), |depth| check_span("depth", depth, ANY_SIGN))
    }

    /// The seconds that pass for chunks in this step.
    pub(crate) fn delta_secs(&self, time: &Time) -> f64 {
        time.delta_secs_f64() * f64::from(self.time_scale)
    }

    /// The same, for motion.
    pub(crate) fn delta_secs_f32(&self, time: &Time) -> f32 {
        time.delta_secs() * self.time_scale
    }

    /// The gravity that chunks feel.
    #[inline]
    pub(crate) fn effective_gravity(&self) -> f32 {
        if self.space.is_weightless() { 0. } else { self.gravity }
    }

    /// Where a point of the ground frame is shown, for a chunk now at world `z`.
    #[inline]
    pub(crate) fn translation(&self, position: Vec3, floor: f32, z: f32) -> Vec3 {
        let world = self.space.to_world(position);
        let z = if self.space.is_flat() { self.depth_at(position.y).unwrap_or(z) } else { world.z };
        Vec3::new(world.x, world.y + floor, z)
    }
}
