//! Spawns the chunks of a step's bursts.

use bevy::prelude::*;
use bevy_rubble_core::{
    RubbleRng,
    internal::{
        checks::Warnings,
        determinism::{scramble, seed_or_next, vector_key},
    },
};

use super::{budget::make_room, launcher::Launcher};
use crate::{
    law::{BlastSpace, Launch, Want, default_lifetime, kept_cells},
    model::{BlastState, Blastable, Chunk, ChunkTraits, Flight, Launched, PackedBurst},
};

/// Spawns the chunks of `bursts`, and keeps the total within the budget.
pub(super) fn launch(world: &mut World, bursts: Vec<PackedBurst>) {
    let sorts = bursts.iter().flat_map(|burst| burst.blastable.sorts());
    let wants = sorts.clone().map(|sort| Want { count: sort.count(), priority: sort.priority });
    let counts = make_room(world, &wants.collect::<Vec<_>>());
    let BlastState { ref settings, clock, has_terrain, serial, .. } = *world.resource();
    let settings = settings.clone();
    warn_of_idle_settings(&bursts, settings.space, &mut world.resource_mut());

    let seeds = seeds(&bursts, &mut world.resource_mut());
    let throws = bursts.iter().zip(seeds).flat_map(|(burst, seed)| {
        (0..).zip(burst.blastable.sorts()).map(move |(number, sort)| (burst, sort, number, seed))
    });
    let mut earlier = 0;
    let launchers = throws.zip(&counts).map(|((burst, sort, number, seed), &count)| {
        // Without a grid chunks are all alike, so those kept are simply the first.
        let cells = if sort.grid.is_some() { sort.count() } else { count };
        let indices = kept_cells(cells, count, earlier);
        earlier += if count < cells { count } else { 0 };
        (Launcher::new(burst, (number, sort), &settings, has_terrain, clock, seed), indices)
    });
    let total: u32 = counts.iter().sum();
    let mut new = NewChunks { launchers, current: None, serial };

    // Each run of chunks with the same components is one batch.
    let mut chunks = Vec::with_capacity(total as usize);
    let mut kinds = sorts.zip(&counts).map(|(sort, &count)| (has_traits(sort), count)).peekable();
    while let Some((with_traits, mut count)) = kinds.next() {
        while let Some((_, more)) = kinds.next_if(|&(next, _)| next == with_traits) {
            count += more;
        }
        // Counting gives the iterator a known length, so that the table grows once.
        match with_traits {
            true => chunks.extend(world.spawn_batch((0..count).map_while(|_| new.next()))),
            false => {
                chunks.extend(world.spawn_batch((0..count).map_while(|_| Some(new.next()?.0))))
            }
        }
    }
    drop((new, kinds));

    world.resource_mut::<BlastState>().serial = serial.wrapping_add(total);
    world.trigger(Launched { bursts, counts, chunks });
}

fn has_traits(sort: &Blastable) -> bool {
    sort.traits() != ChunkTraits::default()
}

type NewChunk = ((Transform, Chunk, Flight), ChunkTraits);

/// Every chunk of every launcher, in turn.
struct NewChunks<'a, L, I> {
    launchers: L,
    current: Option<(Launcher<'a>, I)>,
    serial: u32,
}

impl<'a, L: Iterator<Item = (Launcher<'a>, I)>, I: Iterator<Item = u32>> NewChunks<'a, L, I> {
    #[inline(always)]
    fn next(&mut self) -> Option<NewChunk> {
        loop {
            if let Some((launcher, indices)) = &mut self.current
                && let Some(index) = indices.next()
            {
                self.serial = self.serial.wrapping_add(1);
                return Some(launcher.chunk(index, self.serial.wrapping_sub(1)));
            }
            self.current = self.launchers.next();
            self.current.as_ref()?;
        }
    }
}

fn warn_of_idle_settings(bursts: &[PackedBurst], space: BlastSpace, warnings: &mut Warnings) {
    for burst in bursts.chunk_by(PackedBurst::shares_with).map(|alike| &alike[0]) {
        let is_endless = |sort: &&Blastable| {
            sort.lifetime.or(default_lifetime(space, sort.gravity_scale)).is_none()
        };
        let mut endless = burst.blastable.sorts().filter(is_endless);
        if endless.any(|sort| sort.shrink.max(sort.fade).max(sort.lifetime_spread) > 0.) {
            warnings.once(
                "A Blastable's `fade`, `shrink` or `lifetime_spread` does nothing, since it has no `lifetime` to end.",
            );
        }
        if matches!(burst.blast.launch, Launch::Cone { direction, .. } if space.flatten(direction) == Vec3::ZERO)
        {
            warnings.once("A cone's `direction` is along z, which a 2D `space` ignores, so it points along +x.");
        }
    }
}

/// A seed for each burst. Under a seeded blast, adding a victim elsewhere does not change it.
fn seeds(bursts: &[PackedBurst], source: &mut RubbleRng) -> Vec<u64> {
    let stacks = bursts.chunk_by(|a, b| a.position == b.position);
    let seed = |(level, burst): (u64, &PackedBurst)| {
        let (xy, z) = vector_key(burst.position - burst.blast.source);
        seed_or_next(burst.blast.seed, source) ^ scramble(xy ^ scramble(u64::from(z) << 32 | level))
    };
    stacks.flat_map(|stack| (0..).zip(stack)).map(seed).collect()
}
