//! An emitter's settings.

use bevy::prelude::*;
use bevy_rubble_core::{
    InvalidSetting,
    internal::checks::{Checked, MAX_MAGNITUDE, NON_NEGATIVE, check, check_number, check_option},
};

use super::progress::Progress;
use crate::model::{Blast, Blastable};

const MAX_DEPTH: u32 = 4;

/// When a [`ChunkEmitter`] throws.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "presets", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Clone)]
#[type_path = "bevy_goblyn_blast"]
#[non_exhaustive]
pub enum EmitWhen {
    /// Once in this many seconds. The first throw is one period in.
    Every(f32),
    /// Each time that it has moved this many world units.
    Moved(f32),
    /// At each of a chunk's bounces, and as it comes to rest.
    Lands,
    /// When a chunk's lifetime is up.
    Expires,
}

/// Throws chunks from its entity when something happens: a trail, a torch or a firework. In a [`Blastable`]'s `emits`,
/// it throws from each chunk, and on a field with [`BlastableRocks`](crate::BlastableRocks), from each rock.
///
/// Each throw happens at its exact time and place, whatever the frame rate. A bad setting logs one error, and stops it.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_goblyn_blast::prelude::*;
/// fn add_trail(commands: &mut Commands, rocket: Entity) {
///     let puff = Blastable::new(1).with_chunk_radius(6.).with_gravity_scale(0.).with_lifetime(0.5);
///     commands.entity(rocket).insert(ChunkEmitter::new(EmitWhen::Moved(8.), puff));
/// }
/// ```
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[require(Transform)]
#[cfg_attr(
    feature = "presets",
    derive(Asset, serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[reflect(Component, Clone, Default, no_field_bounds)]
#[type_path = "bevy_goblyn_blast"]
#[non_exhaustive]
pub struct ChunkEmitter {
    /// When it throws. Default: every 0.1 s.
    pub when: EmitWhen,
    /// What it throws each time. Default: four plain chunks.
    pub throws: Blastable,
    /// The speed and launch that it throws with, from where it is. A cone turns with the entity, or at a landing
    /// points out of the surface. It hits nothing. Default: none, so chunks have only their own speeds.
    pub blast: Option<Blast>,
    /// The share of its own velocity that it passes on. Default: 0.
    pub inherit_velocity: f32,
    /// The seconds after which it stops. Default: none.
    pub duration: Option<f32>,
    /// With `false` it throws nothing, and once `true` again it starts afresh. Default: `true`.
    pub enabled: bool,
    /// Here, so that an emitter which the game replaces starts afresh, and one that is restored goes on.
    #[cfg_attr(feature = "presets", serde(skip))]
    pub(crate) progress: Progress,
}

impl Default for ChunkEmitter {
    fn default() -> Self {
        Self::new(EmitWhen::Every(0.1), default())
    }
}

impl ChunkEmitter {
    /// Throws the chunks of `throws`, as [`ThrowChunks::at`](crate::ThrowChunks::at) would, `when` something happens.
    pub fn new(when: EmitWhen, throws: Blastable) -> Self {
        Self {
            when,
            throws,
            blast: None,
            inherit_velocity: 0.,
            duration: None,
            enabled: true,
            progress: default(),
        }
    }

    /// Sets [`blast`](Self::blast).
    #[must_use]
    pub fn with_blast(self, blast: Blast) -> Self {
        Self { blast: Some(blast), ..self }
    }

    /// Sets [`inherit_velocity`](Self::inherit_velocity).
    #[must_use]
    pub fn with_inherit_velocity(self, inherit_velocity: f32) -> Self {
        Self { inherit_velocity, ..self }
    }

    /// Sets [`duration`](Self::duration).
    #[must_use]
    pub fn with_duration(self, duration: f32) -> Self {
        Self { duration: Some(duration), ..self }
    }

    /// Sets [`enabled`](Self::enabled).
    #[must_use]
    pub fn with_enabled(self, enabled: bool) -> Self {
        Self { enabled, ..self }
    }

    /// Multiplies its distances and speeds by `factor`, as [`Blastable::scaled`] does.
    #[must_use]
    pub fn scaled(self, factor: f32) -> Self {
        let when = if let EmitWhen::Moved(distance) = self.when {
            EmitWhen::Moved(distance * factor)
        } else {
            self.when
        };
        let blast = self.blast.map(|it| Blast {
            speed: it.speed * factor,
            radius: it.radius * factor,
            angle_scale: it.angle_scale.map(|it| it * factor),
            ..it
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
        self.blast.as_ref().map_or(Ok(()), Blast::validate)?;
        self.throws.validate_within(depth)
    }
}
