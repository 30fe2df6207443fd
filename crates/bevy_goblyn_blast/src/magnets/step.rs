//! Catches chunks, and brings each to its magnet. Its way is a blend from where it would have gone
//! to where the magnet is, so it cannot orbit or be left behind.

use bevy::{
    ecs::{query::QueryData, world::DeferredWorld},
    math::bounding::Aabb3d,
    prelude::*,
};
use bevy_rubble_core::{
    ShiftOrigin,
    internal::{
        Frame, Poses, Tree, check_vector, despawn_all, edit_all, flush_step, is_disabled, pose_in,
        sort_key, vector_key,
    },
};

use super::model::{Attracted, ChunkCollected, ChunkMagnet};
use crate::{
    model::{BlastState, Chunk, Flight, Resting, Status, Tracker},
    terrain::{model::TerrainPath, step::level::with_level},
};

/// A magnet that goes further than this many times its reach in one step has jumped.
const LONGEST_SWEEP: f32 = 10.;

pub(super) fn check_magnets(
    state: Res<BlastState>,
    mut magnets: Query<(Entity, &mut ChunkMagnet, &mut Tracker)>,
) {
    for (entity, mut magnet, mut tracker) in &mut magnets {
        let position = tracker.pose().position;
        let checked = magnet.validate().and(check_vector("position", position));
        let magnet = magnet.bypass_change_detection();
        if let Err(error) = magnet.status.take_in(checked) {
            error!("ChunkMagnet {entity} draws nothing in: {error}");
        }
        let distance = state.settings.space.distance(tracker.start().position, position);
        if magnet.status == Status::New {
            magnet.status = Status::Running;
            tracker.jump();
        } else if distance > LONGEST_SWEEP * magnet.radius {
            tracker.has_jumped = true;
        }
    }
}

/// A magnet's way through this step.
struct Sweep<'a> {
    entity: Entity,
    magnet: &'a ChunkMagnet,
    from: Vec3,
    to: Vec3,
}

impl Sweep<'_> {
    /// How near the magnet has come to a chunk at `position`, if that is near enough to catch it.
    fn catches(&self, chunk: &Chunk, position: Vec3, clock: f64) -> Option<f32> {
        let ChunkMagnet { radius, kind, grace, .. } = *self.magnet;
        let is_due =
            kind.is_none_or(|kind| kind == chunk.kind) && clock - chunk.launched >= grace.into();
        let way = self.to - self.from;
        let offset = position - self.from;
        let share = (offset.dot(way) / way.length_squared().max(f32::MIN_POSITIVE)).clamp(0., 1.);
        Some(offset.distance(way * share)).filter(|&distance| is_due && distance <= radius)
    }
}

#[derive(QueryData)]
pub(super) struct Loose {
    entity: Entity,
    chunk: &'static Chunk,
    transform: &'static Transform,
    child_of: Option<&'static ChildOf>,
    motion: AnyOf<(&'static Flight, &'static Resting)>,
}

pub(super) fn catch(
    mut commands: Commands,
    state: Res<BlastState>,
    poses: Poses,
    magnets: Query<(Entity, &ChunkMagnet, &Tracker)>,
    chunks: Query<Loose>,
) {
    let space = state.settings.space;
    let mut sweeps = Vec::new();
    for (entity, magnet, tracker) in
        magnets.iter().filter(|(_, magnet, _)| magnet.status == Status::Running)
    {
        let [from, to] = [tracker.start(), tracker.pose()].map(|pose| space.flatten(pose.position));
        sweeps.push(Sweep { entity, magnet, from, to });
    }
    if sweeps.is_empty() {
        return;
    }
    // This order settles a tie.
    sweeps.sort_by_key(|sweep| {
        (vector_key(sweep.to), sort_key(sweep.magnet.radius), sweep.magnet.kind)
    });
    let reaches = Tree::new(sweeps.iter().map(|Sweep { magnet, from, to, .. }| {
        Aabb3d::from_min_max(from.min(*to) - magnet.radius, from.max(*to) + magnet.radius)
    }));

    let mut caught = Vec::new();
    for row in &chunks {
        let start = poses.position(row.transform, row.child_of);
        let position = space.flatten(start);
        let mut nearest = None;
        reaches.overlapping(Aabb3d { min: position.into(), max: position.into() }, |index| {
            let distance = sweeps[index].catches(row.chunk, position, state.clock);
            nearest = nearest
                .into_iter()
                .chain(distance.map(|distance| (sort_key(distance), index)))
                .min();
        });
        let Some((_, index)) = nearest else { continue };

        let (flight, resting) = row.motion;
        let lying = resting.map(|resting| Flight::leaving(start, resting, &state.settings));
        let Flight { velocity, spin, floor, .. } = flight.cloned().or(lying).unwrap_or_default();
        let velocity = space.to_world(velocity);
        let attracted = Attracted {
            magnet: sweeps[index].entity,
            since: state.clock,
            start,
            velocity,
            spin,
            floor,
            has_arrived: false,
        };
        caught.push((row.chunk.serial, row.entity, attracted));
    }
    caught.sort_unstable_by_key(|&(serial, ..)| serial);
    for (_, entity, attracted) in caught {
        commands.entity(entity).try_insert(attracted).try_remove::<(Flight, Resting)>();
    }
}

/// Arriving runs the game's observers, so it needs the whole world.
pub(super) fn pull_if_needed(
    mut commands: Commands,
    chunks: Query<(Entity, &Chunk), With<Attracted>>,
) {
    let mut chunks: Vec<_> = chunks.iter().map(|(entity, chunk)| (chunk.serial, entity)).collect();
    if chunks.is_empty() {
        return;
    }
    chunks.sort_unstable();
    commands.queue(|world: &mut World| {
        let arrivals = chunks.into_iter().filter_map(|(_, entity)| pull(world, entity)).collect();
        collect(world, arrivals);
    });
}

/// Tells the game of each arrival, and despawns those that are still chunks. `None` if a load has
/// come between.
fn collect(world: &mut World, arrivals: Vec<ChunkCollected>) -> Option<()> {
    let mut going = Vec::new();
    for event in arrivals {
        let is_wanted = drawing_magnet(world, event.magnet, event.kind).is_some();
        let Some(mut attracted) = world.get_mut::<Attracted>(event.entity) else { continue };
        if attracted.has_arrived {
            going.push(event.entity);
        } else if is_wanted {
            attracted.has_arrived = true;
            going.push(event.entity);
            world.trigger(event);
            flush_step(world)?;
        } else {
            // An observer of an earlier arrival has taken the magnet away.
            let_go(world, event.entity);
        }
    }
    // An observer keeps what it has collected by removing `Chunk`.
    let kept: Vec<_> =
        going.extract_if(.., |entity| world.get::<Chunk>(*entity).is_none()).collect();
    for entity in kept {
        if let Ok(mut entity) = world.get_entity_mut(entity) {
            entity.remove::<Attracted>();
        }
    }
    despawn_all::<Chunk>(world, &going);
    Some(())
}

/// The settings and the track of `magnet`, if it still draws in chunks of this `kind`.
fn drawing_magnet(world: &World, magnet: Entity, kind: u32) -> Option<(&ChunkMagnet, &Tracker)> {
    let entity = world.get_entity(magnet).ok().filter(|&entity| !is_disabled(world, entity))?;
    let settings = entity.get::<ChunkMagnet>()?;
    let draws = settings.status != Status::Refused && settings.kind.is_none_or(|own| own == kind);
    draws.then_some((settings, entity.get()?))
}

/// Lets a chunk fall. One that has been pulled into a wall is put back where it went in, since the
/// nearest way out may lead out of the level.
fn let_go(world: &mut World, entity: Entity) -> Option<()> {
    let &Attracted { start, spin, floor, .. } = world.get(entity)?;
    let radius = world.get::<Chunk>(entity)?.radius;
    let settings = world.resource::<BlastState>().settings.clone();
    let mut position = pose_in(world, entity)?.translation();
    let line = [start, position].map(|point| settings.space.flatten(point));
    with_level(world, |_, level| {
        let level = level.frozen_at(1.);
        if level.push_out(line[1], radius, None).is_some()
            && let Some(hit) = level.sweep(line, radius, false)
        {
            position = start.lerp(position, hit.fraction);
        }
    });

    let flight = Flight { spin, ..Flight::starting_at(position, radius, Some(floor), &settings) };
    let mut chunk = world.entity_mut(entity);
    if let Some(mut path) = chunk.get_mut::<TerrainPath>() {
        *path = default();
    }
    chunk.remove::<Attracted>().insert(flight);
    Some(())
}

/// Moves a chunk towards its magnet, or lets it go if that has gone. Returns the event, if it has
/// arrived.
fn pull(world: &mut World, entity: Entity) -> Option<ChunkCollected> {
    let &Attracted { magnet, since, start, velocity, has_arrived, .. } = world.get(entity)?;
    let kind = world.get::<Chunk>(entity)?.kind;
    if has_arrived {
        return Some(ChunkCollected { entity, magnet, kind });
    }
    let Some((running, tracker)) = drawing_magnet(world, magnet, kind) else {
        let_go(world, entity);
        return None;
    };

    let BlastState { settings, clock, .. } = world.resource();
    let frame = Frame::of(world, entity);
    let share = ((clock - since) as f32 / running.pull_time).min(1.);
    let free = start + velocity * (running.pull_time * share * (1. - share / 2.));
    let position = free + settings.space.flatten(tracker.pose().position - free) * share * share;
    world.get_mut::<Transform>(entity)?.translation = frame.point_to_local(position);
    (share == 1.).then_some(ChunkCollected { entity, magnet, kind })
}

pub(super) fn shift(shift: On<ShiftOrigin>, mut world: DeferredWorld) {
    if shift.validate().is_ok() {
        edit_all(&mut world, |attracted: &mut Attracted| {
            attracted.start += shift.offset;
            attracted.floor += shift.offset.y;
        });
    }
}
