//! The one way that chunks are born: from victims, from `ThrowChunks` and from emitters.

use bevy::prelude::*;
use bevy_rubble_core::internal::{Birth, Frame, give_birth};

use super::{
    budget::make_room,
    expiry::retire,
    idle::warn_of_idle_settings,
    launcher::{Launcher, Newborn, Throw},
    mover::Flyer,
    spawning::Batches,
};
use crate::{
    law::{Want, kept_cells},
    model::{BlastState, Trace},
    terrain::{
        law::{Ending, Level},
        step::level::with_level,
    },
};

/// Sees the flight of a chunk that emits and was born within the step. The chunk still has the pose of its birth.
pub(crate) type Watcher<'a> = &'a mut dyn FnMut(&mut Newborn, &Trace, &BlastState);

/// Spawns the chunks of `throws`, and keeps the total within the budget. Emitters pass a `watcher`, and what they throw
/// never takes the place of a chunk that emits.
pub(crate) fn launch(world: &mut World, throws: &[Throw], mut watcher: Option<Watcher>) {
    let mut wants = Vec::new();
    for throw in throws {
        warn_of_idle_settings(throw, world.resource(), world.resource());
        for emission in throw.blastable.emissions() {
            wants.push(Want { count: throw.count_of(emission), priority: emission.priority });
        }
    }
    let (counts, going) = make_room(world, &wants, watcher.is_some());
    let mut counts = counts.into_iter();

    // How many cells of thinned victims have been kept so far.
    let mut earlier = 0;

    let mut batches = Batches::new(world.resource::<BlastState>().serial);
    with_level(world, |world, level| {
        let state = world.resource::<BlastState>();
        for throw in throws {
            for ((number, emission), count) in
                (0..).zip(throw.blastable.emissions()).zip(&mut counts)
            {
                // Chunks that are not cut are all alike, so those kept are simply the first.
                let is_cut = emission.grid.is_some() || emission.cut.is_some();
                let cells = if is_cut { throw.count_of(emission) } else { count };
                let mut launcher = Launcher::new(throw, number, emission, state);
                for index in kept_cells(cells, count, earlier) {
                    let mut newborn = launcher.chunk(index);
                    if throw.time >= state.clock
                        || catch_up(&mut newborn, level, state, &mut watcher)
                    {
                        batches.add(newborn);
                    }
                }
                earlier += if count < cells { count } else { 0 };
            }
        }
    });
    let retirement: Birth = Box::new(|world| retire(world, going));
    let births = batches.births(&mut world.resource_mut());
    give_birth(world, core::iter::once(retirement).chain(births));
}

/// Flies a chunk that was born within the step to the end of that, and returns whether it is still there.
fn catch_up(
    newborn: &mut Newborn,
    level: &Level,
    state: &BlastState,
    watcher: &mut Option<Watcher>,
) -> bool {
    let settings = &state.settings;
    let born = newborn.chunk.launched;
    let seconds = (state.clock - born) as f32;
    let flyer = Flyer { chunk: &newborn.chunk, traits: newborn.traits.as_ref(), settings };
    let trace = flyer.advance(&mut newborn.flight, newborn.path.as_mut(), level, born, seconds);
    if trace.ending == Ending::Bad {
        return false;
    }
    let mut pose = newborn.pose;
    flyer.show(&newborn.flight, &mut pose, &Frame::WORLD, seconds - trace.seconds_at_rest());
    pose.scale *= newborn.chunk.share_left(newborn.chunk.shrink, state.clock);

    if let Some(watcher) = watcher.as_mut().filter(|_| newborn.emitting.is_some()) {
        watcher(newborn, &trace, state);
    }
    let is_there = newborn.chunk.deadline > state.clock && trace.ending != Ending::Lost;
    newborn.pose = pose;
    newborn.trace = (!trace.impacts.is_empty()).then_some(trace);
    is_there
}
