//! What a persistent field keeps: only what the game has changed.

use bevy::{
    math::DVec3,
    platform::collections::{HashMap, HashSet},
    prelude::*,
};
use bevy_rubble_core::internal::not_for_clones;

use super::law::DriftLayers;
use crate::zones::law::Zone;

/// Names a rock of a persistent field: the same for good, in every app with that seed.
///
/// A clone of the rock does not get it.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_rockfield::prelude::*;
/// /// On a client: the server has sent the eight bytes of `id.to_bits()`.
/// fn destroy(commands: &mut Commands, field: Entity, bits: u64) {
///     commands.trigger(DestroyRock::new(field, RockId::from_bits(bits)));
/// }
/// ```
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Reflect)]
#[component(clone_behavior = Custom(not_for_clones))]
#[reflect(Component, Clone, Default, Hash, PartialEq)]
#[type_path = "bevy_rockfield"]
pub struct RockId(u64);

impl RockId {
    /// The id as a number, to send or store.
    pub fn to_bits(self) -> u64 {
        self.0
    }

    /// The id that [`to_bits`](Self::to_bits) gave this for.
    pub fn from_bits(bits: u64) -> Self {
        Self(bits)
    }
}

/// The exact track of a rock in a persistent field, which its `Transform` is too coarse to keep.
/// The plugin adds it; save it and roll it back with the rock.
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[component(clone_behavior = Custom(not_for_clones))]
#[reflect(Component, Clone, Default)]
#[type_path = "bevy_rockfield"]
pub struct RockTrack {
    /// Where it would be with the field's clock and offset at 0.
    pub(crate) home: DVec3,
    pub(crate) velocity: Vec3,
    pub(crate) radius: f32,
    /// Whether the game has taken it off the track that the seed gave it.
    pub(crate) is_touched: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Clone, Default)]
#[type_path = "bevy_rockfield"]
pub(crate) struct Memory {
    /// Its layers, by the name that saved worlds have. `None` until the field starts.
    pub sheets: Option<DriftLayers>,
    /// The field's clock when its rocks were last moved.
    pub moved_at: f64,
    /// How far wind, parallax and origin shifts had carried the whole field then.
    pub offset: DVec3,
    /// How far the wind has carried it, and the clock up to which that is counted.
    pub blown: (DVec3, f64),
    /// Its parallax then, and how far it has been moved to make up for changes of that.
    pub parallax: Option<(f32, DVec3)>,
    /// The largest position or move of late. Rounding errors are in proportion to it.
    pub magnitude: f32,
    /// Whether every rock in the last step's regions was spawned or destroyed.
    pub is_complete: bool,
    /// The zones that that was with, and the share elsewhere.
    pub zones: (Vec<Zone>, f32),
    /// The ids of the rocks that are entities.
    pub alive: HashSet<u64>,
    /// The id of each destroyed rock, and how many were destroyed before it.
    pub destroyed: HashMap<u64, u64>,
    destroyed_so_far: u64,
}

impl Memory {
    /// An empty memory, for a field that the wind has carried as far.
    pub fn emptied(&self) -> Self {
        Self { blown: self.blown, ..default() }
    }

    /// Where a rock on this track was when rocks were last moved.
    pub fn place(&self, track: &RockTrack) -> DVec3 {
        track.home + track.velocity.as_dvec3() * self.moved_at + self.offset
    }

    /// The track of a rock that is at `position` now.
    pub fn track(&self, position: Vec3, velocity: Vec3, radius: f32) -> RockTrack {
        let home = position.as_dvec3() - velocity.as_dvec3() * self.moved_at - self.offset;
        RockTrack { home, velocity, radius, is_touched: true }
    }

    /// How far rounding may have taken a rock at `position` from its track.
    pub fn tolerance(&self, position: Vec3) -> f32 {
        4e-6 * position.abs().extend(self.magnitude).max_element()
    }

    /// Records a rock as destroyed. If that makes more than `limit`, it forgets the oldest tenth,
    /// and returns `true`.
    pub fn destroy(&mut self, id: u64, limit: u32) -> bool {
        self.alive.remove(&id);
        if self.destroyed.try_insert(id, self.destroyed_so_far).is_ok() {
            self.destroyed_so_far += 1;
        }
        let is_over = self.destroyed.len() > limit as usize;
        if is_over {
            let first_kept = self.destroyed_so_far.saturating_sub((limit - limit / 10).into());
            self.destroyed.retain(|_, &mut order| order >= first_kept);
        }
        is_over
    }
}

/// Destroys one rock of a persistent field for good, whether it is an entity now or not. Despawning
/// a rock does the same.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct DestroyRock {
    /// The field.
    pub entity: Entity,
    /// The rock.
    pub id: RockId,
}

impl DestroyRock {
    /// Destroys the rock of `field` that has this `id`.
    pub fn new(field: Entity, id: RockId) -> Self {
        Self { entity: field, id }
    }
}
