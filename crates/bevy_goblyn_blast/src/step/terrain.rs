//! Flies chunks through a terrain, and wakes those whose terrain has changed.
//!
//! Nothing here writes a `Transform`, so that a game's terrain is free to read them.

use bevy::{
    ecs::{
        entity_disabling::Disabled,
        system::{ReadOnlySystemParam, StaticSystemParam, SystemParamItem},
    },
    prelude::*,
};
use bevy_rubble_core::internal::{fast_loops::step_table, geometry::Poses};

use super::{
    motion::fly,
    outcomes::{Ordered, StepOutcome, apply_outcomes, reporter, take_off},
};
use crate::{
    law::{Course, Progress, Terrain, TerrainChange},
    model::{
        BlastSettings, BlastState, Chunk, ChunkLanded, ChunkTraits, Flight, Resting, TerrainPath,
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
    world.run_system_cached_with(follow_changes::<T>, is_new).map_err(|error| error.to_string())?;
    world.run_system_cached(add_paths).ok();
    let outcomes = world.run_system_cached(follow_paths::<T>).map_err(|error| error.to_string())?;
    world.run_system_cached(fly).ok();
    let apply =
        |In(mut outcomes), mut commands: Commands, mut landings: MessageWriter<ChunkLanded>| {
            apply_outcomes(&mut outcomes, &mut commands, &mut landings);
        };
    world.run_system_cached_with(apply, outcomes).ok();
    Ok(())
}

#[inline]
fn course<'a, T>(
    terrain: &'a T,
    settings: &BlastSettings,
    (chunk, traits): (&Chunk, Option<&ChunkTraits>),
    flight: &Flight,
) -> Course<'a, T> {
    Course {
        terrain,
        space: settings.space,
        floor: flight.floor,
        radius: if chunk.radius.is_finite() { chunk.radius.max(0.) } else { 0. },
        forces: ChunkTraits::forces(traits, settings),
        bounce: chunk.bounce,
    }
}

type Described = (&'static Chunk, Option<&'static ChunkTraits>);

/// `is_new` is whether there was no terrain in the last step.
fn follow_changes<T: ReadOnlySystemParam>(
    In(is_new): In<bool>,
    mut commands: Commands,
    terrain: StaticSystemParam<T>,
    state: Res<BlastState>,
    poses: Poses,
    mut flying: Query<(Described, &Flight, &mut TerrainPath), Allow<Disabled>>,
    resting: Query<(Entity, Described, &Transform, Has<ChildOf>), (With<Resting>, Allow<Disabled>)>,
) where
    for<'w, 's> SystemParamItem<'w, 's, T>: Terrain,
{
    let (terrain, settings, space) = (&*terrain, &state.settings, state.settings.space);
    let change = if is_new { TerrainChange::Everywhere } else { terrain.change() };
    if change == TerrainChange::Nowhere {
        return;
    }
    for (chunk, flight, mut path) in &mut flying {
        path.0.review(&course(terrain, settings, chunk, flight), change);
    }

    let mut woken = Vec::new();
    for (entity, chunk, transform, is_child) in &resting {
        let position = poses.position(entity, transform, is_child);
        // The rest of this reach is for the room that is left under a chunk.
        if change.is_near(
            position,
            1.1 * chunk.0.radius + 1e-4 * position.abs().max_element() + 1e-3,
            space,
        ) {
            let flight = Flight::starting_at(position, Some(position.y), settings);
            let course = course(terrain, settings, chunk, &flight);
            if !course.lets_rest(flight.position) {
                woken.push((chunk.0.serial, entity, flight));
            }
        }
    }
    woken.sort_unstable_by_key(|&(serial, ..)| serial);
    for (_, entity, flight) in woken {
        commands.entity(entity).queue_silenced(|chunk: EntityWorldMut| take_off(chunk, flight));
    }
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
    let (terrain, state, settings) = (&*terrain, &*state, &state.settings);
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
        let progress = path.0.fly(&mut body, &course, dt, |impact| {
            let z = poses.position(entity, transform, is_child).z;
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
                    match path.0.coast(
                        flight.position,
                        flight.velocity,
                        ChunkTraits::forces(traits, settings),
                        dt,
                    ) {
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

/// The terrain has gone, so every chunk falls to the floor, or stays at its level if it is under that.
pub(super) fn return_to_floor(
    mut commands: Commands,
    mut state: ResMut<BlastState>,
    poses: Poses,
    mut chunks: Query<
        (Entity, &Chunk, Option<&mut Flight>),
        (Or<(With<Flight>, With<Resting>)>, Allow<Disabled>),
    >,
) {
    state.has_terrain = false;
    let mut chunks: Vec<_> = chunks.iter_mut().collect();
    chunks.sort_unstable_by_key(|(_, chunk, _)| chunk.serial);
    for (entity, _, flight) in chunks {
        commands.entity(entity).try_remove::<TerrainPath>();
        let Some(pose) = poses.get(entity).filter(|_| state.settings.space.has_floor()) else {
            continue;
        };
        let new = Flight::starting_at(pose.translation(), None, &state.settings);
        match flight {
            Some(mut flight) => (flight.floor, flight.position) = (new.floor, new.position),
            None => {
                _ = commands
                    .entity(entity)
                    .queue_silenced(|chunk: EntityWorldMut| take_off(chunk, new))
            }
        }
    }
}
