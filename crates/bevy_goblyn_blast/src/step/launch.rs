//! Spawns the chunks of a step's bursts.

use bevy::{ecs::bundle::NoBundleEffect, prelude::*};
use bevy_rubble_core::{
    RubbleRng,
    internal::{
        Shared,
        determinism::{scramble, seed_or_next, vector_key},
    },
};

use super::{budget::make_room, idle::warn_of_idle_settings, launcher::Launcher};
use crate::{
    emitters::Emitting,
    law::{Want, kept_cells},
    model::{BlastState, Blastable, Chunk, Flight, PackedBurst},
};

/// Spawns the chunks of `bursts`, and keeps the total within the budget.
pub(super) fn launch(world: &mut World, bursts: Vec<PackedBurst>) {
    let wants = bursts.iter().flat_map(|burst| {
        burst
            .blastable
            .emissions()
            .map(|it| Want { count: burst.count_of(it), priority: it.priority })
    });
    let counts = make_room(world, &wants.collect::<Vec<_>>(), &default());
    let state @ &BlastState { clock, serial, .. } = world.resource();
    let (settings, has_floor) = (state.settings.clone(), state.has_floor());
    bursts
        .chunk_by(PackedBurst::shares_with)
        .for_each(|alike| warn_of_idle_settings(&alike[0], world.resource(), world.resource()));

    let seeds = seeds(&bursts, &mut world.resource_mut());
    let throws = bursts.iter().zip(seeds).flat_map(|(burst, seed)| {
        (0..)
            .zip(burst.blastable.emissions())
            .map(move |(number, emission)| (burst, emission, number, seed))
    });
    let mut earlier = 0;
    let launchers = throws.zip(&counts).map(|((burst, emission, number, seed), &count)| {
        // Chunks that are not cut are all alike, so those kept are simply the first.
        let cells = if emission.grid.is_some() || emission.cut.is_some() {
            burst.count_of(emission)
        } else {
            count
        };
        let indices = kept_cells(cells, count, earlier);
        earlier += if count < cells { count } else { 0 };
        (Launcher::new(burst, (number, emission), &settings, has_floor, clock, seed), indices)
    });
    let total: u32 = counts.iter().sum();
    let mut new = NewChunks { launchers, current: None, serial, emitting: None, shared: default() };

    // Each run of chunks with the same components is one batch.
    let runs = bursts.iter().flat_map(|burst| {
        let extra_components = |emission: &Blastable| {
            (
                emission.traits(&settings) != default(),
                !emission.look.is_empty() || !burst.appearance.is_empty(),
                !burst.pieces_of(emission).is_empty(),
                !emission.emits.is_empty(),
            )
        };
        burst.blastable.emissions().map(extra_components)
    });
    let mut runs = runs.zip(counts.iter().copied()).peekable();
    while let Some((components, mut count)) = runs.next() {
        while let Some((_, more)) = runs.next_if(|&(next, _)| next == components) {
            count += more;
        }
        let (has_traits, has_art, is_cut, emits) = components;
        new.emitting = emits.then(Vec::new);
        match (has_traits, has_art, is_cut) {
            (false, false, false) => new.spawn(world, count, |_, _| ()),
            (true, false, false) => new.spawn(world, count, |it, _| it.traits()),
            (false, true, false) => new.spawn(world, count, |it, _| it.art()),
            (true, true, false) => new.spawn(world, count, |it, _| (it.traits(), it.art())),
            (false, _, true) => new.spawn(world, count, |it, index| (it.shape(index), it.art())),
            (true, _, true) => {
                new.spawn(world, count, |it, index| (it.shape(index), it.traits(), it.art()))
            }
        }
    }
    world.resource_mut::<BlastState>().serial = serial.wrapping_add(total);
}

/// Every chunk of every launcher, in turn.
struct NewChunks<'a, L, I> {
    launchers: L,
    current: Option<(Launcher<'a>, I)>,
    serial: u32,
    /// What each chunk of this batch emits, if they do.
    emitting: Option<Vec<Emitting>>,
    /// The list that the current launcher's chunks share.
    shared: Shared,
}

impl<'a, L: Iterator<Item = (Launcher<'a>, I)>, I: Iterator<Item = u32>> NewChunks<'a, L, I> {
    /// Spawns the next `count`, each with the components that `more` gives too.
    fn spawn<B: Bundle<Effect: NoBundleEffect>>(
        &mut self,
        world: &mut World,
        count: u32,
        more: impl Fn(&Launcher<'a>, u32) -> B,
    ) {
        // Counting gives the iterator a known length, so that the table grows once.
        let is_emitting = self.emitting.is_some();
        let new: Vec<_> = world
            .spawn_batch((0..count).map_while(|_| self.next(&more)))
            .take_while(|_| is_emitting)
            .collect();
        if let Some(emitting) = self.emitting.take() {
            world.try_insert_batch(new.into_iter().zip(emitting)).ok();
        }
    }

    #[inline(always)]
    fn next<B>(
        &mut self,
        more: impl Fn(&Launcher<'a>, u32) -> B,
    ) -> Option<((Transform, Chunk, Flight), B)> {
        loop {
            if let Some((launcher, indices)) = &mut self.current
                && let Some(index) = indices.next()
            {
                if let Some(all) = &mut self.emitting {
                    all.push(Emitting::new(
                        &launcher.emission().emits,
                        &mut self.shared,
                        launcher.seed_of(index),
                    ));
                }
                self.serial = self.serial.wrapping_add(1);
                return Some((
                    launcher.chunk(index, self.serial.wrapping_sub(1)),
                    more(launcher, index),
                ));
            }
            (self.current, self.shared) = (self.launchers.next(), default());
            self.current.as_ref()?;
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
