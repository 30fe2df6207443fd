//! The emitters of a chunk or a rock.

use bevy::prelude::*;
use bevy_rubble_core::internal::Shared;

use super::{progress::Progress, settings::ChunkEmitter};

/// A `Blastable`'s `emits`, which all its chunks share.
#[derive(Clone, Default, Reflect)]
#[reflect(Clone, Default, no_auto_register)]
#[type_path = "bevy_goblyn_blast"]
pub(crate) struct EmitterList(pub Vec<ChunkEmitter>);

/// On a chunk, its `Blastable`'s emitters. On a rock there are none, since it has its field's.
#[derive(Component, Clone, Debug, Default, Reflect)]
#[reflect(Component, Clone, Default)]
#[type_path = "bevy_goblyn_blast"]
pub(crate) struct Emitting {
    pub emitters: Shared,
    pub progress: Progress,
}

impl Emitting {
    /// `shared` holds the `emitters` for the next chunk of the same throw.
    pub fn new(emitters: &[ChunkEmitter], shared: &mut Shared, seed: u64) -> Self {
        if shared.is_empty() {
            *shared = Shared::new(EmitterList(emitters.into()));
        }
        Self { emitters: shared.clone(), progress: Progress { seed: Some(seed), ..default() } }
    }
}
