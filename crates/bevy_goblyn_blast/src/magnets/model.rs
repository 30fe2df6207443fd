//! A magnet, what it has caught, and what it tells the game.

use bevy::{ecs::entity::MapEntities, prelude::*};
use bevy_rubble_core::{
    InvalidSetting,
    internal::{NON_NEGATIVE, check_number},
};

use crate::model::{Status, Tracker};

/// Draws in the chunks within its reach, resting ones too, and sends [`ChunkCollected`] as each
/// arrives. However the magnet moves, each takes the same time.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_goblyn_blast::prelude::*;
/// const COIN: u32 = 1;
///
/// fn spawn_player(mut commands: Commands) {
///     commands.spawn(ChunkMagnet::new(120.).with_kind(COIN));
/// }
/// ```
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[require(Transform, Tracker)]
#[reflect(Component, Clone, Default)]
#[type_path = "bevy_goblyn_blast"]
#[non_exhaustive]
pub struct ChunkMagnet {
    /// How far it reaches, in world units. Default: 100.
    pub radius: f32,
    /// The [`kind`](crate::Chunk::kind) of chunk that it draws in. Default: every kind.
    pub kind: Option<u32>,
    /// The seconds for which a new chunk is left alone, so that loot is seen. Default: 0.5.
    pub grace: f32,
    /// The seconds that a chunk takes to arrive. Default: 0.35.
    pub pull_time: f32,
    pub(crate) status: Status,
}

impl Default for ChunkMagnet {
    fn default() -> Self {
        Self::new(100.)
    }
}

impl ChunkMagnet {
    /// A magnet that reaches `radius` units.
    pub fn new(radius: f32) -> Self {
        Self { radius, kind: None, grace: 0.5, pull_time: 0.35, status: Status::New }
    }

    bevy_rubble_core::builders! {
        with_kind => kind: u32,
        with_grace => grace: f32,
        with_pull_time => pull_time: f32,
    }

    /// Returns the error that the plugin would log for these settings.
    pub fn validate(&self) -> Result<(), InvalidSetting> {
        check_number("radius", self.radius, NON_NEGATIVE)?;
        check_number("grace", self.grace, NON_NEGATIVE)?;
        check_number("pull_time", self.pull_time, NON_NEGATIVE)
    }
}

/// A chunk has reached a [`ChunkMagnet`]. It is despawned once observers have read it, unless one
/// keeps it by removing [`Chunk`](crate::Chunk).
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_goblyn_blast::prelude::*;
/// #[derive(Component)]
/// struct Purse(u32);
///
/// fn pay(collected: On<ChunkCollected>, mut purses: Query<&mut Purse>) {
///     if let Ok(mut purse) = purses.get_mut(collected.magnet) {
///         purse.0 += 1;
///     }
/// }
/// ```
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct ChunkCollected {
    /// The chunk.
    pub entity: Entity,
    /// The magnet.
    pub magnet: Entity,
    /// The chunk's [`kind`](crate::Chunk::kind).
    pub kind: u32,
}

/// A chunk on its way to a magnet. It has this in place of its `Flight` or `Resting`.
#[derive(Component, Clone, Reflect, MapEntities)]
#[reflect(Component, Clone, Default)]
#[type_path = "bevy_goblyn_blast"]
pub(crate) struct Attracted {
    #[entities]
    pub magnet: Entity,
    /// When it was caught, on the plugin's clock, and its position and velocity in the world then.
    pub since: f64,
    pub start: Vec3,
    pub velocity: Vec3,
    /// What it has again if it is let go.
    pub spin: Vec3,
    pub floor: f32,
    /// Whether the game has been told that it is collected.
    pub has_arrived: bool,
}

impl Default for Attracted {
    fn default() -> Self {
        Self {
            magnet: Entity::PLACEHOLDER,
            since: 0.,
            start: Vec3::ZERO,
            velocity: Vec3::ZERO,
            spin: Vec3::ZERO,
            floor: 0.,
            has_arrived: false,
        }
    }
}
