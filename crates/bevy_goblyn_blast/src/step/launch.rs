//! The one way that chunks are born: from victims, from `ThrowChunks` and from emitters.

use bevy::prelude::*;
use bevy_rubble_core::internal::{Birth, BrushKey, Frame, Particles, Warnings, give_birth};

use super::{
    budget::make_room,
    expiry::retire,
    idle::warn_of_idle_settings,
    launcher::{Launcher, Newborn, Throw},
    mover::Flyer,
    particles::{add_particles, brush_of},
    spawning::Batches,
};
use crate::{
    law::{Want, kept_cells, thin_to},
    model::{BlastState, Trace},
    terrain::{
        law::{Ending, Level},
        step::level::with_level,
    },
};

/// Sees the flight of a chunk that emits and was born within the step. The chunk still has the pose
/// of its birth.
pub(crate) type Watcher<'a> = &'a mut dyn FnMut(&mut Newborn, &Trace, &BlastState);

/// Spawns the chunks of `throws`, and keeps the total within the budget. Emitters pass a `watcher`,
/// and what they throw never takes the place of a chunk that emits.
pub(crate) fn launch(world: &mut World, throws: &[Throw], mut watcher: Option<Watcher>) {
    let (shares, going) = share_budgets(world, throws, watcher.is_some());
    // It is taken out while the level borrows the world.
    let mut particles =
        world.get_resource_mut::<Particles>().map(|mut all| core::mem::take(&mut *all));
    let mut batches = Batches::default();
    let mut serial = world.resource::<BlastState>().serial;
    with_level(world, |world, level| {
        let state = world.resource::<BlastState>();
        let mut shares = shares.iter();
        let mut arcs = Vec::new();
        // How many cells of thinned victims have been kept so far.
        let mut earlier = 0;
        for throw in throws {
            for ((number, emission), &Share { count, brush }) in
                (0..).zip(throw.blastable.emissions()).zip(&mut shares)
            {
                let first = serial;
                serial = first.wrapping_add(count);
                let serials = (0..count).map(|turn| first.wrapping_add(turn));
                let launcher = || Launcher::new(throw, number, emission, state);
                if let Some(brush) = brush {
                    if let Some(particles) = &mut particles {
                        add_particles(particles, brush, launcher(), serials, level, &mut arcs);
                    }
                    continue;
                }

                // Chunks that are not cut are all alike, so those kept are simply the first.
                let is_cut = emission.grid.is_some() || emission.cut.is_some();
                let cells = if is_cut { throw.count_of(emission) } else { count };
                let mut launcher = launcher();
                for (index, serial) in kept_cells(cells, count, earlier).zip(serials) {
                    let mut newborn = launcher.chunk(index);
                    newborn.chunk.serial = serial;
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

    let mut state = world.resource_mut::<BlastState>();
    state.serial = serial;
    if let Some(mut particles) = particles {
        particles.keep_within(state.settings.max_particles);
        *world.resource_mut() = particles;
    }
    let retirement: Birth = Box::new(|world| retire(world, going));
    give_birth(world, core::iter::once(retirement).chain(batches.births()));
}

/// What one emission of a throw gets.
struct Share {
    count: u32,
    /// Only particles have one.
    brush: Option<BrushKey>,
}

/// The share of each emission of each throw, and the old chunks that must go for that.
fn share_budgets(
    world: &mut World,
    throws: &[Throw],
    spares_emitters: bool,
) -> (Vec<Share>, Vec<Entity>) {
    let warnings = world.resource::<Warnings>();
    let state = world.resource::<BlastState>();
    let mut brushes = Vec::new();
    let mut of_entities = Vec::new();
    let mut of_particles = Vec::new();
    for throw in throws {
        warn_of_idle_settings(throw, state, warnings);
        for emission in throw.blastable.emissions() {
            let want = Want { count: throw.count_of(emission), priority: emission.priority };
            let brush = brush_of(world, throw, emission);
            brushes.push(brush);
            if brush.is_some() {
                of_particles.push(want);
            } else if throw.anchor.is_some() {
                warnings.once("A ChunkEmitter with `follow` throws nothing that is not particles. Give it a look that is not meshes, and turn on the `batch` feature.");
                of_entities.push(Want { count: 0, ..want });
            } else {
                of_entities.push(want);
            }
        }
    }

    let mut of_particles = thin_to(&of_particles, state.settings.max_particles).into_iter();
    let (of_entities, going) = make_room(world, &of_entities, spares_emitters);
    let mut of_entities = of_entities.into_iter();
    let share = |brush: Option<BrushKey>| {
        let counts = if brush.is_some() { &mut of_particles } else { &mut of_entities };
        Share { count: counts.next().unwrap_or(0), brush }
    };
    (brushes.into_iter().map(share).collect(), going)
}

/// Flies a chunk that was born within the step to the end of that, and returns whether it is still
/// there.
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
