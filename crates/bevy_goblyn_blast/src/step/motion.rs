//! Flies every chunk, and writes its `Transform`.
//!
//! Those are two passes, since a game's terrain and a chunk's emitters read `Transform`s as they
//! were at the start of the step. In a bare level, *plain* chunks need only a short form of the
//! second, which takes a frame of 100,000 from 7 ms to 4.2.

use bevy::{
    ecs::{query::QueryData, system::SystemParam},
    prelude::*,
};
use bevy_rubble_core::internal::{
    DirectMotion, Frame, Frames, Movable, MovableItem, Poses, step_rows, write_global_transforms,
};

use super::{mover::Flyer, outcomes::apply_traces};
use crate::{
    model::{
        BlastSettings, BlastState, Chunk, ChunkEmitter, ChunkTraits, Emitting, Flight, Trace,
        Traces,
    },
    terrain::{
        law::{Ending, Level, Solids, Terrain, TerrainChange},
        model::TerrainPath,
        step::{changes::Disturbed, level::level_of},
    },
};

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct Flying {
    entity: Entity,
    chunk: &'static Chunk,
    traits: Option<&'static ChunkTraits>,
    flight: &'static mut Flight,
    path: Option<&'static mut TerrainPath>,
    inherits_emitters: Has<Emitting>,
    has_emitter: Has<ChunkEmitter>,
}

/// One step through a level.
struct Step<'a> {
    settings: &'a BlastSettings,
    level: Level<'a>,
    began: f64,
    seconds: f32,
}

impl<'a> Step<'a> {
    fn new(state: &'a BlastState, level: Level<'a>, time: &Time) -> Self {
        let settings = &state.settings;
        let began = state.clock - settings.delta_secs(time);
        Self { settings, level, began, seconds: settings.delta_secs_f32(time) }
    }

    /// Flies a chunk, and notes its trace if anything is to come of that.
    fn fly(&self, row: &mut FlyingItem, traces: &mut Vec<(Entity, Trace)>) {
        let flyer = Flyer { chunk: row.chunk, traits: row.traits, settings: self.settings };
        let path = row.path.as_deref_mut();
        let trace = flyer.advance(&mut row.flight, path, &self.level, self.began, self.seconds);
        if trace.is_eventful() || row.inherits_emitters || row.has_emitter {
            traces.push((row.entity, trace));
        }
    }
}

type Plain = (Without<Emitting>, Without<ChunkEmitter>, Without<ChildOf>, Without<Children>);
type NotPlain = Or<(With<Emitting>, With<ChunkEmitter>, With<ChildOf>, With<Children>)>;
type Selections<'w, 's> =
    (Disturbed<'w, 's>, Query<'w, 's, Flying>, Query<'w, 's, Flying, NotPlain>);

/// Every chunk, to be moved through some terrain.
#[derive(SystemParam)]
pub(crate) struct Flights<'w, 's> {
    commands: Commands<'w, 's>,
    time: Res<'w, Time>,
    state: Res<'w, BlastState>,
    solids: Res<'w, Solids>,
    traces: ResMut<'w, Traces>,
    chunks: ParamSet<'w, 's, Selections<'static, 'static>>,
}

impl Flights<'_, '_> {
    /// Steps them among the solids and `terrains`. `change` is one that the solids' list of edits
    /// lacks.
    pub fn fly(&mut self, terrains: [Option<&dyn Terrain>; 2], change: TerrainChange) {
        let level = level_of(&self.state, &self.solids, terrains);
        let step = Step::new(&self.state, level, &self.time);
        self.traces.0 = Some(if level.is_bare {
            step_rows(self.chunks.p2(), |mut row, traces, ()| step.fly(&mut row, traces))
        } else {
            self.chunks.p0().follow_changes(&level, change, step.settings, &mut self.commands);
            step_rows(self.chunks.p1(), |mut row, traces, ()| step.fly(&mut row, traces))
        });
    }
}

type Placed<'w, 's, F = ()> = Query<'w, 's, (Flying, Movable), F>;
type Coasting<'a> = (Entity, &'a Chunk, Option<&'a ChunkTraits>, &'a mut Flight, &'a mut Transform);
type Placings<'w, 's> = (
    Poses<'w, 's>,
    Placed<'w, 's>,
    Placed<'w, 's, NotPlain>,
    Query<'w, 's, Coasting<'static>, Plain>,
);

/// Flies the chunks that are left, and places all. `frames` is scratch space.
pub(super) fn place(
    mut commands: Commands,
    time: Res<Time>,
    state: Res<BlastState>,
    solids: Res<Solids>,
    direct: Option<Res<DirectMotion>>,
    mut traces: ResMut<Traces>,
    children: Query<&ChildOf, With<Flight>>,
    mut chunks: ParamSet<Placings>,
    mut frames: Local<Frames>,
) {
    let Some(mut traces) = traces.0.take() else { return };
    frames.update(children, &chunks.p0());
    let step = Step::new(&state, level_of(&state, &solids, [None; 2]), &time);
    let is_direct = direct.is_some();
    let show = |(row, mut movable): (FlyingItem, MovableItem), seconds| {
        if row.flight.body().is_usable() {
            let frame = frames.get(movable.child_of);
            let flyer = Flyer { chunk: row.chunk, traits: row.traits, settings: step.settings };
            flyer.show(&row.flight, movable.edit(is_direct), frame, seconds);
        }
    };

    if step.level.is_bare {
        step_rows(chunks.p2(), |row, _: &mut Vec<()>, ()| show(row, step.seconds));
        let landing = coast(chunks.p3(), &step, is_direct);
        let mut chunks = chunks.p1();
        let mut landing = chunks.iter_many_mut(landing);
        while let Some(mut row) = landing.fetch_next() {
            step.fly(&mut row.0, &mut traces);
            show(row, step.seconds);
        }
    } else {
        step_rows(chunks.p1(), |row, _: &mut Vec<()>, ()| show(row, step.seconds));
    }
    // A chunk that has come to rest did not turn for the rest of the step.
    for (entity, trace) in traces.iter().filter(|(_, trace)| trace.ending == Ending::Resting) {
        if let Ok(row) = chunks.p1().get_mut(*entity) {
            show(row, -trace.seconds_at_rest());
        }
    }

    if is_direct {
        // First, while the chunks that have come to rest still have their `Flight`.
        commands.queue(write_global_transforms::<Flight>);
    }
    if !traces.is_empty() {
        commands.queue(|world: &mut World| apply_traces(world, traces));
    }
}

/// Flies and places the chunks that meet nothing, and returns the others.
fn coast(chunks: Query<Coasting, Plain>, step: &Step, is_direct: bool) -> Vec<Entity> {
    step_rows(
        chunks,
        #[inline(always)]
        |(entity, chunk, traits, mut flight, mut pose), others, ()| {
            let flyer = Flyer { chunk, traits, settings: step.settings };
            if flyer.coast(&mut flight, step.began, step.seconds) {
                let pose = if is_direct { pose.bypass_change_detection() } else { &mut pose };
                flyer.show(&flight, pose, &Frame::WORLD, step.seconds);
            } else {
                others.push(entity);
            }
        },
    )
}
