//! Fires the waiting blasts: finds their victims, tells the game, and has the chunks launched.

use core::mem::take;

use bevy::{ecs::entity_disabling::Disabled, prelude::*};
use bevy_rubble_core::internal::{HUGE, by_value};

use crate::{
    Blast, BlastHit, BlastSpace, BlastState, Blastable, Chunk, Resting, Shattered,
    burst::{Burst, pose, position_key, report},
    launch::{launch, rethrow},
    reach::Reach,
    requests::{Shattering, despawn_shattered},
};

/// Something that a blast has reached.
#[derive(Clone, Copy)]
struct Hit {
    entity: Entity,
    position: Vec3,
    /// An index into the step's blasts.
    blast: u32,
    distance: f32,
}

impl Hit {
    /// Keeps the nearer of two hits; the blasts' order settles a tie.
    fn offer(self, nearest: &mut Option<Self>) {
        if nearest.is_none_or(|old| (self.distance, self.blast) < (old.distance, old.blast)) {
            *nearest = Some(self);
        }
    }
}

/// Firing runs the game's observers, so it needs the whole world, but only in steps with work to do.
pub(crate) fn fire_if_needed(
    mut commands: Commands,
    state: Res<BlastState>,
    chunks: Query<(), (With<Chunk>, Allow<Disabled>)>,
) {
    if state.waiting() > 0 || chunks.count() > state.settings.max_chunks as usize {
        commands.queue(fire);
    }
}

fn fire(world: &mut World) {
    let mut state = world.resource_mut::<BlastState>();
    let (mut blasts, space) = (take(&mut state.blasts), state.settings.space);
    // Games trigger blasts in query order, which must not matter.
    blasts.sort_by(|a, b| {
        (position_key(a.source).cmp(&position_key(b.source)))
            .then_with(|| by_value(&a.anonymous(), &b.anonymous()))
    });

    let mut bursts = Vec::new();
    if !blasts.is_empty() {
        let reach = Reach::new(&blasts, space);
        let (fragile, tough) = find_victims(world, &blasts, &reach);
        bursts = take_bursts(world, &blasts, fragile);
        shatter(world, &bursts);
        for Hit { entity, blast, distance, .. } in tough {
            if world.get::<Blastable>(entity).is_some() {
                world.trigger(BlastHit { entity, distance, blast: blasts[blast as usize].clone() });
                world.flush();
            }
        }
        throw_resting(world, blasts, space);
    }

    // Taken last, so that a `Shatter` from an observer above is launched in this step.
    let mut requested = take(&mut world.resource_mut::<BlastState>().bursts);
    requested.sort_by(Burst::order);
    despawn_shattered(world, &requested);
    bursts.append(&mut requested);
    launch(world, &bursts);
}

/// The nearest hit on each fragile victim, and every hit on a tough one, in order of position.
fn find_victims(world: &mut World, blasts: &[Blast], reach: &Reach) -> (Vec<Hit>, Vec<Hit>) {
    let mut roots = world.query_filtered::<(Entity, &Blastable, &Transform), Without<ChildOf>>();
    let mut children = world.query_filtered::<(Entity, &Blastable), With<ChildOf>>();
    let roots = roots
        .iter(world)
        .map(|(entity, victim, transform)| (entity, victim, transform.translation));
    let children = (children.iter(world))
        .filter_map(|(entity, victim)| Some((entity, victim, pose(world, entity)?.translation())));

    let (mut fragile, mut tough) = (Vec::new(), Vec::new());
    roots.chain(children).for_each(|(entity, victim, position)| {
        let mut nearest = None;
        // A bad radius is reported once the victim is hit, so it must not prevent that.
        let radius = if (0.0..=HUGE).contains(&victim.radius) { victim.radius } else { 0. };
        reach.touching(position, radius, |blast, distance| {
            let hit = Hit { entity, position, blast, distance };
            match blasts[blast as usize].mask & victim.groups {
                0 => {}
                _ if victim.tough => tough.push(hit),
                _ => hit.offer(&mut nearest),
            }
        });
        fragile.extend(nearest);
    });
    fragile.sort_unstable_by_key(|hit| position_key(hit.position));
    tough.sort_by_key(|hit| (position_key(hit.position), hit.blast));
    tough.dedup_by_key(|hit| (hit.entity, hit.blast));
    (fragile, tough)
}

fn take_bursts(world: &mut World, blasts: &[Blast], hits: Vec<Hit>) -> Vec<Burst> {
    let mut bursts = Vec::with_capacity(hits.len());
    for Hit { entity, position, blast, .. } in hits {
        if let Some(burst) = Burst::of(world, entity, position, &blasts[blast as usize]) {
            match burst.validate() {
                Ok(()) => bursts.push(burst),
                Err(error) => report(entity, error)(world),
            }
        }
    }
    for stacked in bursts.chunk_by_mut(|a, b| a.position == b.position) {
        stacked.sort_by(Burst::order);
    }
    bursts
}

/// Every victim gets its event before any is despawned, since one may be another's child.
fn shatter(world: &mut World, bursts: &[Burst]) {
    let victims = || bursts.iter().filter_map(|burst| Some((burst.victim?, burst)));
    world.resource_mut::<Shattering>().0.extend(victims().map(|(entity, _)| entity));
    for (entity, burst) in victims() {
        if world.get_entity(entity).is_ok() {
            world.trigger(Shattered {
                entity,
                position: burst.position,
                blast: burst.blast.clone(),
            });
            world.flush();
        }
    }
    for (entity, burst) in victims() {
        match world.get_entity_mut(entity) {
            Ok(mut victim) if burst.blastable.keep => _ = victim.remove::<Blastable>(),
            Ok(victim) => victim.despawn(),
            Err(_) => {}
        }
    }
    *world.resource_mut::<Shattering>() = default();
}

fn throw_resting(world: &mut World, mut blasts: Vec<Blast>, space: BlastSpace) {
    blasts.retain(|blast| blast.rethrow);
    if blasts.is_empty() {
        return;
    }
    let reach = Reach::new(&blasts, space);
    let mut resting = world.query_filtered::<(Entity, &Chunk, &Transform), With<Resting>>();
    let mut hits = Vec::new();
    for (entity, chunk, transform) in resting.iter(world) {
        let (position, mut nearest) = (transform.translation, None);
        reach.touching(position, 0., |blast, distance| {
            Hit { entity, position, blast, distance }.offer(&mut nearest)
        });
        hits.extend(nearest.map(|hit| (chunk.serial, hit)));
    }
    hits.sort_unstable_by_key(|&(serial, _)| serial);
    for (serial, hit) in hits {
        rethrow(world, hit.entity, hit.position, serial, &blasts[hit.blast as usize]);
    }
}
