//! The emitters of a chunk or a rock.

use bevy::prelude::*;
use bevy_rubble_core::internal::Shared;

use super::{
    blastable::{ChunkEmitter, EmitWhen},
    progress::Progress,
};

/// A `Blastable`'s `emits`, which all its chunks share.
#[derive(Clone, Default, Reflect)]
#[reflect(Clone, Default, no_auto_register)]
#[type_path = "bevy_goblyn_blast"]
pub(crate) struct EmitterList(pub Vec<ChunkEmitter>);

impl EmitterList {
    /// The emitters that `shared` holds.
    pub fn of(shared: &Shared) -> &[ChunkEmitter] {
        shared.get::<Self>().map_or(&[], |list| &list.0)
    }
}

/// On a chunk, its `Blastable`'s emitters. On a rock there are none, since it has its field's.
#[derive(Component, Clone, Debug, Default, Reflect)]
#[reflect(Component, Clone, Default)]
#[type_path = "bevy_goblyn_blast"]
pub(crate) struct Emitting {
    pub emitters: Shared,
    pub progress: Progress,
}

impl Emitting {
    pub fn new(emitters: Shared, seed: u64) -> Self {
        Self { emitters, progress: Progress { seed: Some(seed), ..default() } }
    }
}

impl ChunkEmitter {
    /// Whether it throws as time passes or it moves, and so must be followed in every step.
    pub(crate) fn is_steady(&self) -> bool {
        matches!(self.when, EmitWhen::Every(_) | EmitWhen::Moved(_))
    }
}
