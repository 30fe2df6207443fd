//! Turns an emitter's way through a step into throws. A tiny period may make billions, so they are counted in runs.

use bevy::prelude::*;
use bevy_rubble_core::internal::{Shared, determinism::scramble};

use crate::{
    emitters::model::{
        progress::{Moment, Progress},
        settings::{ChunkEmitter, EmitWhen},
        state::EmitterList,
    },
    model::{BlastSettings, Blastable},
};

/// The most runs in one wave.
const MAX_RUNS: usize = 1 << 19;

/// Where some emitters' settings are.
#[derive(Clone)]
pub(super) enum Settings {
    Of(Entity),
    List(Shared),
}

impl Settings {
    pub fn get<'a>(&'a self, world: &'a World) -> &'a [ChunkEmitter] {
        match self {
            Self::Of(entity) => world.get(*entity).map(core::slice::from_ref),
            Self::List(list) => list.get::<EmitterList>().map(|it| &it.0[..]),
        }
        .unwrap_or_default()
    }
}

/// Throws of one emitter, evenly spaced from one moment to another.
pub(super) struct Run {
    pub settings: Settings,
    pub emitter: usize,
    pub seed: u64,
    /// The number of the first among the emitter's throws, and how many there are.
    pub first: u64,
    pub count: u64,
    pub ends: [Moment; 2],
    pub floor: Option<f32>,
    /// At a landing, the surface's.
    pub normal: Option<Vec3>,
}

/// Follows one entity's emitters.
pub(super) struct Follower<'a> {
    pub settings: &'a Settings,
    pub emitters: &'a [ChunkEmitter],
    pub progress: &'a mut Progress,
    pub floor: Option<f32>,
    /// The world, and the time at the end of the step.
    pub world: (&'a BlastSettings, f64),
    pub runs: &'a mut Vec<Run>,
}

/// The most seconds from a throw until nothing is left of it.
fn longest_life(throws: &Blastable, settings: &BlastSettings) -> f64 {
    let life = |own: &Blastable| {
        let after =
            own.emits.iter().map(|it| longest_life(&it.throws, settings)).fold(0., f64::max);
        own.lifetime_in(settings).map_or(f64::INFINITY, f64::from) + after
    };
    throws.emissions().map(life).fold(0., f64::max)
}

impl Follower<'_> {
    /// It has gone straight from one moment to another.
    pub fn go(&mut self, from: &Moment, to: &Moment) {
        let (seconds, age) = (to.time - from.time, self.progress.age);
        self.progress.age += seconds;
        self.progress.throws.resize(self.emitters.len(), 0.);
        for (index, emitter) in
            self.emitters.iter().enumerate().filter(|it| it.1.enabled && seconds > 0.)
        {
            let gained = match emitter.when {
                EmitWhen::Every(period) => seconds / f64::from(period),
                EmitWhen::Moved(gap) => {
                    from.position.as_dvec3().distance(to.position.as_dvec3()) / f64::from(gap)
                }
                EmitWhen::Lands | EmitWhen::Expires => continue,
            };
            // A little more, since ten periods of 0.1 in `f32` come to over a second.
            let (before, gained) = (self.progress.throws[index], gained * (1. + 2e-7));
            let running =
                emitter.duration.map_or(1., |it| ((f64::from(it) - age) / seconds).clamp(0., 1.));
            let after = before + if gained.is_finite() { gained * running } else { 0. };
            // Far below where `f64` could no longer count them.
            self.progress.throws[index] = after % 1e12;
            if after.floor() > before.floor() {
                let gone = (self.world.1 - longest_life(&emitter.throws, self.world.0) - from.time)
                    / seconds;
                let (first, last) = ((before + gained * gone.max(0.)).floor() + 1., after.floor());
                let ends = [first, last]
                    .map(|throw| from.towards(to, ((throw - before) / gained).min(1.)));
                self.add(index, first as u64, (last - first + 1.) as u64, ends, None);
            }
        }
    }

    /// It has landed on a surface with this `normal`, or else expired.
    pub fn happen(&mut self, at: &Moment, normal: Option<Vec3>) {
        let when = if normal.is_some() { EmitWhen::Lands } else { EmitWhen::Expires };
        self.progress.throws.resize(self.emitters.len(), 0.);
        for (index, emitter) in self.emitters.iter().enumerate() {
            if emitter.enabled
                && emitter.when == when
                && emitter.duration.is_none_or(|it| self.progress.age <= it.into())
            {
                self.progress.throws[index] += 1.;
                self.add(index, self.progress.throws[index] as u64, 1, [*at; 2], normal);
            }
        }
    }

    fn add(
        &mut self,
        emitter: usize,
        first: u64,
        count: u64,
        ends: [Moment; 2],
        normal: Option<Vec3>,
    ) {
        if count > 0 && self.runs.len() < MAX_RUNS {
            let seed = scramble(self.progress.seed.unwrap_or(0).wrapping_add(emitter as u64));
            self.runs.push(Run {
                settings: self.settings.clone(),
                emitter,
                seed,
                first,
                count,
                ends,
                floor: self.floor,
                normal,
            });
        }
    }
}
