//! All that a launch needs from a victim, taken while it is still there.

use core::ops::Deref;
use std::sync::Arc;

use bevy::{ecs::entity::MapEntities, prelude::*};
use bevy_rubble_core::internal::{
    Shared,
    checks::{ANY_SIGN, Checked, check_option, check_vector},
};

use super::{blast::Blast, blastable::Blastable, pieces::CutPiece};

/// How the looks note a victim's appearance, given the entity that shows it and the rest of its burst. The `appearance`
/// there is what the cutter has left for them.
#[derive(Resource)]
pub(crate) struct AppearanceReader(pub fn(&World, EntityRef, &Burst) -> Shared);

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
    /// The pose of what is cut.
    pub sprite: Transform,
    /// What `cut` has made of it.
    pub pieces: Vec<CutPiece>,
    /// Only looks read it.
    pub appearance: Shared,
}

impl Burst {
    /// Checks all but the blast, which is checked when it is triggered.
    pub fn validate(&self) -> Checked {
        self.blastable.validate()?;
        check_vector("position", self.position)?;
        check_vector("velocity", self.velocity)?;
        check_option("floor", self.floor, ANY_SIGN)?;
        self.pieces
            .iter()
            .try_for_each(|piece| check_vector("a piece's position", piece.offset))?;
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
    common: Arc<Common>,
}

/// The rest of a [`Burst`]'s fields.
#[derive(PartialEq)]
pub(crate) struct Common {
    pub blast: Blast,
    pub blastable: Blastable,
    pub floor: Option<f32>,
    pub sprite: Transform,
    pub pieces: Vec<CutPiece>,
    pub appearance: Shared,
}

impl Deref for PackedBurst {
    type Target = Common;

    fn deref(&self) -> &Common {
        &self.common
    }
}

impl PackedBurst {
    /// The pieces that one of its emissions throws. With none, it throws plain chunks.
    #[inline]
    pub fn pieces_of(&self, emission: &Blastable) -> &[CutPiece] {
        if emission.cut.is_some() { &self.pieces } else { &[] }
    }

    /// How many chunks one of its emissions throws.
    #[inline]
    pub fn count_of(&self, emission: &Blastable) -> u32 {
        match self.pieces_of(emission) {
            [] => emission.count(),
            pieces => pieces.len() as u32,
        }
    }

    /// Whether the two differ in nothing but their victims, positions and velocities.
    pub fn shares_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.common, &other.common)
    }

    /// The same burst, for another victim.
    pub fn for_victim(&self, victim: Entity, position: Vec3) -> Self {
        Self {
            victim: Some(victim),
            position,
            velocity: self.velocity,
            common: self.common.clone(),
        }
    }

    /// Packs `burst`, which may well be like the `last`.
    pub fn pack(burst: Burst, last: Option<&Self>) -> Self {
        let Burst {
            victim,
            position,
            velocity,
            blast,
            blastable,
            floor,
            sprite,
            pieces,
            appearance,
        } = burst;
        let common = Common { blast, blastable, floor, sprite, pieces, appearance };
        let last = last.filter(|last| *last.common == common);
        Self {
            victim,
            position,
            velocity,
            common: last.map_or_else(|| Arc::new(common), |last| last.common.clone()),
        }
    }
}
