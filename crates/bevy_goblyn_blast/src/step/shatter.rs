//! Takes a burst from each victim, tells the game, and removes the victim.

use bevy::prelude::*;
use bevy_rubble_core::{
    InvalidSetting,
    internal::{
        checks::{Warnings, check_vector},
        entities::{is_despawn_observed, is_disabled, is_observed, prepare_despawns},
        geometry::{normalized, pose_in, with_depth},
    },
};

use super::{order::sort_bursts, search::Hit, victims::Victim};
use crate::model::{
    AppearanceReader, ArtCutter, Blast, Blastable, Burst, CutFrom, PackedBurst, Shatter, Shattered,
    Shattering, VictimFloor, VictimVelocity,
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
    if let (Some(count @ 1..=Blastable::MAX_CUT), Some(cutter)) =
        (burst.blastable.pieces(), world.get_resource::<ArtCutter>())
    {
        (burst.pieces, burst.appearance) = (cutter.cut)(world, shown.id(), position, count);
    }
    if let Some(reader) = world.get_resource::<AppearanceReader>() {
        burst.appearance = reader.0(world, shown, &burst);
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

/// Shatters the victims of a step's blasts, and returns their bursts in order of position. `hits` are
/// in table order, in which victims are quickest to read.
pub(super) fn shatter(world: &mut World, blasts: &[Blast], hits: Vec<Hit>) -> Vec<PackedBurst> {
    let (mut bursts, all_go_unseen) = take_bursts(world, blasts, hits);
    if all_go_unseen && !is_observed::<Shattered>(world) {
        // No code of the game's can see the order, and from the back no table row has to move far.
        bursts.iter().rev().filter_map(|burst| burst.victim).for_each(|it| _ = world.despawn(it));
        sort_bursts(&mut bursts);
    } else {
        sort_bursts(&mut bursts);
        remove_in_order(world, &bursts);
    }
    bursts
}

/// Also tells whether every victim is to be despawned, with no hook or observer to see it.
fn take_bursts(world: &mut World, blasts: &[Blast], hits: Vec<Hit>) -> (Vec<PackedBurst>, bool) {
    let mut bursts: Vec<PackedBurst> = Vec::with_capacity(hits.len());
    let (mut all_go_unseen, mut plain) = (true, None);
    for Hit { entity, position, blast, .. } in hits {
        let Ok(victim) = world.get_entity(entity) else { continue };
        let kind = Some((victim.location().archetype_id, blast));
        // Most of a crowd differ from the last only in position, and need no copying or checking.
        if kind == plain
            && let Some(last) = bursts.last()
            && victim.get() == Some(&last.blastable)
            && check_vector("position", position).is_ok()
        {
            bursts.push(last.for_victim(entity, position));
            continue;
        }
        let Some(burst) = take_burst(world, entity, position, &blasts[blast as usize]) else {
            continue;
        };
        match burst.validate() {
            Ok(()) => {
                all_go_unseen &= !burst.blastable.keep && !is_despawn_observed(victim);
                plain = kind.filter(|_| is_plain(world, victim, &burst));
                bursts.push(PackedBurst::pack(burst, bursts.last()));
            }
            Err(error) => report(entity, error)(world),
        }
    }
    (bursts, all_go_unseen)
}

/// Whether a victim with these components passes on nothing but its `Blastable` and its position.
fn is_plain(world: &World, victim: EntityRef, burst: &Burst) -> bool {
    // A material may come from a child, which another victim's components say nothing about.
    let may_show_more = cfg!(feature = "pbr") && victim.contains::<Children>();
    burst.appearance.is_empty()
        && !may_show_more
        && !burst.blastable.is_cut()
        && burst.floor.is_none()
        && !victim.contains::<VictimVelocity>()
        && Victim::stands_alone(world, victim)
}

/// Each victim gets its event before any is despawned, since one may be another's child.
fn remove_in_order(world: &mut World, bursts: &[PackedBurst]) {
    let victims = || bursts.iter().filter_map(|burst| Some((burst.victim?, burst)));
    let mut shattering = world.resource_mut::<Shattering>();
    shattering.victims.reserve(bursts.len());
    shattering.victims.extend(victims().map(|(entity, _)| entity));
    let is_observed = is_observed::<Shattered>(world);
    for (entity, burst) in victims().take_while(|_| is_observed) {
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
pub(super) fn announce(world: &mut World, shattered: (Entity, Vec3, Blast)) {
    let mut shattering = world.resource_mut::<Shattering>();
    let (depth, mut next) = (shattering.depth, Some(shattered));
    if depth == MAX_DEPTH {
        return shattering.postponed.extend(next);
    }
    shattering.depth += 1;
    while let Some((entity, position, blast)) = next.take() {
        world.trigger(Shattered { entity, position, blast });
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

/// Despawns the victims of `Shatter` that the game has not disabled or made `Blastable` again.
pub(super) fn despawn_shattered(world: &mut World, bursts: &[PackedBurst]) {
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
        let Some(child) =
            world.get_entity(entity).ok().filter(|&it| entity != victim && !is_disabled(world, it))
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

fn doomed(bursts: &[PackedBurst]) -> impl Iterator<Item = Entity> {
    bursts.iter().filter(|burst| !burst.blastable.keep).filter_map(|burst| burst.victim)
}
