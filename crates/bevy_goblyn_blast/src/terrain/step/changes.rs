//! Wakes, frees, carries and pushes the chunks whose level has changed or moved.

use bevy::{
    ecs::{entity_disabling::Disabled, query::QueryData, system::SystemParam},
    math::bounding::Aabb3d,
    prelude::*,
};
use bevy_rubble_core::internal::{
    Frame, Poses, Tree, compose, entities_with, is_in_range, normalized, pose_in,
};

use crate::{
    model::{BlastSettings, BlastState, Chunk, ChunkTraits, Flight, Resting},
    step::{mover::Flyer, outcomes::take_off},
    terrain::{
        law::{Level, Solids, TerrainChange},
        model::TerrainPath,
    },
};

#[derive(QueryData)]
#[query_data(mutable)]
struct OnPath {
    chunk: &'static Chunk,
    traits: Option<&'static ChunkTraits>,
    flight: &'static Flight,
    path: &'static mut TerrainPath,
}

#[derive(QueryData)]
struct Lying {
    entity: Entity,
    chunk: &'static Chunk,
    traits: Option<&'static ChunkTraits>,
    resting: &'static Resting,
    transform: &'static Transform,
    child_of: Option<&'static ChildOf>,
}

/// The chunks that a change may disturb.
#[derive(SystemParam)]
pub(crate) struct Disturbed<'w, 's> {
    poses: Poses<'w, 's>,
    flying: Query<'w, 's, OnPath, Allow<Disabled>>,
    resting: Query<'w, 's, Lying, Allow<Disabled>>,
}

/// What becomes of a resting chunk.
struct Shift {
    entity: Entity,
    /// From where it now is.
    flight: Flight,
    /// How its carrier has turned it, and its place on that.
    turn: Option<Quat>,
    seat: Option<Vec3>,
    falls: bool,
}

/// The part of the level that matters to a chunk. Most of the extra is for the room that is left
/// under it.
fn surroundings(position: Vec3, radius: f32) -> Aabb3d {
    let reach = 1.1 * radius + 1e-4 * position.abs().max_element() + 1e-3;
    Aabb3d { min: (position - reach).into(), max: (position + reach).into() }
}

impl Disturbed<'_, '_> {
    /// `change` is one that the solids' list of edits lacks.
    pub fn follow_changes(
        &mut self,
        level: &Level,
        change: TerrainChange,
        settings: &BlastSettings,
        commands: &mut Commands,
    ) {
        let space = settings.space;
        let own_edit = match change {
            TerrainChange::Nowhere => None,
            TerrainChange::Within { min, max }
                if is_in_range(space.flatten(min)) && is_in_range(space.flatten(max)) =>
            {
                Some(Aabb3d { min: space.flatten(min).into(), max: space.flatten(max).into() })
            }
            _ => Some(Solids::EVERYWHERE),
        };
        let edits = Tree::new(level.solids.edits.iter().copied().chain(own_edit));
        let has_edits = edits.bounds().is_some();

        if has_edits || level.solids.may_block {
            for mut row in &mut self.flying {
                row.path.0.look_again();
                let course = Flyer { chunk: row.chunk, traits: row.traits, settings }
                    .course(row.flight, level);
                if edits
                    .has_any_in(surroundings(course.to_level(row.flight.position), course.radius))
                {
                    row.path.0.dig_out(&course);
                }
            }
        }
        if !has_edits && !level.solids.has_movers {
            return;
        }

        let mut shifts = Vec::new();
        for row in &self.resting {
            let position = self.poses.position(row.transform, row.child_of);
            let area = surroundings(space.flatten(position), row.chunk.radius);
            let has_changed = edits.has_any_in(area);
            let is_disturbed = has_changed || level.solids.has_mover_in(area);
            if is_disturbed
                && let Some(shift) = shift_of(&row, position, has_changed, level, settings)
            {
                shifts.push((row.chunk.serial, shift));
            }
        }
        if !shifts.is_empty() {
            shifts.sort_unstable_by_key(|&(serial, _)| serial);
            let settings = settings.clone();
            commands.queue(move |world: &mut World| {
                for (_, shift) in shifts {
                    shift.apply(world, &settings);
                }
            });
        }
    }
}

/// What becomes of a chunk that lies at `position` near something that moves or `has_changed`, if
/// anything.
fn shift_of(
    row: &LyingItem,
    position: Vec3,
    has_changed: bool,
    level: &Level,
    settings: &BlastSettings,
) -> Option<Shift> {
    let mut flight = Flight::leaving(position, row.resting, settings);
    let course = Flyer { chunk: row.chunk, traits: row.traits, settings }.course(&flight, level);
    let ride = course.ride(flight.position, row.resting.seat);
    if let Some(ride) = &ride {
        flight.position = ride.position;
        flight.velocity = ride.velocity;
    }

    let course = course.frozen_at(1.);
    // A chunk squeezed between a moving solid and the ground has no way out, so only a change digs
    // a chunk out.
    let stays = if has_changed {
        course.lets_rest(flight.position)
    } else {
        course.holds_up(flight.position)
    };
    if has_changed && !stays {
        flight.position = course.unburied(flight.position);
    }
    let turn = ride.as_ref().and_then(|ride| ride.turn);
    let seat = ride.as_ref().and_then(|ride| ride.seat);
    (ride.is_some() || !stays).then_some(Shift {
        entity: row.entity,
        flight,
        turn,
        seat,
        falls: !stays,
    })
}

impl Shift {
    fn apply(self, world: &mut World, settings: &BlastSettings) {
        let Self { entity, flight, turn, seat, falls } = self;
        let frame = Frame::of(world, entity);
        let Ok(mut chunk) = world.get_entity_mut(entity) else { return };
        if let Some(mut transform) = chunk.get_mut::<Transform>() {
            transform.translation =
                flight.local_translation(settings, &frame, transform.translation);
            if let Some(turn) = turn {
                let turn = Quat::from_vec4(frame.spin_to_local(turn.xyz()).extend(turn.w));
                transform.rotation =
                    normalized(compose(turn, transform.rotation), transform.rotation);
            }
        }
        if falls {
            // Its old path ended where it came to rest, which the game may have moved it from.
            if let Some(mut path) = chunk.get_mut::<TerrainPath>() {
                path.0.put_at(flight.position);
            }
            take_off(chunk, flight);
        } else if let Some(mut resting) = chunk.get_mut::<Resting>() {
            *resting = Resting { seat, ..flight.at_rest() };
        }
    }
}

/// The terrain has gone, but perhaps for boxes. Every chunk falls to the floor, or stays at its
/// level if it is under that. `had_floor` is whether only boxes have gone, so that each chunk knows
/// its floor.
pub(super) fn return_to_floor(world: &mut World, had_floor: bool) {
    let settings = world.resource::<BlastState>().settings.clone();
    let mut chunks = entities_with::<Chunk>(world);
    chunks.sort_by_cached_key(|&entity| world.get::<Chunk>(entity).map(|chunk| chunk.serial));
    for entity in chunks {
        let Some(position) = pose_in(world, entity).map(|pose| pose.translation()) else {
            continue;
        };
        let mut chunk = world.entity_mut(entity);
        if let Some(mut path) = chunk.get_mut::<TerrainPath>() {
            *path = default();
        }
        if !settings.space.has_floor() {
            continue;
        }

        let radius = chunk.get::<Chunk>().map_or(0., |chunk| chunk.radius);
        let over_floor = Flight::starting_at(position, radius, None, &settings);
        if let Some(resting) = chunk.get::<Resting>() {
            let own = Flight::leaving(position, resting, &settings);
            if !had_floor {
                take_off(chunk, Flight { spin: own.spin, ..over_floor });
            } else if resting.height > own.ground() {
                take_off(chunk, own);
            }
        } else if let Some(mut flight) = chunk.get_mut::<Flight>().filter(|_| !had_floor) {
            *flight = Flight { velocity: flight.velocity, spin: flight.spin, ..over_floor };
        }
    }
}
