//! All that a launch needs from a victim, taken while it is still there.

use bevy::{ecs::entity::MapEntities, prelude::*};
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
    pub appearance: Option<Box<bevy_rubble_core::internal::looks::Appearance>>,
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

    /// Sorts bursts that are in order of position by the rest of their values.
    pub fn sort_stacks(bursts: &mut [Self]) {
        for stack in bursts.chunk_by_mut(|a, b| a.position == b.position) {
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
