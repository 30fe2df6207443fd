//! Wakes, frees, carries and pushes the chunks whose terrain has changed or moved.

use bevy::{
    ecs::{
        change_detection::Tick,
        entity_disabling::Disabled,
        system::{
            ReadOnlySystemParam, StaticSystemParam, SystemChangeTick, SystemParam, SystemParamItem,
        },
    },
    prelude::*,
};
use bevy_rubble_core::internal::geometry::{Frame, Poses, compose, normalized, roots_within};

use crate::{
    law::BlastSpace,
    model::{BlastSettings, BlastState, Chunk, ChunkShape, ChunkTraits, Flight, Resting},
    step::take_off,
    terrain::{
        law::{Course, Level, Solids, Terrain, TerrainChange},
        model::TerrainPath,
    },
};

pub(super) type Described = (&'static Chunk, Option<&'static ChunkTraits>);

#[inline]
pub(super) fn course<'a, T: ?Sized>(
    level: Level<'a, T>,
    settings: &BlastSettings,
    (chunk, traits): (&Chunk, Option<&ChunkTraits>),
    flight: &Flight,
) -> Course<'a, T> {
    Course {
        terrain: if level.keeps_floor { Level { floor: flight.floor, ..level } } else { level },
        space: settings.space,
        floor: flight.floor,
        has_ground: level.keeps_floor || settings.space == BlastSpace::TopDown,
        radius: if chunk.radius.is_finite() { chunk.radius.max(0.) } else { 0. },
        forces: ChunkTraits::forces(traits, settings),
        bounce: chunk.bounce,
    }
}

/// Bevy gives no slices for `Allow`.
type EvenDisabled = Or<(With<Disabled>, Without<Disabled>)>;
type Lying = (Entity, Described, &'static Resting, &'static Transform, Has<ChildOf>);

/// Finds a radius that no chunk's is over, from change ticks, which take less memory than chunks do.
#[derive(SystemParam)]
pub(super) struct Widest<'w, 's> {
    chunks: Query<'w, 's, Ref<'static, Chunk>, EvenDisabled>,
    ticks: SystemChangeTick,
    /// The last answer, and when it was given.
    known: Local<'s, (f32, Option<Tick>)>,
}

impl Widest<'_, '_> {
    fn radius(&mut self) -> f32 {
        let (now, (widest, since)) = (self.ticks.this_run(), &mut *self.known);
        // Anew from time to time, so that one huge chunk does not slow every later step.
        let since = since.replace(now).filter(|since| since.get() >> 16 == now.get() >> 16);
        let mut take = |chunk: &Chunk| *widest = widest.max(chunk.radius);
        match (since, self.chunks.contiguous_iter()) {
            (Some(since), Ok(tables)) => tables.for_each(|chunks| {
                let is_new = |tick: &Tick| tick.get().wrapping_sub(since.get()).cast_signed() >= 0;
                let ticks = chunks.changed_ticks_slice();
                if ticks.iter().fold(false, |any, tick| any | is_new(tick)) {
                    chunks
                        .iter()
                        .zip(ticks)
                        .filter(|(_, tick)| is_new(tick))
                        .for_each(|(chunk, _)| take(chunk));
                }
            }),
            _ => *widest = self.chunks.iter().fold(0., |widest, chunk| chunk.radius.max(widest)),
        }
        *widest
    }
}

/// Where a solid has taken a resting chunk.
pub(super) struct Moved {
    entity: Entity,
    flight: Flight,
    /// How it has turned, and its place on its carrier.
    carried: Option<(Quat, Vec3)>,
    falls: bool,
}

/// How far from a resting chunk a change can matter. Most of the extra is for the room that is left under it.
#[inline(always)]
fn reach(position: Vec3, radius: f32) -> f32 {
    1.1 * radius + 1e-4 * position.abs().max_element() + 1e-3
}

/// `is_new` is whether anything may have changed. Returns the chunks that solids move, which
/// [`apply_rides`] puts in place once nothing reads `Transform`s.
pub(super) fn follow_changes<T: ReadOnlySystemParam>(
    In(is_new): In<bool>,
    mut commands: Commands,
    terrain: StaticSystemParam<T>,
    (solids, state): (Res<Solids>, Res<BlastState>),
    poses: Poses,
    mut flying: Query<(Described, &Flight, &mut TerrainPath), Allow<Disabled>>,
    resting: Query<Lying, Allow<Disabled>>,
    roots: Query<(Entity, &Transform), (With<Resting>, Without<ChildOf>, EvenDisabled)>,
    children: Query<Entity, (With<Resting>, With<ChildOf>, Allow<Disabled>)>,
    mut widest: Widest,
) -> Vec<Moved>
where
    for<'w, 's> SystemParamItem<'w, 's, T>: Terrain,
{
    let (own, solids, settings, space) =
        (&*terrain, &*solids, &state.settings, state.settings.space);
    let terrain = Level::new(own, solids, state.keeps_floor);
    let change = if is_new { TerrainChange::Everywhere } else { own.change() };
    let has_changed_near = |at: Vec3, reach: f32| {
        change.is_near(at, reach, space)
            && (change == TerrainChange::Everywhere
                || own.may_have_changed_within(at - reach, at + reach))
            || solids.has_edit_near(space.flatten(at), reach)
    };
    if change != TerrainChange::Nowhere || solids.may_block {
        for (chunk, flight, mut path) in &mut flying {
            path.0.review(&course(terrain, settings, chunk, flight), has_changed_near);
        }
    }
    if change == TerrainChange::Nowhere && solids.busy.is_none() {
        return Vec::new();
    }

    let consider = |(entity, chunk, resting, transform, is_child)| {
        let (position, (Chunk { radius, .. }, _)): (_, (&Chunk, _)) = (
            poses
                .get(entity)
                .filter(|_| is_child)
                .map_or(Transform::clone(transform).translation, |pose| pose.translation()),
            chunk,
        );
        let (at, reach) = (space.flatten(position), reach(position, *radius));
        let is_near = solids.is_busy_near(at, reach) || change.is_near(position, reach, space);
        let has_changed = is_near && has_changed_near(position, reach);
        (has_changed || is_near && solids.has_mover_near(at, reach)).then_some((
            (entity, chunk, resting),
            position,
            has_changed,
        ))
    };
    let near: Vec<_> = match solids.busy.filter(|_| change == TerrainChange::Nowhere) {
        // In most steps only something small moves.
        Some(busy) => {
            let mut found: Vec<_> = children.iter().collect();
            let reach = 1.01 * reach(busy.min.abs().max(busy.max.abs()).into(), widest.radius());
            let reach =
                Vec3A::splat(reach).with_z(if space.is_flat() { f32::INFINITY } else { reach });
            roots_within(&roots, (busy.min - reach, busy.max + reach), &mut found);
            resting.iter_many(found).filter_map(consider).collect()
        }
        None => resting.iter().filter_map(consider).collect(),
    };
    let (mut woken, mut moved) = (Vec::new(), Vec::new());
    for ((entity, chunk, resting), position, has_changed) in near {
        let mut flight = Flight::leaving(position, Some(resting), settings);
        let course = course(terrain, settings, chunk, &flight);
        let (ride, at_end) = (course.ride(flight.position, resting.seat), course.frozen_at(1.));
        if let Some(ride) = &ride {
            (flight.position, flight.velocity) = (ride.position, ride.velocity);
        }
        // What a press has come down on stays where it is.
        let falls = !if has_changed {
            at_end.lets_rest(flight.position)
        } else {
            at_end.holds_up(flight.position)
        };
        if falls && has_changed {
            flight.position = at_end.unburied(flight.position);
        }
        match ride {
            Some(ride) => {
                moved.push((chunk.0.serial, Moved { entity, flight, carried: ride.carried, falls }))
            }
            None if falls => woken.push((chunk.0.serial, entity, flight)),
            None => {}
        }
    }
    woken.sort_unstable_by_key(|&(serial, ..)| serial);
    for (_, entity, flight) in woken {
        commands.entity(entity).queue_silenced(|chunk: EntityWorldMut| wake(chunk, flight));
    }
    moved.sort_unstable_by_key(|&(serial, _)| serial);
    moved.into_iter().map(|(_, moved)| moved).collect()
}

pub(super) fn apply_rides(world: &mut World, rides: Vec<Moved>) {
    let BlastState { settings, keeps_floor, .. } = world.resource();
    let (settings, keeps_floor) = (settings.clone(), *keeps_floor);
    for Moved { entity, flight, carried, falls } in rides {
        let frame = Frame::of(world, entity);
        let Ok(mut chunk) = world.get_entity_mut(entity) else { continue };
        if let Some(mut transform) = chunk.get_mut::<Transform>() {
            let z = frame.point_to_world(transform.translation).z;
            transform.translation =
                frame.point_to_local(settings.translation(flight.position, flight.floor, z));
            if let Some((turn, _)) = carried {
                let turn = Quat::from_vec4(frame.spin_to_local(turn.xyz()).extend(turn.w));
                transform.rotation =
                    normalized(compose(turn, transform.rotation), transform.rotation);
            }
        }
        if falls {
            wake(chunk, flight);
        } else if let Some(mut resting) = chunk.get_mut::<Resting>() {
            resting.height = if keeps_floor { flight.position.z.max(0.) } else { 0. };
            resting.seat = carried.map(|(_, seat)| seat);
        }
    }
}

/// Its old path ended where it came to rest, which the game may have moved it from.
fn wake(mut chunk: EntityWorldMut, flight: Flight) {
    if let Some(mut path) = chunk.get_mut::<TerrainPath>() {
        path.0.put_at(flight.position);
    }
    take_off(chunk, flight);
}

/// The terrain has gone, but perhaps for boxes. Every chunk falls to the floor, or stays at its level if it is under that.
/// `had_floor` is whether only boxes have gone, so that each chunk knows its floor.
pub(super) fn return_to_floor(
    In((has_boxes, had_floor)): In<(bool, bool)>,
    mut commands: Commands,
    mut state: ResMut<BlastState>,
    poses: Poses,
    mut chunks: Query<
        (Entity, &Chunk, Option<&mut Flight>, Option<&Resting>, Has<ChunkShape>),
        (Or<(With<Flight>, With<Resting>)>, Allow<Disabled>),
    >,
) {
    if !has_boxes {
        (state.has_terrain, state.keeps_floor, state.solids_hash) = (false, false, 0);
    }
    let mut chunks: Vec<_> = chunks.iter_mut().collect();
    chunks.sort_unstable_by_key(|(_, chunk, ..)| chunk.serial);
    for (entity, chunk, flight, resting, is_ball) in chunks {
        commands.entity(entity).try_remove::<TerrainPath>();
        let stays = had_floor && resting.is_none_or(|resting| resting.height == 0.);
        let Some(pose) = poses.get(entity).filter(|_| state.settings.space.has_floor() && !stays)
        else {
            continue;
        };
        let new = if had_floor {
            Flight::leaving(pose.translation(), resting, &state.settings)
        } else {
            let mut new = Flight::starting_at(pose.translation(), None, &state.settings);
            new.raise_floor(if is_ball { chunk.radius } else { 0. }, state.settings.space);
            new
        };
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
