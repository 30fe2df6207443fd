//! Makes chunks from bursts.

use bevy::prelude::*;
use bevy_rand::prelude::WyRand;
use bevy_rubble_core::{
    RubbleRng,
    internal::{
        checks::Warnings,
        determinism::{scramble, seed_or_next, seeded, vector_key},
        geometry::{random_direction, random_tumble},
    },
};

use super::budget::make_room;
use crate::{
    law::{
        BlastSpace, LaunchLaw, NEVER, default_chunk_radius, default_lifetime, kept_cells, scatter,
        share_budget, start_velocity,
    },
    model::{BlastSettings, BlastState, Chunk, ChunkGrid, Flight, Launched, PackedBurst},
};

/// Spawns the chunks of `bursts`, and keeps the total within the budget.
pub(super) fn launch(world: &mut World, bursts: Vec<PackedBurst>) {
    let state = world.resource::<BlastState>();
    let (settings, clock, first_serial) = (state.settings.clone(), state.clock, state.serial);
    warn_of_idle_settings(&bursts, settings.space, &mut world.resource_mut());
    let counts =
        share_budget(bursts.iter().map(|burst| burst.blastable.count()), settings.max_chunks);
    let total: u32 = counts.iter().sum();
    make_room(world, total as usize);

    let seeds = seeds(&bursts, &mut world.resource_mut());
    let mut earlier = 0;
    let mut launchers = (bursts.iter().zip(seeds).zip(&counts)).map(|((burst, seed), &count)| {
        // Without a grid chunks are all alike, so those kept are simply the first.
        let cells = if burst.blastable.grid.is_some() { burst.blastable.count() } else { count };
        let indices = kept_cells(cells, count, earlier);
        earlier += if count < cells { count } else { 0 };
        (Launcher::new(burst, &settings, clock, seed), indices)
    });
    let mut current = launchers.next();
    // Counting gives the iterator a known length, so that the table grows once.
    let numbered = (0..total).map_while(|offset| {
        loop {
            let (launcher, indices) = current.as_mut()?;
            match indices.next() {
                Some(index) => {
                    break Some(launcher.chunk(index, first_serial.wrapping_add(offset)));
                }
                None => current = launchers.next(),
            }
        }
    });
    let chunks = world.spawn_batch(numbered).collect();

    world.resource_mut::<BlastState>().serial = first_serial.wrapping_add(total);
    world.trigger(Launched { bursts, counts, chunks });
}

fn warn_of_idle_settings(bursts: &[PackedBurst], space: BlastSpace, warnings: &mut Warnings) {
    let victims = bursts.iter().map(|burst| &burst.blastable);
    let mut endless =
        victims.filter(|victim| victim.lifetime.or(default_lifetime(space)).is_none());
    if endless.any(|victim| victim.shrink.max(victim.fade) > 0.) {
        warnings.once(
            "A Blastable's `fade` or `shrink` does nothing, since it has no `lifetime` to end.",
        );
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

/// Makes one burst's chunks.
struct Launcher<'a> {
    burst: &'a PackedBurst,
    settings: &'a BlastSettings,
    rng: WyRand,
    law: LaunchLaw,
    /// The velocity that the blast gives the victim, unless each chunk goes its own way.
    shared_velocity: Option<Vec3>,
    jitter: f32,
    /// What all its chunks have in common.
    chunk: Chunk,
}

impl<'a> Launcher<'a> {
    fn new(burst: &'a PackedBurst, settings: &'a BlastSettings, clock: f64, seed: u64) -> Self {
        let (victim, space, mut rng) = (&burst.blastable, settings.space, seeded(seed));
        let law = burst.blast.launch_law(space);
        let lifetime = victim.lifetime.or(default_lifetime(space));
        let radius = victim.chunk_radius.unwrap_or_else(|| {
            let cell = |grid: &ChunkGrid| grid.part(0).size() * grid.size * burst.sprite.scale.xy();
            default_chunk_radius(
                victim.grid.as_ref().map(cell),
                victim.radius,
                victim.chunks,
                law.speed,
            )
        });
        Self {
            shared_velocity: (!law.bursts_all_round(burst.position, victim.radius))
                .then(|| law.velocity_at(burst.position, &mut rng)),
            jitter: victim.jitter.unwrap_or(law.default_jitter()),
            chunk: Chunk {
                kind: victim.kind,
                radius,
                deadline: lifetime.map_or(NEVER, |seconds| clock + f64::from(seconds)),
                shrink: victim.shrink.min(lifetime.unwrap_or(0.)),
                fade: victim.fade.min(lifetime.unwrap_or(0.)),
                bounce: victim.bounce,
                ..default()
            },
            burst,
            settings,
            law,
            rng,
        }
    }

    #[inline]
    fn chunk(&mut self, index: u32, serial: u32) -> (Transform, Chunk, Flight) {
        let (burst, space) = (self.burst, self.settings.space);
        let (mut rotation, spin) =
            random_tumble(space.is_flat(), burst.blastable.spin, &mut self.rng);
        let mut start = burst.position;
        if let Some(grid) = &burst.blastable.grid {
            start = burst.sprite.transform_point(grid.pivot(index).extend(0.));
            rotation = burst.sprite.rotation;
        }

        let mut flight = Flight { spin, ..Flight::starting_at(start, burst.floor, self.settings) };
        if space == BlastSpace::TopDown {
            // A sprite stands upright, so what shows above its feet is height.
            let above = (start.y - burst.position.y).max(0.);
            flight.position += Vec3::new(0., -above, above);
        }
        if !space.is_weightless() {
            flight.position.z += burst.blastable.height;
        }
        let pushed = self.shared_velocity.unwrap_or_else(|| {
            // A cut piece flies out through its own place, and any other chunk any way.
            let outward = space.to_ground(start - burst.position).try_normalize();
            self.law.speed
                * outward.unwrap_or_else(|| random_direction(space.is_flat(), &mut self.rng))
        });
        let velocity = pushed + space.to_ground(burst.velocity);
        let stray = if index == 0 { Vec3::ZERO } else { scatter(self.jitter, &mut self.rng) };
        flight.velocity = start_velocity(velocity + stray, flight.position.z, space);

        let translation = self.settings.translation(flight.position, flight.floor, start.z);
        (
            Transform { translation, rotation, ..default() },
            Chunk { index, serial, ..self.chunk },
            flight,
        )
    }
}
