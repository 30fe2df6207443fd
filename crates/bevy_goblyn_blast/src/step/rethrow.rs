//! Throws resting chunks again.

use bevy::prelude::*;
use bevy_rubble_core::internal::{
    determinism::{scramble, seed_or_next, seeded},
    geometry::for_each_placed,
};

use super::{
    outcomes::take_off,
    search::{Search, Target},
};
use crate::{
    law::{BlastSpace, shortened, start_velocity},
    model::{Blast, BlastState, Chunk, Flight, Resting},
    terrain::with_walls,
};

pub(super) fn rethrow_resting(world: &mut World, mut blasts: Vec<Blast>, space: BlastSpace) {
    blasts.retain(|blast| blast.rethrow);
    if blasts.is_empty() {
        return;
    }
    let spheres: Vec<_> = blasts.iter().map(Blast::sphere).collect();
    let (mut search, mut targets) = (Search::new(&blasts, &spheres, space), Vec::new());
    for_each_placed::<(Entity, &Chunk), With<Resting>>(world, |(entity, chunk), position| {
        let target = Target { entity, position, radius: 0., groups: None };
        targets.extend(search.may_hit(target).then_some((chunk.serial, target)));
    });
    targets.sort_unstable_by_key(|&(serial, _)| serial);
    let hits: Vec<_> = with_walls(world, search.minds_walls(), |walls| {
        targets
            .iter()
            .filter_map(|&(serial, target)| Some((serial, search.nearest_hit(target, walls)?)))
            .collect()
    });
    for (serial, hit) in hits {
        rethrow(world, hit.entity, hit.position, serial, &blasts[hit.blast as usize]);
    }
}

fn rethrow(world: &mut World, entity: Entity, position: Vec3, serial: u32, blast: &Blast) {
    let settings = world.resource::<BlastState>().settings.clone();
    let seed = seed_or_next(blast.seed, &mut world.resource_mut()) ^ scramble(serial.into());
    let (law, rng) = (blast.launch_law(settings.space), &mut seeded(seed));
    let mut flight = Flight::leaving(position, world.get(entity), &settings);
    let velocity = shortened(law.velocity_at(position, rng), blast.speed_spread, rng)
        + law.stray(law.default_jitter(false), rng);
    flight.velocity = start_velocity(velocity, true, settings.space);
    if let Ok(chunk) = world.get_entity_mut(entity) {
        take_off(chunk, flight);
    }
}
