//! Makes chunks from bursts.

use bevy::prelude::*;
use bevy_rand::prelude::WyRand;
use bevy_rubble_core::internal::{random_tumble, scramble, seed_or_next, seeded};

use crate::{
    Blast, BlastSettings, BlastSpace, BlastState, Chunk, Flight, Resting, RubbleRng,
    burst::{Burst, position_key},
    chunk::NEVER,
    expiry::make_room,
    law::scatter,
};

/// Seconds that weightless chunks last by default, since they never land.
const WEIGHTLESS_LIFETIME: f32 = 3.;

/// Spawns the chunks of `bursts`, and keeps the total within the budget.
pub(crate) fn launch(world: &mut World, bursts: &[Burst]) {
    let state = world.resource::<BlastState>();
    let (settings, clock, first_serial) = (state.settings.clone(), state.clock, state.serial);
    let counts = share_budget(bursts, settings.max_chunks);
    let total: u32 = counts.iter().sum();
    make_room(world, total as usize);

    let seeds = seeds(bursts, &mut world.resource_mut());
    let mut quiet_until = NEVER;
    let mut chunks = (bursts.iter().zip(seeds).zip(&counts)).flat_map(|((burst, seed), &count)| {
        let mut launcher = Launcher::new(burst, &settings, clock, seed);
        quiet_until = quiet_until.min(launcher.chunk.ending_starts());
        (0..count).map(move |index| launcher.chunk(index))
    });
    // Counting gives the iterator a known length, so that the table grows once.
    let numbered = (0..total).map_while(|offset| {
        let (transform, chunk, flight) = chunks.next()?;
        Some((transform, Chunk { serial: first_serial.wrapping_add(offset), ..chunk }, flight))
    });
    let entities: Vec<_> = world.spawn_batch(numbered).collect();
    #[cfg(feature = "sprites")]
    crate::looks::cut_pictures(world, bursts, &counts, entities);
    #[cfg(not(feature = "sprites"))]
    drop(entities);

    let mut state = world.resource_mut::<BlastState>();
    state.serial = first_serial.wrapping_add(total);
    state.quiet_until = state.quiet_until.min(quiet_until);
}

/// How many chunks each burst gets. One step's bursts that exceed the budget are thinned evenly.
fn share_budget(bursts: &[Burst], budget: u32) -> Vec<u32> {
    let counts = || bursts.iter().map(|burst| u64::from(burst.blastable.count()));
    let wanted = counts().sum::<u64>().max(1);
    let (allowed, mut carried) = (wanted.min(budget.into()), 0);
    let share = |count| {
        let due = carried + count * allowed;
        carried = due % wanted;
        (due / wanted) as u32
    };
    counts().map(share).collect()
}

/// A seed for each burst. Under a seeded blast it depends on no victim elsewhere.
fn seeds(bursts: &[Burst], source: &mut RubbleRng) -> Vec<u64> {
    let stacks = bursts.chunk_by(|a, b| a.position == b.position);
    let seed = |(level, burst): (u64, &Burst)| {
        let (xy, z) = position_key(burst.position - burst.blast.source);
        seed_or_next(burst.blast.seed, source) ^ scramble(xy ^ scramble(u64::from(z) << 32 | level))
    };
    stacks.flat_map(|stack| (0..).zip(stack)).map(seed).collect()
}

/// Makes one burst's chunks.
struct Launcher<'a> {
    burst: &'a Burst,
    settings: &'a BlastSettings,
    rng: WyRand,
    /// The first chunk's.
    velocity: Vec3,
    jitter: f32,
    /// What all its chunks have in common.
    chunk: Chunk,
}

impl<'a> Launcher<'a> {
    fn new(burst: &'a Burst, settings: &'a BlastSettings, clock: f64, seed: u64) -> Self {
        let (victim, space, mut rng) = (&burst.blastable, settings.space, seeded(seed));
        let lifetime = victim.lifetime.or(space.is_weightless().then_some(WEIGHTLESS_LIFETIME));
        let radius = victim.chunk_radius.unwrap_or_else(|| match &victim.grid {
            Some(grid) => {
                (grid.part(0).half_size() * grid.size * burst.sprite.scale.xy()).abs().element_sum()
                    / 2.
            }
            // Together the chunks cover about the victim's area.
            None if victim.radius > 0. => victim.radius / (victim.chunks.max(2) as f32).sqrt(),
            None => burst.blast.speed / 100.,
        });
        Self {
            velocity: burst.blast.velocity_at(burst.position, space, &mut rng)
                + space.to_ground(burst.velocity),
            jitter: victim.jitter.unwrap_or(burst.blast.default_jitter()),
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
            rng,
        }
    }

    #[inline]
    fn chunk(&mut self, index: u32) -> (Transform, Chunk, Flight) {
        let (burst, space) = (self.burst, self.settings.space);
        let (mut rotation, spin) =
            random_tumble(space.is_flat(), burst.blastable.spin, &mut self.rng);
        let mut start = burst.position;
        if let Some(grid) = &burst.blastable.grid {
            start = burst.sprite.transform_point(grid.pivot(index).extend(0.));
            rotation = burst.sprite.rotation;
        }

        let mut flight = Flight { spin, ..self.settings.flight_from(start, burst.floor) };
        if space == BlastSpace::TopDown {
            // A sprite stands upright, so what shows above its feet is height.
            let above = (start.y - burst.position.y).max(0.);
            flight.position += Vec3::new(0., -above, above);
        }
        if !space.is_weightless() {
            flight.position.z += burst.blastable.height;
        }
        let stray = if index == 0 { Vec3::ZERO } else { scatter(self.jitter, &mut self.rng) };
        aim(&mut flight, self.velocity + stray, space);

        let translation = self.settings.translation(flight.position, flight.floor, start.z);
        (Transform { translation, rotation, ..default() }, Chunk { index, ..self.chunk }, flight)
    }
}

/// Sets a flight's velocity, turned upward if it would start into the ground.
#[inline]
fn aim(flight: &mut Flight, velocity: Vec3, space: BlastSpace) {
    flight.velocity = match space {
        BlastSpace::Weightless2d => velocity.with_z(0.),
        BlastSpace::Weightless3d => velocity,
        _ if flight.position.z > 0. => velocity,
        _ => velocity.with_z(velocity.z.abs()),
    };
}

/// Throws the resting chunk `entity` again, from `position`.
pub(crate) fn rethrow(
    world: &mut World,
    entity: Entity,
    position: Vec3,
    serial: u32,
    blast: &Blast,
) {
    let settings = world.resource::<BlastState>().settings.clone();
    let mut rng =
        seeded(seed_or_next(blast.seed, &mut world.resource_mut()) ^ scramble(serial.into()));
    let mut flight = settings.flight_from(position, Some(position.y));
    let velocity = blast.velocity_at(position, settings.space, &mut rng)
        + scatter(blast.default_jitter(), &mut rng);
    aim(&mut flight, velocity, settings.space);
    if let Ok(mut chunk) = world.get_entity_mut(entity)
        && let Some(Resting { spin }) = chunk.take()
        && !chunk.is_despawned()
    {
        chunk.insert(Flight { spin, ..flight });
    }
}
