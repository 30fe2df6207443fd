//! Spawns each new chunk with all the components that it will have, in batches of chunks that have
//! the same ones.

use bevy::prelude::*;
use bevy_rubble_core::internal::Birth;

use super::{launcher::Newborn, outcomes::apply_traces};
use crate::{
    model::{
        Chunk, ChunkArt, ChunkEmitter, ChunkShape, ChunkTraits, EmitterList, Emitting, Flight,
        Trace, Tracker,
    },
    terrain::model::TerrainPath,
};

/// New chunks.
#[derive(Default)]
pub(super) struct Batches {
    batches: Vec<Batch>,
}

/// A column is empty if these chunks lack its component.
#[derive(Default)]
struct Batch {
    /// Which of the optional components they have, and whether they need a `Tracker`.
    kind: [bool; 6],
    chunks: Vec<(Transform, Chunk, Flight)>,
    traits: Vec<ChunkTraits>,
    art: Vec<ChunkArt>,
    shapes: Vec<ChunkShape>,
    paths: Vec<TerrainPath>,
    emitting: Vec<Emitting>,
    /// Of those that have touched something already, by their row.
    traces: Vec<(usize, Trace)>,
}

/// Spawns `rows`, each with its item of every column that is not empty. A bundle's type must be
/// known, so this expands to a call for each combination.
macro_rules! spawn_columns {
    ($world:ident, $rows:expr) => {
        $world.spawn_batch($rows).collect()
    };
    ($world:ident, $rows:expr, $column:expr $(, $others:expr)*) => {
        if $column.is_empty() {
            spawn_columns!($world, $rows $(, $others)*)
        } else {
            spawn_columns!($world, $rows.zip($column) $(, $others)*)
        }
    };
}

impl Batches {
    #[inline]
    pub fn add(&mut self, newborn: Newborn) {
        let Newborn { pose, chunk, flight, traits, art, shape, path, emitting, trace } = newborn;

        let is_steady =
            |own: &Emitting| EmitterList::of(&own.emitters).iter().any(ChunkEmitter::is_steady);
        let is_tracked = emitting.as_ref().is_some_and(is_steady);
        let kind = [
            traits.is_some(),
            art.is_some(),
            shape.is_some(),
            path.is_some(),
            emitting.is_some(),
            is_tracked,
        ];
        let batch = match self.batches.iter().position(|batch| batch.kind == kind) {
            Some(index) => &mut self.batches[index],
            None => self.batches.push_mut(Batch { kind, ..default() }),
        };

        batch.traces.extend(trace.map(|trace| (batch.chunks.len(), trace)));
        batch.chunks.push((pose, chunk, flight));
        batch.traits.extend(traits);
        batch.art.extend(art);
        batch.shapes.extend(shape);
        batch.paths.extend(path);
        batch.emitting.extend(emitting);
    }

    /// What spawns them.
    pub fn births(self) -> Vec<Birth> {
        self.batches
            .into_iter()
            .map(|batch| Box::new(|world: &mut World| batch.spawn(world)) as _)
            .collect()
    }
}

impl Batch {
    fn spawn(self, world: &mut World) {
        let Self { kind: [.., is_tracked], chunks, traits, art, shapes, paths, emitting, traces } =
            self;
        let entities: Vec<_> =
            spawn_columns!(world, chunks.into_iter(), traits, art, shapes, paths, emitting);
        if is_tracked {
            world
                .try_insert_batch_if_new(
                    entities.iter().map(|&entity| (entity, Tracker::default())),
                )
                .ok();
        }
        apply_traces(
            world,
            traces.into_iter().map(|(row, trace)| (entities[row], trace)).collect(),
        );
    }
}
