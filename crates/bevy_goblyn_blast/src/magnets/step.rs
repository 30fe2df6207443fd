//! Catches chunks, and brings each to its magnet. Its way is a blend from where it would have gone to where the magnet
//! is, so it cannot orbit or be left behind.

use core::ops::ControlFlow;

use bevy::{
    ecs::{entity::EntityHashMap, world::DeferredWorld},
    math::bounding::BoundingSphere,
    prelude::*,
};
use bevy_rubble_core::{
    ShiftOrigin,
    internal::{
        checks::check_vector,
        determinism::{sort_key, vector_key},
        entities::{despawn_all, entities_with},
        geometry::{Frame, Poses, pose_in, roots_within},
    },
};

use super::model::{Attracted, ChunkCollected, ChunkMagnet};
use crate::{
    law::Reach,
    model::{BlastState, Chunk, Flight, Resting},
};

/// A magnet, and where it has come from and to in this step.
type Sweep = (Entity, ChunkMagnet, Vec3, Vec3);

pub(super) fn attract_if_needed(
    mut commands: Commands,
    time: Res<Time>,
    state: Res<BlastState>,
    any: Query<(), Or<(With<ChunkMagnet>, With<Attracted>)>>,
) {
    if !any.is_empty() {
        let is_paused = state.settings.delta_secs(&time) == 0.;
        commands.queue(move |world: &mut World| {
            let sweeps = world.run_system_cached(sweeps).unwrap_or_default();
            if !is_paused {
                catch(world, &sweeps);
                pull(world, &sweeps);
            }
        });
    }
}

/// The magnets that can be used, in order of position. `reported` has those whose bad settings have been logged.
fn sweeps(
    state: Res<BlastState>,
    poses: Poses,
    mut magnets: Query<(Entity, &mut ChunkMagnet)>,
    mut reported: Local<Vec<Entity>>,
) -> Vec<Sweep> {
    let (mut sweeps, known) = (Vec::new(), core::mem::take(&mut *reported));
    for (entity, mut magnet) in &mut magnets {
        let Some(to) = poses.get(entity).map(|pose| pose.translation()) else { continue };
        if let Err(error) = magnet.validate().and(check_vector("position", to)) {
            if !known.contains(&entity) {
                error!("ChunkMagnet {entity} draws nothing in: {error}");
            }
            reported.push(entity);
            continue;
        }
        let last = magnet.bypass_change_detection().last.replace((state.steps, to));
        sweeps.push((
            entity,
            magnet.clone(),
            last.filter(|last| last.0.wrapping_add(1) == state.steps).map_or(to, |last| last.1),
            to,
        ));
    }
    sweeps
        .sort_by_key(|(_, magnet, _, to)| (vector_key(*to), sort_key(magnet.radius), magnet.kind));
    sweeps
}

type Loose = (With<Chunk>, Or<(With<Flight>, With<Resting>)>);

/// The chunks that may be within a box.
fn candidates(
    In((min, max)): In<(Vec3A, Vec3A)>,
    roots: Query<(Entity, &Transform), (Loose, Without<ChildOf>)>,
    children: Query<Entity, (Loose, With<ChildOf>)>,
) -> Vec<Entity> {
    let mut found = children.iter().collect();
    roots_within(&roots, (min, max), &mut found);
    found
}

fn catch(world: &mut World, sweeps: &[Sweep]) {
    let BlastState { ref settings, clock, .. } = *world.resource();
    let (space, floor) = (settings.space, settings.floor);
    let sphere = |(_, magnet, from, to): &Sweep| {
        BoundingSphere::new(from.midpoint(*to), magnet.radius + space.distance(*from, *to) / 2.)
    };
    let spheres: Vec<_> = sweeps.iter().map(sphere).collect();
    let (min, max) = spheres.iter().fold((Vec3A::MAX, Vec3A::MIN), |(min, max), it| {
        (min.min(it.center - it.radius()), max.max(it.center + it.radius()))
    });
    let (min, max) =
        if space.is_flat() { (min.with_z(f32::MIN), max.with_z(f32::MAX)) } else { (min, max) };

    let (mut reach, mut caught) = (Reach::new(&spheres, space), Vec::new());
    for entity in world.run_system_cached_with(candidates, (min, max)).unwrap_or_default() {
        let (Some(chunk), Some(pose)) = (world.get::<Chunk>(entity), pose_in(world, entity)) else {
            continue;
        };
        let position = pose.translation();
        let mut nearest = None;
        reach.touching(position, 0., |index, _| {
            let (_, magnet, from, to) = &sweeps[index as usize];
            let (way, offset) = (space.flatten(to - from), space.flatten(position - from));
            let distance = offset.distance(
                way * (offset.dot(way) / way.length_squared().max(f32::MIN_POSITIVE)).clamp(0., 1.),
            );
            let is_due = magnet.kind.is_none_or(|kind| kind == chunk.kind)
                && clock - chunk.launched >= magnet.grace.into();
            if is_due
                && distance <= magnet.radius
                && nearest.is_none_or(|old| (distance, index) < old)
            {
                nearest = Some((distance, index));
            }
            ControlFlow::Continue(())
        });
        caught.extend(
            nearest.map(|(_, index)| (chunk.serial, entity, position, sweeps[index as usize].0)),
        );
    }
    caught.sort_unstable_by_key(|it| it.0);
    for (_, entity, start, magnet) in caught {
        let Ok(mut chunk) = world.get_entity_mut(entity) else { continue };
        let lying = || Flight {
            spin: chunk.get::<Resting>().map_or(Vec3::ZERO, |it| it.spin),
            floor,
            ..default()
        };
        let Flight { velocity, spin, floor, .. } = chunk.get().cloned().unwrap_or_else(lying);
        chunk.insert(Attracted {
            magnet,
            since: clock,
            start,
            velocity: space.to_world(velocity),
            spin,
            floor,
        });
        world
            .get_entity_mut(entity)
            .into_iter()
            .for_each(|mut chunk| _ = chunk.remove::<(Flight, Resting)>());
    }
}

fn pull(world: &mut World, sweeps: &[Sweep]) {
    let state = world.resource::<BlastState>();
    let (settings, clock) = (state.settings.clone(), state.clock);
    let magnets: EntityHashMap<_> =
        sweeps.iter().map(|(entity, magnet, _, to)| (*entity, (magnet.pull_time, *to))).collect();
    let mut chunks: Vec<_> = world
        .query::<(Entity, &Chunk, &Attracted)>()
        .iter(world)
        .map(|(entity, chunk, it)| (chunk.serial, entity, chunk.kind, it.clone()))
        .collect();
    chunks.sort_unstable_by_key(|it| it.0);
    let mut collected = Vec::new();
    for (_, entity, kind, Attracted { magnet, since, start, velocity, spin, floor }) in chunks {
        let frame = Frame::of(world, entity);
        let Some(mut transform) = world.get_mut::<Transform>(entity) else { continue };
        let Some(&(pull_time, to)) = magnets.get(&magnet) else {
            let flight = Flight {
                spin,
                ..Flight::starting_at(
                    frame.point_to_world(transform.translation),
                    Some(floor),
                    &settings,
                )
            };
            world.entity_mut(entity).remove::<Attracted>().insert(flight);
            continue;
        };
        let share = ((clock - since) as f32 / pull_time).min(1.);
        let free = start + velocity * (pull_time * share * (1. - share / 2.));
        transform.translation =
            frame.point_to_local(free + settings.space.flatten(to - free) * share * share);
        collected.extend((share == 1.).then_some(ChunkCollected { entity, magnet, kind }));
    }
    let mut going = Vec::new();
    for event in collected {
        if world
            .get_entity_mut(event.entity)
            .is_ok_and(|mut chunk| chunk.take::<Attracted>().is_some())
        {
            going.push(event.entity);
            world.trigger(event);
            world.flush();
        }
    }
    going.retain(|&entity| world.get::<Chunk>(entity).is_some());
    despawn_all::<Chunk>(world, &going);
}

pub(super) fn shift(shift: On<ShiftOrigin>, mut world: DeferredWorld) {
    if shift.validate().is_err() {
        return;
    }
    for entity in entities_with::<ChunkMagnet>(&world) {
        world
            .get_mut::<ChunkMagnet>(entity)
            .into_iter()
            .for_each(|mut it| it.last.iter_mut().for_each(|last| last.1 += shift.offset));
    }
    for entity in entities_with::<Attracted>(&world) {
        world.get_mut::<Attracted>(entity).into_iter().for_each(|mut it| {
            (it.start, it.floor) = (it.start + shift.offset, it.floor + shift.offset.y)
        });
    }
}
