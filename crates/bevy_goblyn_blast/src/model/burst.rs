//! All that a launch needs from a victim, taken while it is still there.

use core::cmp::Ordering;

use bevy::{ecs::entity::MapEntities, prelude::*};
use bevy_rubble_core::internal::{
    checks::{ANY_SIGN, Checked, check_option, check_vector},
    determinism::{by_value, sort_key},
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
    /// A look, so it is not saved.
    #[cfg(feature = "sprites")]
    #[reflect(ignore)]
    pub picture: Option<Box<bevy_rubble_core::Piece>>,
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

    /// An order that depends on values alone.
    pub fn order(&self, other: &Self) -> Ordering {
        let values = |burst: &Self| {
            (
                burst.blast.anonymous(),
                burst.blastable.clone(),
                burst.velocity,
                burst.floor,
                burst.sprite,
            )
        };
        (position_key(self.position).cmp(&position_key(other.position)))
            .then_with(|| by_value(&values(self), &values(other)))
    }
}

pub(crate) fn position_key(position: Vec3) -> (u64, u32) {
    let [x, y, z] = position.to_array().map(sort_key);
    (u64::from(x) << 32 | u64::from(y), z)
}
