//! Flies every chunk, and then writes its `Transform`. Those are two passes, so that a game's terrain may read
//! `Transform`s.

use bevy::{
    ecs::{query::QueryData, system::SystemParam},
    prelude::*,
};
use bevy_rubble_core::internal::{
    DirectMotion, Frames, Movable, Poses, step_rows, write_global_transforms,
};

use super::{mover::Flyer, outcomes::apply_traces};
use crate::{
    law::Body,
    model::{BlastState, Chunk, ChunkEmitter, ChunkTraits, Emitting, Flight, Traces},
    terrain::{
        law::{Ending, Solids, Terrain, TerrainChange},
        model::TerrainPath,
        step::{changes::Disturbed, level::level_of},
    },
};

#[derive(QueryData)]
#[query_data(mutable)]
struct Flying {
    entity: Entity,
    chunk: &'static Chunk,
    traits: Option<&'static ChunkTraits>,
    flight: &'static mut Flight,
    path: Option<&'static mut TerrainPath>,
    inherits_emitters: Has<Emitting>,
    has_emitter: Has<ChunkEmitter>,
}

/// Every chunk, to be moved through some terrain.
#[derive(SystemParam)]
pub(crate) struct Flights<'w, 's> {
    commands: Commands<'w, 's>,
    time: Res<'w, Time>,
    state: Res<'w, BlastState>,
    solids: Res<'w, Solids>,
    traces: ResMut<'w, Traces>,
    chunks: ParamSet<'w, 's, (Disturbed<'static, 'static>, Query<'static, 'static, Flying>)>,
}

impl Flights<'_, '_> {
    /// Steps them among the solids and `terrains`. `change` is one that the solids' list of edits lacks.
    pub fn fly(&mut self, terrains: [Option<&dyn Terrain>; 2], change: TerrainChange) {
        let settings = &self.state.settings;
        let level = &level_of(&self.state, &self.solids, terrains);
        if !level.is_bare {
            self.chunks.p0().follow_changes(level, change, settings, &mut self.commands);
        }

        let seconds = settings.delta_secs_f32(&self.time);
        let began = self.state.clock - settings.delta_secs(&self.time);
        let mut traces = step_rows(self.chunks.p1(), || {
            move |mut row: FlyingItem, traces: &mut Vec<_>| {
                let flyer = Flyer { chunk: row.chunk, traits: row.traits, settings };
                let trace =
                    flyer.advance(&mut row.flight, row.path.as_deref_mut(), level, began, seconds);
                let is_eventful = !trace.impacts.is_empty() || trace.ending != Ending::Flying;
                if is_eventful || row.inherits_emitters || row.has_emitter {
                    traces.push((row.entity, trace));
                }
            }
        });

        for (entity, trace) in traces.extract_if(.., |(_, trace)| trace.ending == Ending::Bad) {
            let Body { position, velocity, .. } = trace.start;
            if trace.start.is_usable() {
                let traits = self.chunks.p1().get(entity).ok().and_then(|row| row.traits.cloned());
                let ChunkTraits { drag, gravity_scale, .. } = traits.unwrap_or_default();
                error!(
                    "Flight removed from {entity}: its ChunkTraits have a `drag` of {drag} and a `gravity_scale` of \
                     {gravity_scale}"
                );
            } else {
                error!(
                    "Flight removed from {entity}: `position` is {position} and `velocity` is {velocity}, but both must \
                     be within {:?} on each axis",
                    Body::MAX_MAGNITUDE
                );
            }
            self.commands.entity(entity).try_remove::<Flight>();
        }
        self.traces.0 = Some(traces);
    }
}

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct Shown {
    chunk: &'static Chunk,
    traits: Option<&'static ChunkTraits>,
    flight: &'static Flight,
    movable: Movable,
}

/// `frames` is scratch space.
pub(super) fn place(
    mut commands: Commands,
    time: Res<Time>,
    state: Res<BlastState>,
    direct: Option<Res<DirectMotion>>,
    mut traces: ResMut<Traces>,
    children: Query<&ChildOf, With<Flight>>,
    mut transforms: ParamSet<(Poses, Query<Shown>)>,
    mut frames: Local<Frames>,
) {
    let Some(traces) = traces.0.take() else { return };
    frames.update(children, &transforms.p0());
    let settings = &state.settings;
    let is_direct = direct.is_some();
    let show = |mut row: ShownItem, seconds| {
        let flyer = Flyer { chunk: row.chunk, traits: row.traits, settings };
        let frame = frames.get(row.movable.child_of);
        flyer.show(row.flight, row.movable.edit(is_direct), frame, seconds);
    };

    let seconds = settings.delta_secs_f32(&time);
    step_rows(transforms.p1(), || |row, _: &mut Vec<()>| show(row, seconds));
    // A chunk that has come to rest did not turn for the rest of the step.
    for (entity, trace) in traces.iter().filter(|(_, trace)| trace.ending == Ending::Resting) {
        if let Ok(row) = transforms.p1().get_mut(*entity) {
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
