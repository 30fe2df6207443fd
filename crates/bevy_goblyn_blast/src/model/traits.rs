//! The flight settings that only some chunks carry.

use bevy::prelude::*;

use super::{index::note_place_in_budget, settings::BlastSettings};
use crate::law::Forces;

/// How a chunk differs from an ordinary one. It has this if its victim set any of these, and the game
/// may insert or change it.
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
#[component(on_insert = note_place_in_budget, on_remove = note_place_in_budget)]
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
    /// Private, since the budget must hear of each change.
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

    /// Sets [`drag`](Self::drag).
    #[must_use]
    pub fn with_drag(self, drag: f32) -> Self {
        Self { drag, ..self }
    }

    /// Sets [`gravity_scale`](Self::gravity_scale).
    #[must_use]
    pub fn with_gravity_scale(self, gravity_scale: f32) -> Self {
        Self { gravity_scale, ..self }
    }

    /// Sets [`face_velocity`](Self::face_velocity).
    #[must_use]
    pub fn with_face_velocity(self, face_velocity: bool) -> Self {
        Self { face_velocity, ..self }
    }

    /// Sets [`priority`](Self::priority).
    #[must_use]
    pub fn with_priority(self, priority: i32) -> Self {
        Self { priority, ..self }
    }

    /// What acts on a chunk with these traits, or with none.
    #[inline]
    pub(crate) fn forces(traits: Option<&Self>, settings: &BlastSettings) -> Forces {
        let (scale, drag) = traits.map_or((1., 0.), |traits| (traits.gravity_scale, traits.drag));
        let gravity = settings.effective_gravity() * scale;
        if drag == 0. || settings.wind == Vec3::ZERO {
            return Forces { gravity, drag, wind: Vec2::ZERO };
        }
        let wind = settings.space.to_ground(settings.wind);
        Forces { gravity: gravity - drag * wind.z, drag, wind: wind.xy() }
    }
}
