//! Checks emitters, and starts them.

use bevy::prelude::*;
use bevy_rubble_core::{
    RubbleRng,
    internal::{Warnings, seed_or_next, value_key},
};

use super::runs::Runs;
use crate::model::{Chunk, ChunkEmitter, Status, Tracker};

pub(crate) fn prepare(
    mut runs: ResMut<Runs>,
    mut source: ResMut<RubbleRng>,
    warnings: Res<Warnings>,
    mut emitters: Query<(Entity, &mut ChunkEmitter, &mut Tracker, Has<Chunk>)>,
) {
    runs.0.clear();
    let mut unseeded = Vec::new();
    for (entity, mut emitter, mut tracker, is_chunk) in &mut emitters {
        let may_have_changed = emitter.is_changed() || tracker.from.is_none();
        let own = emitter.bypass_change_detection();
        if may_have_changed {
            if let Err(error) = own.progress.status.take_in(own.validate()) {
                error!("ChunkEmitter {entity} throws nothing: {error}");
            }
            warnings.once_if(
                !is_chunk && !own.is_steady(),
                "A ChunkEmitter throws nothing, since only a chunk `Lands` or `Expires`. Put it in a Blastable's `emits`.",
            );
        }

        let progress = &mut own.progress;
        match (progress.status, own.enabled) {
            (Status::New, true) => {
                progress.status = Status::Running;
                tracker.jump();
            }
            (Status::Running, false) => {
                progress.status = Status::New;
                progress.age = 0.;
                for throws in &mut progress.throws {
                    *throws = throws.floor();
                }
            }
            _ => {}
        }
        if progress.status == Status::Running && progress.seed.is_none() {
            unseeded.push((tracker.pose(), emitter));
        }
    }

    // In an order that does not depend on how they were spawned.
    unseeded.sort_by_cached_key(|(pose, emitter)| (value_key(pose), value_key(&**emitter)));
    for (_, mut emitter) in unseeded {
        let own = emitter.blast.as_ref().and_then(|blast| blast.seed);
        emitter.bypass_change_detection().progress.seed = Some(seed_or_next(own, &mut source));
    }
}
