//! All that a launch needs from a victim, taken while it is still there.

use core::ops::Deref;
use std::sync::Arc;

use bevy::{ecs::entity::MapEntities, prelude::*};
#[cfg(feature = "sprites")]
use bevy_rubble_core::internal::looks::Appearance;
use bevy_rubble_core::internal::{
    checks::{ANY_SIGN, Checked, check_option, check_vector},
    determinism::{option_key, sort_key, vector_key},
};

use super::{blast::Blast, blastable::Blastable};

/// One victim's chunks, waiting to be launched.
#[derive(Clone, Debug, Default, PartialEq, Reflect, MapEntities)]
#[reflect(Clone, Default)]
#[type_path = "bevy_goblyn_blast"]
pub(crate) struct Burst {
    #[entities]
    pub victim: Option<Entity>,
    #[entities]
    pub blast: Blast,
    pub blastable: Blastable,
    pub position: Vec3,
    pub velocity: Vec3,
    pub floor: Option<f32>,
    /// The pose of the sprite that a grid cuts.
    pub sprite: Transform,
    /// Only looks read it, so it is not saved.
    #[cfg(feature = "sprites")]
    #[reflect(ignore)]
    pub appearance: Option<Box<Appearance>>,
}

impl Burst {
    /// Checks all but the blast, which is checked when it is triggered.
    pub fn validate(&self) -> Checked {
        self.blastable.validate()?;
        check_vector("position", self.position)?;
        check_vector("velocity", self.velocity)?;
        check_option("floor", self.floor, ANY_SIGN)?;
        check_vector("the sprite's position", self.sprite.translation)?;
        check_vector("the sprite's scale", self.sprite.scale)
    }
}

/// A [`Burst`] on its way to be launched.
///
/// A crowd's victims are mostly alike, and share the rest of their bursts. That keeps a large blast's
/// work in the CPU's cache.
pub(crate) struct PackedBurst {
    pub victim: Option<Entity>,
    pub position: Vec3,
    pub velocity: Vec3,
    shared: Arc<Shared>,
}

/// The rest of a [`Burst`]'s fields.
#[derive(PartialEq)]
pub(crate) struct Shared {
    pub blast: Blast,
    pub blastable: Blastable,
    pub floor: Option<f32>,
    pub sprite: Transform,
    #[cfg(feature = "sprites")]
    pub appearance: Option<Box<Appearance>>,
}

impl Deref for PackedBurst {
    type Target = Shared;

    fn deref(&self) -> &Shared {
        &self.shared
    }
}

impl PackedBurst {
    /// Whether the two differ in nothing but their victims, positions and velocities.
    pub fn shares_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.shared, &other.shared)
    }

    /// The same burst, for another victim.
    pub fn for_victim(&self, victim: Entity, position: Vec3) -> Self {
        Self {
            victim: Some(victim),
            position,
            velocity: self.velocity,
            shared: self.shared.clone(),
        }
    }

    /// Packs `burst`, which may well be like the `last`.
    pub fn pack(burst: Burst, last: Option<&Self>) -> Self {
        let Burst { victim, position, velocity, blast, blastable, floor, sprite, .. } = burst;
        let shared = Shared {
            blast,
            blastable,
            floor,
            sprite,
            #[cfg(feature = "sprites")]
            appearance: burst.appearance,
        };
        let last = last.filter(|last| *last.shared == shared);
        Self {
            victim,
            position,
            velocity,
            shared: last.map_or_else(|| Arc::new(shared), |last| last.shared.clone()),
        }
    }

    /// Packs `bursts`, and sorts them.
    pub fn pack_sorted(bursts: Vec<Burst>) -> Vec<Self> {
        let mut packed = Vec::with_capacity(bursts.len());
        for burst in bursts {
            packed.push(Self::pack(burst, packed.last()));
        }
        Self::sort(&mut packed);
        packed
    }

    /// Sorts by position, and then by the other values.
    pub fn sort(packed: &mut [Self]) {
        // By x alone first, since so short a key sorts twice as fast.
        let x = |burst: &Self| sort_key(burst.position.x);
        packed.sort_by_cached_key(x);
        for column in packed.chunk_by_mut(|a, b| x(a) == x(b)) {
            column.sort_by_cached_key(|burst| vector_key(burst.position));
        }
        for stack in packed.chunk_by_mut(|a, b| a.position == b.position) {
            stack.sort_by_cached_key(|burst| {
                let Transform { translation, rotation, scale } = burst.sprite;
                (
                    burst.blast.sort_key(),
                    burst.blastable.sort_key(),
                    [burst.velocity, translation, scale].map(vector_key),
                    rotation.to_array().map(sort_key),
                    option_key(burst.floor),
                )
            });
        }
    }
}
