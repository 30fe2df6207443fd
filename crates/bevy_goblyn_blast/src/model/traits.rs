//! The flight settings that only some chunks carry.

use bevy::prelude::*;

use super::settings::BlastSettings;
use crate::law::Forces;

/// How a chunk differs from an ordinary one. It has this if its victim set any of these, and the
/// game may insert or change it.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_goblyn_blast::prelude::*;
/// fn splash_down(commands: &mut Commands, chunk: Entity, old: Option<&ChunkTraits>) {
///     // From the traits that it has, so that it keeps its priority.
///     let traits = old.cloned().unwrap_or_default();
///     commands.entity(chunk).insert(traits.with_drag(6.).with_gravity_scale(0.2));
/// }
/// ```
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component, Clone, Default)]
#[type_path = "bevy_goblyn_blast"]
#[non_exhaustive]
pub struct ChunkTraits {
    /// As [`Blastable::drag`](crate::Blastable::drag), per second. Default: 0.
    pub drag: f32,
    /// As [`Blastable::gravity_scale`](crate::Blastable::gravity_scale). Default: 1.
    pub gravity_scale: f32,
    /// As [`Blastable::face_velocity`](crate::Blastable::face_velocity). Default: `false`.
    pub face_velocity: bool,
    pub(crate) priority: i32,
}

impl Default for ChunkTraits {
    fn default() -> Self {
        Self { drag: 0., gravity_scale: 1., face_velocity: false, priority: 0 }
    }
}

impl ChunkTraits {
    /// As [`Blastable::priority`](crate::Blastable::priority). Default: 0.
    pub fn priority(&self) -> i32 {
        self.priority
    }

    bevy_rubble_core::builders! {
        with_drag => drag: f32,
        with_gravity_scale => gravity_scale: f32,
        with_face_velocity => face_velocity: bool,
        with_priority => priority: i32,
    }

    /// What acts on a chunk with these traits, or with none.
    #[inline]
    pub(crate) fn forces(traits: Option<&Self>, settings: &BlastSettings) -> Forces {
        let gravity = settings.effective_gravity();
        let Some(&Self { drag, gravity_scale, .. }) = traits else {
            return Forces { gravity, ..default() };
        };
        let gravity = gravity * gravity_scale;
        if drag == 0. {
            return Forces { gravity, ..default() };
        }
        let wind = settings.space.to_ground(settings.wind);
        Forces { gravity: gravity - drag * wind.z, drag, wind: wind.xy() }
    }
}
