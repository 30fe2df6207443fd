//! Throws resting chunks again.

use bevy::prelude::*;
use bevy_rubble_core::internal::determinism::{scramble, seed_or_next, seeded};

use super::search::{Target, for_each_placed};
use crate::{
    law::{BlastSpace, Reach, scatter, start_velocity},
    model::{Blast, BlastState, Chunk, Flight, Resting},
};

pub(super) fn rethrow_resting(world: &mut World, mut blasts: Vec<Blast>, space: BlastSpace) {
    blasts.retain(|blast| blast.rethrow);
    if blasts.is_empty() {
        return;
    }
    let spheres: Vec<_> = blasts.iter().map(Blast::sphere).collect();
    let (mut reach, mut hits) = (Reach::new(&spheres, space), Vec::new());
    for_each_placed::<Chunk, With<Resting>>(world, |entity, chunk, position| {
        let nearest = Target { entity, position, radius: 0. }.nearest_hit(&mut reach, |_| true);
        hits.extend(nearest.map(|hit| (chunk.serial, hit)));
    });
    hits.sort_unstable_by_key(|&(serial, _)| serial);
    for (serial, hit) in hits {
        rethrow(world, hit.entity, hit.position, serial, &blasts[hit.blast as usize]);
    }
}

fn rethrow(world: &mut World, entity: Entity, position: Vec3, serial: u32, blast: &Blast) {
    let settings = world.resource::<BlastState>().settings.clone();
    let seed = seed_or_next(blast.seed, &mut world.resource_mut()) ^ scramble(serial.into());
    let (law, rng) = (blast.launch_law(settings.space), &mut seeded(seed));
    let mut flight = Flight::starting_at(position, Some(position.y), &settings);
    let velocity = law.velocity_at(position, rng) + scatter(law.default_jitter(), rng);
    flight.velocity = start_velocity(velocity, flight.position.z, settings.space);
    if let Ok(mut chunk) = world.get_entity_mut(entity)
        && let Some(Resting { spin }) = chunk.take()
        && !chunk.is_despawned()
    {
        chunk.insert(Flight { spin, ..flight });
    }
}
