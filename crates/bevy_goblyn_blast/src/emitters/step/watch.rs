//! Finds what emitters have done in a step: on flying chunks, on tracked entities, and on chunks
//! that expire.

use bevy::{ecs::query::QueryData, prelude::*};
use bevy_rubble_core::internal::{Poses, Warnings, spun};

use super::{
    arcs::Flown,
    crowd::{Trails, turns},
    runs::{Follower, Moment, Run, Runs, Thrower, clearance, follow_emitters},
};
use crate::{
    law::{BlastSpace, NEVER, Pose},
    model::{
        BlastState, Chunk, ChunkArt, ChunkEmitter, ChunkTraits, Emitting, Expiring, Flight, Traces,
        Tracker, VictimFloor,
    },
    rocks::model::BlastableRocks,
    step::mover::Flyer,
    terrain::law::Ending,
};

/// An entity's emitters.
#[derive(QueryData)]
#[query_data(mutable)]
pub(crate) struct Emitters {
    entity: Entity,
    art: Option<&'static ChunkArt>,
    inherited: Option<&'static mut Emitting>,
    own: Option<&'static mut ChunkEmitter>,
    chunk: Option<&'static Chunk>,
    traits: Option<&'static ChunkTraits>,
    flight: Option<&'static Flight>,
    floor: Option<&'static VictimFloor>,
}

type Emits = Or<(With<Emitting>, With<ChunkEmitter>)>;

impl EmittersItem<'_, '_> {
    /// Has `follow` follow them from the time at which it `began`.
    fn follow(
        &mut self,
        began: f64,
        state: &BlastState,
        runs: &mut Vec<Run>,
        follow: impl FnMut(&mut Follower),
    ) {
        let thrower = Thrower {
            entity: Some(self.entity),
            appearance: self.art.map(|art| art.victim.clone()).unwrap_or_default(),
            floor: self.flight.map(|flight| flight.floor).or(self.floor.map(|floor| floor.0)),
            clearance: self
                .chunk
                .zip(self.flight)
                .map_or(0., |(chunk, flight)| clearance(chunk, flight, state)),
        };
        // Those of a rock, or of a chunk that the game has kept, are not followed here.
        let inherited = self.inherited.as_deref_mut().zip(self.chunk).map(|(inherited, chunk)| {
            // While it lies still, a chunk's emitters may not be followed at all.
            inherited.progress.age = began - chunk.launched;
            inherited
        });
        let own = self.own.as_mut().map(|own| own.bypass_change_detection());
        follow_emitters(inherited, own, &thrower, state, runs, follow);
    }
}

pub(crate) fn follow_flights(
    state: Res<BlastState>,
    traces: Res<Traces>,
    mut runs: ResMut<Runs>,
    poses: Poses,
    mut queries: ParamSet<(Trails, Query<Emitters, Emits>)>,
) {
    let turns = turns(&queries.p0(), &state.settings);
    let mut emitters = queries.p1();
    for (entity, trace) in
        traces.0.iter().flatten().filter(|(_, trace)| trace.ending != Ending::Bad)
    {
        if let Ok(mut row) = emitters.get_mut(*entity)
            && let (Some(chunk), Some(flight)) = (row.chunk, row.flight)
            && let has_turn = chunk.serial.wrapping_add(state.steps).is_multiple_of(turns)
            && (has_turn || !trace.impacts.is_empty() || row.own.is_some())
            && let Some(pose) = poses.transform(*entity)
        {
            let flyer = Flyer { chunk, traits: row.traits, settings: &state.settings };
            let flown = Flown { flyer, pose, flight, trace };
            row.follow(trace.began, &state, &mut runs.0, |follower| _ = flown.lead(follower));
        }
    }
}

/// Those that no flight moves.
type Unflown = (Or<(Without<Flight>, Without<Chunk>)>, Without<BlastableRocks>);

pub(crate) fn follow_trackers(
    time: Res<Time>,
    state: Res<BlastState>,
    warnings: Res<Warnings>,
    mut runs: ResMut<Runs>,
    mut emitters: Query<(Emitters, &Tracker), (Emits, Unflown)>,
) {
    let began = state.clock - state.settings.delta_secs(&time);
    for (mut row, tracker) in &mut emitters {
        let deadline = row.chunk.map_or(NEVER, |chunk| chunk.deadline);
        row.follow(began, &state, &mut runs.0, |follower| {
            lead_along_track(follower, tracker, began, deadline, &warnings);
        });
    }
}

/// Takes `follower` along its entity's way from when the step `began`, until the step ends or the
/// `deadline` comes.
pub(super) fn lead_along_track(
    follower: &mut Follower,
    tracker: &Tracker,
    began: f64,
    deadline: f64,
    warnings: &Warnings,
) {
    let pose = tracker.pose();
    if !pose.is_usable() {
        return warnings
            .once("A ChunkEmitter throws nothing while its position is NaN or beyond ±1e12.");
    }
    let clock = follower.state.clock;
    let space = follower.state.settings.space;
    let was_flown = core::mem::take(&mut follower.progress.was_flown);
    let start = if was_flown { pose } else { tracker.start() };
    let velocity = if was_flown { Vec3::ZERO } else { space.to_ground(tracker.velocity()) };
    let position = pose.position + space.flatten(start.position - pose.position);

    let to = Moment { time: clock, pose, height: 0., velocity };
    let from = Moment { time: began, pose: Pose { position, ..start }, ..to };
    let end = if deadline < clock {
        from.towards(&to, ((deadline - began) / (clock - began)).max(0.))
    } else {
        to
    };
    follower.go(&from, &end);
}

/// The mover has stopped each flying chunk where its life ended.
pub(crate) fn follow_expiry(
    expiring: On<Expiring>,
    state: Res<BlastState>,
    mut runs: ResMut<Runs>,
    poses: Poses,
    mut emitters: Query<Emitters, Emits>,
) {
    for &entity in &expiring.0 {
        let Ok(mut row) = emitters.get_mut(entity) else { continue };
        let Some(chunk) = row.chunk else { continue };
        let Some(pose) = poses.get(entity) else { continue };
        let Flight { position, velocity, spin, .. } = row.flight.cloned().unwrap_or_default();
        let height = if state.settings.space == BlastSpace::TopDown { position.z } else { 0. };

        // The chunk was turned for the whole step, though.
        let mut pose = Pose::from(pose);
        pose.axes =
            Mat3::from_quat(spun(Quat::IDENTITY, spin, (chunk.deadline - state.clock) as f32))
                * pose.axes;
        let end = Moment { time: chunk.deadline, pose, height, velocity };
        if pose.is_usable() {
            row.follow(chunk.deadline, &state, &mut runs.0, |follower| follower.happen(&end, None));
        }
    }
}
