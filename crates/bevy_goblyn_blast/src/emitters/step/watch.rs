//! Finds what each emitter has done in a step: chunks, rocks and other entities.

use bevy::prelude::*;
use bevy_rubble_core::{
    RubbleRng,
    internal::{
        Shared,
        checks::{Warnings, check_vector},
        determinism::{scramble, seed_or_next, vector_key},
        geometry::{Poses, pose_in},
    },
};

use super::{
    arcs::{Air, Flyer},
    runs::{Follower, Run, Settings},
};
use crate::{
    emitters::model::{
        progress::{Moment, Progress},
        settings::{ChunkEmitter, EmitWhen},
        state::{EmitterList, Emitting},
    },
    model::{BlastState, Chunk, ChunkTraits, Flight, VictimFloor},
    rocks::{BlastableRocks, breakable_rock, breakable_rocks},
    terrain::{TerrainPath, Trial, with_terrain},
};

/// The pieces of arcs that one step shares among its emitting chunks.
pub(super) const MAX_PIECES: u32 = 1 << 21;

/// Marks an emitter whose bad settings have been logged.
#[derive(Component)]
struct Refused;

/// Emitters, as they were at the start of this step. A chunk may be gone by its end. It is empty between steps.
#[derive(Resource, Default, Deref)]
pub(crate) struct Starts(Vec<Start>);

pub(crate) struct Start {
    entity: Entity,
    settings: Settings,
    progress: Progress,
    /// Whether that is its `ChunkEmitter`'s, and not its `Emitting`'s.
    is_own: bool,
    pose: GlobalTransform,
    floor: Option<f32>,
    /// When it expires.
    deadline: f64,
    trial: Option<Box<Trial>>,
}

impl Start {
    fn new(entity: Entity, settings: Settings, progress: Progress, pose: GlobalTransform) -> Self {
        Self {
            entity,
            settings,
            progress,
            is_own: false,
            pose,
            floor: None,
            deadline: f64::MAX,
            trial: None,
        }
    }
}

pub(crate) fn note_starts(
    mut starts: ResMut<Starts>,
    poses: Poses,
    chunks: Query<
        (
            Entity,
            &Chunk,
            Option<&ChunkTraits>,
            Option<&Flight>,
            Option<&TerrainPath>,
            Option<&Emitting>,
            Option<&ChunkEmitter>,
        ),
        Or<(With<Emitting>, With<ChunkEmitter>)>,
    >,
) {
    starts.0.clear();
    for (entity, chunk, traits, flight, path, emitting, own) in &chunks {
        let Some(pose) = poses.get(entity) else { continue };
        let inherited = emitting.map(|it| (it.emitters.clone(), it.progress.clone(), false));
        let own = own
            .filter(|it| it.enabled)
            .map(|it| (Shared::new(EmitterList(vec![it.clone()])), it.progress.clone(), true));
        for (list, progress, is_own) in inherited.into_iter().chain(own) {
            let trial = flight.map(|flight| {
                Trial::new(chunk.clone(), traits.cloned(), flight.clone(), path).into()
            });
            let (floor, deadline) = (flight.map(|it| it.floor), chunk.deadline);
            starts.0.push(Start {
                is_own,
                floor,
                deadline,
                trial,
                ..Start::new(entity, Settings::List(list), progress, pose)
            });
        }
    }
}

/// Checks the emitters that may have changed, and adds those that are not on chunks. Returns the fields that have one.
fn add_entities(
    mut commands: Commands,
    (mut starts, state, warnings): (ResMut<Starts>, Res<BlastState>, Res<Warnings>),
    poses: Poses,
    mut emitters: Query<(
        Entity,
        &mut ChunkEmitter,
        Option<&VictimFloor>,
        Has<Refused>,
        Has<Chunk>,
        Has<BlastableRocks>,
    )>,
) -> Vec<Entity> {
    let mut fields = Vec::new();
    for (entity, mut emitter, floor, was_refused, is_chunk, is_field) in &mut emitters {
        let has_run =
            emitter.progress.last.is_some_and(|last| last.0.wrapping_add(1) == state.steps);
        if emitter.is_changed() || !has_run {
            if let Err(error) = emitter.validate() {
                if !was_refused {
                    error!("ChunkEmitter {entity} throws nothing: {error}");
                    commands.entity(entity).try_insert(Refused);
                }
                starts.0.retain(|it| !(is_chunk && it.is_own && it.entity == entity));
                continue;
            }
            if was_refused {
                commands.entity(entity).try_remove::<Refused>();
            }
            let is_idle = !is_chunk && matches!(emitter.when, EmitWhen::Lands | EmitWhen::Expires);
            warnings.once_if(is_idle, "A ChunkEmitter throws nothing, since only a chunk `Lands` or `Expires`. Put it in a Blastable's `emits`.");
        }
        let (is_enabled, progress) =
            (emitter.enabled, &mut emitter.bypass_change_detection().progress);
        if !is_enabled {
            progress.age = 0.;
            progress.throws.iter_mut().for_each(|throws| *throws = throws.floor());
        } else if !is_chunk && let Some(pose) = poses.get(entity) {
            fields.extend(is_field.then_some(entity));
            let settings = Settings::Of(entity);
            starts.0.push(Start {
                is_own: true,
                floor: floor.map(|it| it.0),
                ..Start::new(entity, settings, core::mem::take(progress), pose)
            });
        }
    }
    fields
}

/// Gives new emitters their seeds, in an order that does not depend on how they were spawned.
fn seed(world: &mut World, starts: &mut [Start]) {
    let mut new: Vec<_> = starts.iter_mut().filter(|it| it.progress.seed.is_none()).collect();
    new.sort_by_cached_key(|it| {
        (
            vector_key(it.pose.translation()),
            it.pose.affine().matrix3.to_cols_array().map(f32::to_bits),
        )
    });
    for stack in new.chunk_by_mut(|a, b| a.pose == b.pose) {
        stack.sort_by_cached_key(|it| format!("{:?}", it.settings.get(world)));
        for start in stack {
            let own = start.settings.get(world).first().and_then(|it| it.blast.as_ref()?.seed);
            start.progress.seed = Some(seed_or_next(own, &mut world.resource_mut::<RubbleRng>()));
        }
    }
}

/// Adds the rocks of `fields`, and leaves the fields themselves nothing to throw.
fn add_rocks(world: &mut World, fields: &[Entity], starts: &mut Vec<Start>) {
    let mut seeds = Vec::new();
    for field in starts.iter_mut().filter(|it| fields.contains(&it.entity)) {
        seeds.push((field.entity, field.progress.seed.unwrap_or(0)));
        field.settings = Settings::List(default());
    }
    for (entity, position) in if fields.is_empty() { Vec::new() } else { breakable_rocks(world) } {
        let rock = world.entity(entity);
        if let Some((body, Some(_))) = breakable_rock(world, rock)
            .filter(|it| it.0.presence > 0. && !rock.contains::<ChunkEmitter>())
            && let Some(&(field, seed)) = seeds.iter().find(|it| it.0 == body.field)
        {
            let new =
                || Progress { seed: Some(seed ^ scramble(vector_key(position).0)), ..default() };
            let progress = rock.get::<Emitting>().map_or_else(new, |it| it.progress.clone());
            starts.push(Start::new(
                entity,
                Settings::Of(field),
                progress,
                pose_in(world, entity).unwrap_or_default(),
            ));
        }
    }
}

/// Every throw of this step, which took `dt` seconds.
pub(super) fn watch(world: &mut World, dt: f64) -> Vec<Run> {
    let fields = world.run_system_cached(add_entities).unwrap_or_default();
    let mut starts = core::mem::take(&mut world.resource_mut::<Starts>().0);
    seed(world, &mut starts);
    add_rocks(world, &fields, &mut starts);
    let (mut runs, flying) =
        (Vec::new(), starts.iter().filter(|it| it.trial.is_some()).count() as u32);
    with_terrain(world, flying > 0, |world, terrain| {
        let state = world.resource::<BlastState>();
        let air = Air {
            terrain,
            settings: &state.settings,
            clock: state.clock,
            most_pieces: (MAX_PIECES / flying.max(1)).max(1),
        };
        starts.iter_mut().for_each(|start| follow(start, world, air, (state.steps, dt), &mut runs));
    });
    for Start { entity, progress, is_own, .. } in starts {
        let Ok(mut entity) = world.get_entity_mut(entity) else { continue };
        if is_own {
            entity
                .get_mut::<ChunkEmitter>()
                .into_iter()
                .zip([progress])
                .for_each(|(mut it, new)| it.bypass_change_detection().progress = new);
        } else {
            entity.entry::<Emitting>().or_default().get_mut().progress = progress;
        }
    }
    runs
}

fn follow(start: &mut Start, world: &World, air: Air, (step, dt): (u32, f64), runs: &mut Vec<Run>) {
    let (position, began) = (start.pose.translation(), air.clock - dt);
    if check_vector("position", position).is_err() {
        return world
            .resource::<Warnings>()
            .once("A ChunkEmitter throws nothing while its position is NaN or beyond ±1e12.");
    }
    let now =
        Moment { time: air.clock, position, axes: start.pose.affine().matrix3.into(), ..default() };
    // One that was not there in the last step has not come from anywhere.
    let last = start
        .progress
        .last
        .replace((step, now))
        .filter(|last| last.0.wrapping_add(1) == step)
        .map_or(now, |last| last.1);
    let (settings, progress) = (&start.settings, &mut start.progress);
    let follower = &mut Follower {
        settings,
        emitters: settings.get(world),
        progress,
        floor: start.floor,
        world: (air.settings, air.clock),
        runs,
    };
    if let Some(trial) = start.trial.take() {
        return Flyer { trial: *trial, pose: start.pose.compute_transform() }.fly(
            air,
            began,
            Some(follower),
            &mut Vec::new(),
        );
    }
    let (from, to) = (
        Moment {
            time: began,
            position: air.settings.space.flatten(last.position - position) + position,
            ..last
        },
        now,
    );
    let velocity = Some(air.settings.space.to_ground(to.position - from.position) / dt as f32)
        .filter(|it| it.is_finite())
        .unwrap_or_default();
    let (from, to) = (Moment { velocity, height: 0., ..from }, Moment { velocity, ..to });
    let end = if start.deadline < air.clock {
        from.towards(&to, ((start.deadline - began) / dt).max(0.))
    } else {
        to
    };
    follower.go(&from, &end);
    if start.deadline <= air.clock {
        follower.happen(&end, None);
    }
}
