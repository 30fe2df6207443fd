//! Takes a burst from each victim, tells the game, and removes the victim.

use bevy::prelude::*;
use bevy_rubble_core::{
    InvalidSetting,
    internal::{
        Warnings, is_disabled, normalized, pose_in, prepare_despawns, sort_by_place, with_depth,
    },
};

use super::{search::Hit, victims::Victim};
use crate::model::{
    ArtReader, Blast, Blastable, Burst, CutFrom, Shatter, Shattered, Shattering, VictimFloor,
    VictimVelocity,
};

/// How many `Shatter`s may be under way inside one another. The rest of a chain runs in a loop, so
/// that it cannot overflow the stack.
const MAX_DEPTH: u32 = 32;

/// Marks a victim whose bad settings have been logged.
#[derive(Component)]
struct Reported;

/// What `blast` makes of `victim`. `None` if it is not a victim.
pub(super) fn take_burst(
    world: &World,
    victim: Entity,
    position: Vec3,
    blast: &Blast,
) -> Option<Burst> {
    let entity = world.get_entity(victim).ok()?;
    let Victim { blastable, rock } = Victim::of(world, entity)?;
    let drift = rock.map_or(Vec3::ZERO, |rock| rock.velocity);
    let mut burst = Burst {
        victim: Some(victim),
        blast: blast.clone(),
        blastable: blastable.clone(),
        position,
        velocity: entity.get::<VictimVelocity>().map_or(drift, |velocity| velocity.0),
        floor: entity.get::<VictimFloor>().map(|floor| floor.0),
        ..default()
    };
    if let Some(rock) = rock {
        burst.blastable.fit_to_rock(rock.radius);
    }
    let is_cut = burst.blastable.is_cut();
    let is_idle = !is_cut && entity.contains::<CutFrom>();
    world.resource::<Warnings>().once_if(
        is_idle,
        "A victim's `CutFrom` does nothing, since its Blastable has no `cut` or `grid`.",
    );
    let shown = if is_cut { Victim::shown_by(world, entity) } else { entity };
    if is_cut {
        burst.sprite =
            GlobalTransform::from(with_depth(pose_in(world, shown.id())?)).compute_transform();
        // An x or y scale of zero leaves no rotation to recover.
        burst.sprite.rotation = normalized(burst.sprite.rotation, Quat::IDENTITY);
    }
    if let Some(art) = world.get_resource::<ArtReader>() {
        art.describe(world, shown, &mut burst);
    }
    Some(burst)
}

/// Logs a victim's bad setting, unless that has been done.
pub(super) fn report(victim: Entity, error: InvalidSetting) -> impl FnOnce(&mut World) {
    move |world| {
        if let Ok(mut entity) = world.get_entity_mut(victim)
            && !entity.contains::<Reported>()
        {
            error!("Blastable {victim} is left whole: {error}");
            entity.insert(Reported);
        }
    }
}

/// Shatters the victims of a step's blasts, and returns their bursts in order of position.
pub(super) fn shatter(world: &mut World, blasts: &[Blast], hits: Vec<Hit>) -> Vec<Burst> {
    let mut bursts = Vec::with_capacity(hits.len());
    for Hit { entity, position, blast, .. } in hits {
        if let Some(burst) = take_burst(world, entity, position, &blasts[blast]) {
            match burst.validate() {
                Ok(()) => bursts.push(burst),
                Err(error) => report(entity, error)(world),
            }
        }
    }
    sort_by_place(&mut bursts, |burst| burst.position);
    remove_in_order(world, &bursts);
    bursts
}

/// Each victim gets its event before any is despawned, since one may be another's child.
fn remove_in_order(world: &mut World, bursts: &[Burst]) {
    let victims = || bursts.iter().filter_map(|burst| Some((burst.victim?, burst)));
    let mut shattering = world.resource_mut::<Shattering>();
    shattering.victims.extend(victims().map(|(entity, _)| entity));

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
    prepare_despawns::<Blastable>(world, doomed(bursts));
    for (entity, burst) in victims() {
        if !world.resource_mut::<Shattering>().victims.remove(&entity) {
            continue;
        }
        match world.get_entity(entity) {
            Ok(victim) if burst.blastable.keep || is_disabled(world, victim) => {
                Victim::retire(world.entity_mut(entity));
            }
            Ok(_) => despawn_victim(world, entity, &burst.blast),
            Err(_) => {}
        }
    }
    world.resource_mut::<Shattering>().victims.shrink_to_fit();
}

/// Tells the game of a victim of `Shatter`, and takes its `Blastable` unless it was given a new one.
pub(super) fn announce(world: &mut World, shattered: Shattered) {
    let mut shattering = world.resource_mut::<Shattering>();
    let depth = shattering.depth;
    if depth == MAX_DEPTH {
        return shattering.postponed.push_back(shattered);
    }
    shattering.depth += 1;
    let mut next = Some(shattered);
    while let Some(shattered) = next.take() {
        let entity = shattered.entity;
        world.trigger(shattered);
        world.flush();
        if world.resource_mut::<Shattering>().victims.remove(&entity)
            && let Ok(victim) = world.get_entity_mut(entity)
        {
            Victim::retire(victim);
        }
        if depth == 0 {
            next = world.resource_mut::<Shattering>().postponed.pop_front();
        }
    }
    world.resource_mut::<Shattering>().depth = depth;
}

/// Puts `bursts` in order of position, and despawns the victims of `Shatter` that the game has not disabled or made `Blastable` again.
pub(super) fn despawn_shattered(world: &mut World, bursts: &mut [Burst]) {
    sort_by_place(bursts, |burst| burst.position);
    prepare_despawns::<Transform>(world, doomed(bursts));
    for burst in bursts.iter().filter(|burst| !burst.blastable.keep) {
        let Some(entity) = burst.victim else { continue };
        let goes =
            |victim: EntityRef| Victim::of(world, victim).is_none() && !is_disabled(world, victim);
        if world.get_entity(entity).is_ok_and(goes) {
            despawn_victim(world, entity, &burst.blast);
        }
    }
}

/// Despawns a victim. Its descendants go too, so those that are victims are shattered first.
fn despawn_victim(world: &mut World, victim: Entity, blast: &Blast) {
    let mut next: Vec<_> = world.get::<Children>(victim).into_iter().flatten().copied().collect();
    while let Some(entity) = next.pop() {
        let Some(child) = world
            .get_entity(entity)
            .ok()
            .filter(|&child| entity != victim && !is_disabled(world, child))
        else {
            continue;
        };
        next.extend(child.get::<Children>().into_iter().flatten());
        if Victim::of(world, child).is_some() {
            world.trigger(Shatter::new(entity, blast.clone()));
            world.flush();
        }
    }
    world.try_despawn(victim).ok();
}

fn doomed(bursts: &[Burst]) -> impl Iterator<Item = Entity> {
    bursts.iter().filter(|burst| !burst.blastable.keep).filter_map(|burst| burst.victim)
}
