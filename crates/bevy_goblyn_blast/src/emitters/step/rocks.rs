//! Has each rock throw what its field's emitter does.

use bevy::prelude::*;
use bevy_rubble_core::internal::{RockReader, Shared, Warnings, pose_in, scramble, vector_key};

use super::{
    runs::{Follower, Runs, Thrower},
    watch::lead_along_track,
};
use crate::{
    law::NEVER,
    model::{BlastState, ChunkEmitter, EmitterList, Emitting, Status, Tracker},
    rocks::model::{BlastableRocks, ShatteredRock},
};

pub(crate) fn follow_rocks(
    mut commands: Commands,
    time: Res<Time>,
    state: Res<BlastState>,
    fields: Query<(Entity, &ChunkEmitter), With<BlastableRocks>>,
) {
    let began = state.clock - state.settings.delta_secs(&time);
    for (field, emitter) in &fields {
        if let (Status::Running, Some(seed)) = (emitter.progress.status, emitter.progress.seed) {
            let shared = Shared::new(EmitterList(vec![emitter.clone()]));
            commands.queue(move |world: &mut World| {
                _ = follow_field(world, field, &shared, seed, began)
            });
        }
    }
}

fn follow_field(
    world: &mut World,
    field: Entity,
    shared: &Shared,
    seed: u64,
    began: f64,
) -> Option<()> {
    let reader = *world.get_resource::<RockReader>()?;
    let step = world.resource::<BlastState>().steps;
    for rock in reader.field(world, field)?.rocks {
        let Some(pose) = pose_in(world, rock.entity).filter(|_| rock.presence > 0.) else {
            continue;
        };
        let mut entity = world.entity_mut(rock.entity);
        if entity.contains::<ShatteredRock>() || entity.contains::<ChunkEmitter>() {
            continue;
        }
        if !entity.contains::<Emitting>() || !entity.contains::<Tracker>() {
            let seed = seed ^ scramble(vector_key(rock.position).0);
            entity.insert_if_new((Emitting::new(default(), seed), Tracker::new(pose.into(), step)));
        }

        let mut progress = core::mem::take(&mut world.get_mut::<Emitting>(rock.entity)?.progress);
        let mut runs = core::mem::take(&mut world.resource_mut::<Runs>().0);
        let mut follower = Follower {
            emitters: EmitterList::of(shared),
            shared: shared.clone(),
            progress: &mut progress,
            thrower: &Thrower { entity: Some(rock.entity), ..default() },
            state: world.resource(),
            runs: &mut runs,
        };
        if let Some(tracker) = world.get(rock.entity) {
            lead_along_track(&mut follower, tracker, began, NEVER, world.resource::<Warnings>());
        }
        world.resource_mut::<Runs>().0 = runs;
        world.get_mut::<Emitting>(rock.entity)?.progress = progress;
    }
    Some(())
}
