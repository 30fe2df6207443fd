//! Flies chunks through a terrain.
//!
//! Nothing here writes a `Transform`, so that a game's terrain is free to read them.

use bevy::{
    ecs::system::{ReadOnlySystemParam, StaticSystemParam, SystemParamItem},
    prelude::*,
};
use bevy_rubble_core::internal::{fast_loops::step_table, geometry::Poses};

use super::changes::{Described, apply_rides, course, follow_changes};
use crate::{
    model::{BlastState, Chunk, ChunkTraits, Flight},
    step::{Ordered, StepOutcome, apply_outcomes_now, place, reporter},
    terrain::{
        law::{Level, Progress, Solids, Terrain},
        model::TerrainPath,
    },
};

/// The whole stage, for the terrain `T`. Fails if that cannot be had, as when it needs a missing resource.
pub(super) fn step<T: ReadOnlySystemParam + 'static>(
    world: &mut World,
    is_new: bool,
) -> Result<(), String>
where
    for<'w, 's> SystemParamItem<'w, 's, T>: Terrain,
{
    let rides = world
        .run_system_cached_with(follow_changes::<T>, is_new)
        .map_err(|error| error.to_string())?;
    world.run_system_cached(add_paths).ok();
    let outcomes = world.run_system_cached(follow_paths::<T>).map_err(|error| error.to_string())?;
    world.run_system_cached(place).ok();
    apply_rides(world, rides);
    apply_outcomes_now(world, outcomes);
    Ok(())
}

fn add_paths(mut commands: Commands, chunks: Query<Entity, (With<Flight>, Without<TerrainPath>)>) {
    if !chunks.is_empty() {
        commands.try_insert_batch(
            chunks.iter().map(|chunk| (chunk, TerrainPath::default())).collect::<Vec<_>>(),
        );
    }
}

fn follow_paths<T: ReadOnlySystemParam>(
    terrain: StaticSystemParam<T>,
    solids: Res<Solids>,
    time: Res<Time>,
    state: Res<BlastState>,
    poses: Poses,
    mut chunks: Query<(
        (Entity, &Transform, Has<ChildOf>),
        Described,
        &mut Flight,
        &mut TerrainPath,
    )>,
) -> Vec<Ordered>
where
    for<'w, 's> SystemParamItem<'w, 's, T>: Terrain,
{
    let (state, settings) = (&*state, &state.settings);
    let (terrain, has_movers) =
        (Level::new(&*terrain, &solids, state.keeps_floor), solids.has_movers);
    let (dt, mut outcomes) = (settings.delta_secs_f32(&time), Vec::new());
    if dt == 0. {
        return outcomes;
    }
    let step = |(entity, transform, is_child): (Entity, &Transform, bool),
                chunk: (&Chunk, Option<&ChunkTraits>),
                flight: &mut Flight,
                path: &mut TerrainPath,
                outcomes: &mut _| {
        let (course, mut body) = (course(terrain, settings, chunk, flight), flight.body());
        // The `motion` stage reports a bad flight.
        if !body.is_usable() || !course.forces.are_usable() {
            return;
        }
        let mut report = reporter(state, chunk.0, outcomes);
        let progress = path.0.fly_among_movers(&mut body, &course, (dt, 0.), |impact| {
            let z = poses
                .get(entity)
                .filter(|_| is_child)
                .map_or(transform.translation, |pose| pose.translation())
                .z;
            report(StepOutcome::landed(settings, (entity, chunk.0), impact, flight.floor, z));
        });
        flight.set_body(body);
        if progress == Progress::Lost {
            report(StepOutcome::Lost(entity));
        }
    };
    if let Ok(tables) = chunks.contiguous_iter_mut() {
        for ((entities, transforms, is_child), (chunks, traits), mut flights, mut paths) in tables {
            step_table(
                ((((entities, transforms), chunks), traits), &mut *flights),
                &mut paths,
                &mut outcomes,
                |_, _, _| 0,
                |((((entities, transforms), chunks), traits), flights), row, path, outcomes| {
                    let (flight, traits) = (&mut flights[row], traits.map(|traits| &traits[row]));
                    let is_alone = !has_movers
                        || !course(terrain, settings, (&chunks[row], traits), flight)
                            .is_near_mover(flight.position, flight.velocity, dt);
                    let forces = ChunkTraits::forces(traits, settings);
                    match is_alone
                        .then(|| path.0.coast(flight.position, flight.velocity, forces, dt))
                        .flatten()
                    {
                        Some(coasted) => (flight.position, flight.velocity) = coasted,
                        None => step(
                            (entities[row], &transforms[row], is_child),
                            (&chunks[row], traits),
                            flight,
                            path,
                            outcomes,
                        ),
                    }
                },
            );
        }
    } else {
        for (entity, chunk, mut flight, mut path) in &mut chunks {
            step(entity, chunk, &mut flight, &mut path, &mut outcomes);
        }
    }
    outcomes
}
