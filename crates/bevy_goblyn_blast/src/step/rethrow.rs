//! Throws resting chunks again.

use bevy::prelude::*;
use bevy_rubble_core::internal::{for_each_placed, scramble, seed_or_next, seeded};

use super::{
    outcomes::take_off,
    search::{Search, Target},
};
use crate::{
    law::{less_by_up_to, start_velocity},
    model::{Blast, BlastState, Chunk, Flight, Hit, Resting},
    terrain::step::level::with_level,
};

pub(super) fn rethrow_resting(world: &mut World, mut blasts: Vec<Blast>) {
    blasts.retain(|blast| blast.rethrow);
    if blasts.is_empty() {
        return;
    }
    let settings = world.resource::<BlastState>().settings.clone();
    let search = Search::new(&blasts, settings.space);
    let mut near = Vec::new();
    for_each_placed::<(Entity, &Chunk), With<Resting>>(world, |(entity, chunk), position| {
        let target = Target { position, ..default() };
        if search.may_reach(&target) {
            near.push((chunk.serial, entity, target));
        }
    });
    let mut hits = Vec::new();
    with_level(world, |_, level| {
        for (serial, entity, target) in &near {
            hits.extend(
                search.nearest_hit(*entity, target, &level.frozen_at(1.)).map(|hit| (*serial, hit)),
            );
        }
    });
    hits.sort_unstable_by_key(|&(serial, _)| serial);

    for (serial, Hit { entity, position, blast, .. }) in hits {
        let blast = &blasts[blast];
        let rng = &mut seeded(
            seed_or_next(blast.seed, &mut world.resource_mut()) ^ scramble(serial.into()),
        );
        let law = blast.launch_law(settings.space);
        let velocity = law.velocity_at(position, rng) * less_by_up_to(blast.speed_spread, rng)
            + law.stray(law.default_jitter(false), rng);
        let velocity = velocity * blast.strength_at(position, settings.space);
        if let Some(resting) = world.get(entity) {
            let mut flight = Flight::leaving(position, resting, &settings);
            flight.velocity = start_velocity(velocity, true, settings.space);
            take_off(world.entity_mut(entity), flight);
        }
    }
}
