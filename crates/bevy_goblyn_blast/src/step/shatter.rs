//! Takes a burst from each victim, tells the game, and removes the victim.

use bevy::{
    ecs::{entity::EntityHashSet, entity_disabling::DefaultQueryFilters},
    prelude::*,
};
use bevy_rubble_core::{InvalidSetting, internal::geometry::pose_in};

use super::search::Hit;
use crate::model::{Blast, Blastable, Burst, CutFrom, Shattered, VictimFloor, VictimVelocity};

/// The victims whose `Shattered` observers may be running, and must not shatter them again.
/// It is empty between commands, so it is not state.
#[derive(Resource, Default)]
pub(super) struct Shattering(pub EntityHashSet);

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
    let mut burst = Burst {
        victim: Some(victim),
        blast: blast.clone(),
        blastable: entity.get::<Blastable>()?.clone(),
        position,
        velocity: entity.get::<VictimVelocity>().map_or(Vec3::ZERO, |velocity| velocity.0),
        floor: entity.get::<VictimFloor>().map(|floor| floor.0),
        ..default()
    };
    if burst.blastable.grid.is_some() {
        let named = entity.get::<CutFrom>().map(|named| named.0);
        let shown =
            named.filter(|&named| world.get::<Transform>(named).is_some()).unwrap_or(victim);
        burst.sprite = pose_in(world, shown)?.compute_transform();
        // A scale of zero leaves no rotation to recover.
        burst.sprite.rotation =
            Quat::from_vec4(Vec4::from(burst.sprite.rotation).normalize_or(Vec4::W));
        #[cfg(feature = "sprites")]
        {
            burst.picture =
                bevy_rubble_core::internal::looks::picture_of(world, shown).map(Box::new);
        }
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

pub(super) fn take_bursts(world: &mut World, blasts: &[Blast], hits: Vec<Hit>) -> Vec<Burst> {
    let mut bursts = Vec::with_capacity(hits.len());
    for Hit { entity, position, blast, .. } in hits {
        if let Some(burst) = take_burst(world, entity, position, &blasts[blast as usize]) {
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
pub(super) fn shatter(world: &mut World, bursts: &[Burst]) {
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

/// Despawns the victims of `Shatter` that the game has not dealt with itself.
pub(super) fn despawn_shattered(world: &mut World, bursts: &[Burst]) {
    for victim in
        bursts.iter().filter(|burst| !burst.blastable.keep).filter_map(|burst| burst.victim)
    {
        if world.get_entity(victim).is_ok_and(|victim| !is_taken_back(world, victim)) {
            world.despawn(victim);
        }
    }
}

fn is_taken_back(world: &World, victim: EntityRef) -> bool {
    // A pool may have a disabling component of its own.
    let mut disabling = world.resource::<DefaultQueryFilters>().disabling_ids();
    victim.contains::<Blastable>() || disabling.any(|id| victim.contains_id(id))
}
