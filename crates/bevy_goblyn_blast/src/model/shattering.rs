//! What is under way while the game's observers run. It is state, since their commands may save the
//! game.

use std::collections::VecDeque;

use bevy::{ecs::entity::MapEntities, prelude::*};

use super::{blast::Blast, burst::Burst};

#[derive(Resource, Clone, Default, Reflect, MapEntities)]
#[component(map_entities)]
#[reflect(Resource, Clone, Default)]
#[type_path = "bevy_goblyn_blast"]
pub(crate) struct Shattering {
    /// The step's blasts, while they fire.
    #[entities]
    pub blasts: Vec<Blast>,
    /// What is to be launched, and how many of its victims have been dealt with.
    #[entities]
    pub bursts: Vec<Burst>,
    pub removed: usize,
    /// The events that the game is yet to get: `Shattered` from the blasts, `BlastHit`, and
    /// `Shattered` from each `Shatter` that waits for the stack to unwind.
    #[entities]
    pub shattered: VecDeque<Strike>,
    #[entities]
    pub hits: VecDeque<Hit>,
    #[entities]
    pub postponed: VecDeque<Strike>,
    /// Whether the step's blasts are firing.
    #[reflect(ignore)]
    pub firing: bool,
    /// How many `Shatter`s are under way, each asked for by an observer of the last.
    #[reflect(ignore)]
    pub depth: u32,
}

/// A victim, where it was, and the blast that broke it.
#[derive(Clone, Reflect, MapEntities)]
#[reflect(Clone, Default)]
#[type_path = "bevy_goblyn_blast"]
pub(crate) struct Strike {
    #[entities]
    pub entity: Entity,
    pub position: Vec3,
    #[entities]
    pub blast: Blast,
}

impl Default for Strike {
    fn default() -> Self {
        Self { entity: Entity::PLACEHOLDER, position: Vec3::ZERO, blast: default() }
    }
}

/// Something that a blast has reached.
#[derive(Clone, Copy, Reflect, MapEntities)]
#[reflect(Clone, Default)]
#[type_path = "bevy_goblyn_blast"]
pub(crate) struct Hit {
    #[entities]
    pub entity: Entity,
    pub position: Vec3,
    /// An index into the step's blasts.
    pub blast: usize,
    pub distance: f32,
    /// For a tough victim, its nearest point.
    pub point: Vec3,
}

impl Default for Hit {
    fn default() -> Self {
        Self {
            entity: Entity::PLACEHOLDER,
            position: Vec3::ZERO,
            blast: 0,
            distance: 0.,
            point: Vec3::ZERO,
        }
    }
}
