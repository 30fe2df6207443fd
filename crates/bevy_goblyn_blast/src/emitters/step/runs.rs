//! Turns an emitter's way through a step into throws. A tiny period may make billions, so they are
//! counted in runs.

use bevy::prelude::*;
use bevy_rubble_core::internal::{Shared, scramble};

use crate::{
    law::Pose,
    model::{
        BlastSettings, BlastState, Blastable, Chunk, ChunkEmitter, EmitWhen, EmitterList, Emitting,
        Flight, Progress, Status,
    },
};

/// The most runs in one wave.
const MAX_RUNS: usize = 1 << 19;

/// Where an emitter is at some time.
#[derive(Clone, Copy)]
pub(super) struct Moment {
    /// On the plugin's clock.
    pub time: f64,
    /// Its axes turn a cone. From above, `height` of its y is height.
    pub pose: Pose,
    pub height: f32,
    /// In the ground frame.
    pub velocity: Vec3,
}

impl Moment {
    /// The moment that is `share` of the way to a `later` one.
    pub fn towards(&self, later: &Self, share: f64) -> Self {
        let time = self.time + (later.time - self.time) * share;
        let share = share as f32;
        let Pose { position, axes } = self.pose;
        Self {
            time,
            pose: Pose {
                position: position + (later.pose.position - position) * share,
                axes: axes + (later.pose.axes - axes) * share,
            },
            height: self.height.lerp(later.height, share),
            velocity: self.velocity.lerp(later.velocity, share),
        }
    }
}

/// What an emitter's throws take from its entity.
#[derive(Clone, Default)]
pub(super) struct Thrower {
    /// A chunk that was born within the step has none yet, and one that has expired is gone by the
    /// throw.
    pub entity: Option<Entity>,
    /// How a chunk's victim looked.
    pub appearance: Shared,
    pub floor: Option<f32>,
    /// How far a chunk's centre is from what it lands on.
    pub clearance: f32,
}

/// How far a chunk's centre is from what it lands on. One that started low in the floor lands as
/// low.
pub(super) fn clearance(chunk: &Chunk, flight: &Flight, state: &BlastState) -> f32 {
    if state.has_floor() { flight.ground() } else { chunk.radius }
}

/// Throws of one emitter, evenly spaced from one moment to another.
pub(super) struct Run {
    /// An [`EmitterList`], and an index into it.
    emitters: Shared,
    index: usize,
    pub seed: u64,
    /// The number of the first among the emitter's throws, and how many there are.
    pub first: u64,
    pub count: u64,
    pub ends: [Moment; 2],
    pub thrower: Thrower,
    /// At a landing, the surface's.
    pub normal: Option<Vec3>,
}

impl Run {
    pub fn emitter(&self) -> &ChunkEmitter {
        &EmitterList::of(&self.emitters)[self.index]
    }
}

/// The runs that wait to be thrown. It is empty between steps.
#[derive(Resource, Default)]
pub(crate) struct Runs(pub(super) Vec<Run>);

/// Follows some of one entity's emitters.
pub(super) struct Follower<'a> {
    pub emitters: &'a [ChunkEmitter],
    /// A copy of those that outlives the entity. If there is none, the first run makes one.
    pub shared: Shared,
    pub progress: &'a mut Progress,
    pub thrower: &'a Thrower,
    pub state: &'a BlastState,
    pub runs: &'a mut Vec<Run>,
}

/// The most seconds from a throw until nothing is left of it.
fn longest_life(throws: &Blastable, settings: &BlastSettings) -> f64 {
    let life = |own: &Blastable| {
        let after = own.emits.iter().map(|emitter| longest_life(&emitter.throws, settings));
        own.lifetime_in(settings).map_or(f64::INFINITY, f64::from) + after.fold(0., f64::max)
    };
    throws.emissions().map(life).fold(0., f64::max)
}

/// Has `follow` follow what an entity has `inherited`, and then its `own` emitter if that is
/// running.
pub(super) fn follow_emitters(
    inherited: Option<&mut Emitting>,
    own: Option<&mut ChunkEmitter>,
    thrower: &Thrower,
    state: &BlastState,
    runs: &mut Vec<Run>,
    mut follow: impl FnMut(&mut Follower),
) {
    if let Some(Emitting { emitters, progress }) = inherited {
        let shared = emitters.clone();
        follow(&mut Follower {
            emitters: EmitterList::of(emitters),
            shared,
            progress,
            thrower,
            state,
            runs,
        });
    }
    if let Some(own) = own.filter(|own| own.progress.status == Status::Running) {
        let mut progress = core::mem::take(&mut own.progress);
        let emitters = core::slice::from_ref(own);
        follow(&mut Follower {
            emitters,
            shared: default(),
            progress: &mut progress,
            thrower,
            state,
            runs,
        });
        own.progress = progress;
    }
}

impl Follower<'_> {
    /// The entity has gone straight from one moment to another.
    pub fn go(&mut self, from: &Moment, to: &Moment) {
        let seconds = to.time - from.time;
        if seconds <= 0. {
            return;
        }
        let age = self.progress.age;
        self.progress.age += seconds;
        self.progress.throws.resize(self.emitters.len(), 0.);
        for (index, emitter) in
            self.emitters.iter().enumerate().filter(|(_, emitter)| emitter.enabled)
        {
            let gained = match emitter.when {
                EmitWhen::Every(period) => seconds / f64::from(period),
                EmitWhen::Moved(gap) => {
                    from.pose.position.as_dvec3().distance(to.pose.position.as_dvec3())
                        / f64::from(gap)
                }
                EmitWhen::Lands | EmitWhen::Expires => continue,
            };
            // A little more, since ten periods of 0.1 in `f32` come to over a second.
            let gained = gained * (1. + 2e-7);
            let running =
                emitter.duration.map_or(1., |duration| (f64::from(duration) - age) / seconds);
            let before = self.progress.throws[index];
            let after =
                before + if gained.is_finite() { gained * running.clamp(0., 1.) } else { 0. };
            // Far below where `f64` could no longer count them.
            self.progress.throws[index] = after % 1e12;

            let last = after.floor();
            if last > before.floor() {
                // Nothing is left of the throws in this first share of the way.
                let oldest = self.state.clock - longest_life(&emitter.throws, &self.state.settings);
                let gone = ((oldest - from.time) / seconds).max(0.);
                let first = (before + gained * gone).floor() + 1.;
                let ends = [first, last]
                    .map(|throw| from.towards(to, ((throw - before) / gained).min(1.)));
                self.add(index, first as u64, (last - first + 1.) as u64, ends, None);
            }
        }
    }

    /// The entity has landed on a surface with this `normal`, or else expired.
    pub fn happen(&mut self, at: &Moment, normal: Option<Vec3>) {
        let when = if normal.is_some() { EmitWhen::Lands } else { EmitWhen::Expires };
        self.progress.throws.resize(self.emitters.len(), 0.);
        for (index, emitter) in self.emitters.iter().enumerate() {
            let has_stopped =
                emitter.duration.is_some_and(|duration| self.progress.age > duration.into());
            if emitter.enabled && emitter.when == when && !has_stopped {
                self.progress.throws[index] += 1.;
                self.add(index, self.progress.throws[index] as u64, 1, [*at; 2], normal);
            }
        }
    }

    fn add(
        &mut self,
        index: usize,
        first: u64,
        count: u64,
        ends: [Moment; 2],
        normal: Option<Vec3>,
    ) {
        if count == 0 || self.runs.len() >= MAX_RUNS {
            return;
        }
        if self.shared.is_empty() {
            self.shared = Shared::new(EmitterList(self.emitters.into()));
        }
        let seed = scramble(self.progress.seed.unwrap_or(0).wrapping_add(index as u64));
        let emitters = self.shared.clone();
        self.runs.push(Run {
            emitters,
            index,
            seed,
            first,
            count,
            ends,
            thrower: self.thrower.clone(),
            normal,
        });
    }
}
