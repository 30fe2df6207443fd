//! Builds and checks an emitter's settings.

use bevy::prelude::*;
use bevy_rubble_core::{
    InvalidSetting,
    internal::{Checked, MAX_MAGNITUDE, NON_NEGATIVE, check, check_number, check_option, within},
};

use crate::model::{Blast, Blastable, ChunkEmitter, EmitWhen};

const MAX_DEPTH: u32 = 4;

impl Default for ChunkEmitter {
    fn default() -> Self {
        Self::new(EmitWhen::Every(0.1), default())
    }
}

impl ChunkEmitter {
    /// Throws the chunks of `throws`, as [`ThrowChunks::at`](crate::ThrowChunks::at) would, `when`
    /// something happens.
    pub fn new(when: EmitWhen, throws: Blastable) -> Self {
        Self {
            when,
            throws,
            blast: None,
            inherit_velocity: 0.,
            follow: false,
            duration: None,
            enabled: true,
            progress: default(),
        }
    }

    bevy_rubble_core::builders! {
        with_blast => blast: Blast,
        with_inherit_velocity => inherit_velocity: f32,
        with_follow => follow: bool,
        with_duration => duration: f32,
        with_enabled => enabled: bool,
    }

    /// Sets [`particles`](Blastable::particles) on what it throws.
    #[must_use]
    pub fn with_particles(self, particles: bool) -> Self {
        Self { throws: self.throws.with_particles(particles), ..self }
    }

    /// Multiplies its distances and speeds by `factor`, as [`Blastable::scaled`] does.
    #[must_use]
    pub fn scaled(self, factor: f32) -> Self {
        let when = if let EmitWhen::Moved(distance) = self.when {
            EmitWhen::Moved(distance * factor)
        } else {
            self.when
        };
        let blast = self.blast.map(|blast| Blast {
            speed: blast.speed.map(|speed| speed * factor),
            radius: blast.radius * factor,
            angle_scale: blast.angle_scale.map(|distance| distance * factor),
            ..blast
        });
        Self { when, blast, throws: self.throws.scaled(factor), ..self }
    }

    /// Returns the error that the plugin would log for these settings.
    pub fn validate(&self) -> Result<(), InvalidSetting> {
        self.validate_within(1)
    }

    /// The same, for one that is nested `depth` deep.
    pub(crate) fn validate_within(&self, depth: u32) -> Checked {
        check(
            depth <= MAX_DEPTH,
            "emits",
            format_args!("nested {depth} deep"),
            format_args!("nested at most {MAX_DEPTH} deep"),
        )?;
        if let EmitWhen::Every(gap) | EmitWhen::Moved(gap) = self.when {
            check_number("when", gap, 1e-6..=MAX_MAGNITUDE)?;
        }
        check_number("inherit_velocity", self.inherit_velocity, -1e3..=1e3)?;
        check_option("duration", self.duration, NON_NEGATIVE)?;
        let is_particles =
            |own: &Blastable| own.lifetime.is_some() && self.throws.has_particles(own, &default());
        check(
            !self.follow || self.throws.emissions().all(is_particles),
            "follow",
            true,
            "false unless it `throws` only `particles`, with a `lifetime` and no `cut`, `grid` or `emits`",
        )?;
        self.blast.as_ref().map_or(Ok(()), Blast::validate).map_err(within("blast"))?;
        self.throws.validate_within(depth).map_err(within("throws"))
    }
}
