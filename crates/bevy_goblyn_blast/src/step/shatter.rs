//! Takes a burst from each victim, tells the game, and removes the victim.

use bevy::{ecs::world::DeferredWorld, prelude::*};
use bevy_rubble_core::{
    InvalidSetting,
    internal::{
        Warnings, flush_step, is_disabled, normalized, pose_in, prepare_despawns, sort_by_place,
        with_depth,
    },
};

use super::victims::Victim;
use crate::model::{
    ArtReader, Blast, BlastState, Blastable, Burst, CutFrom, Hit, Remainder, Shatter, Shattered,
    Shattering, Stricken, Strike, VictimFloor, VictimVelocity,
};

/// How many `Shatter`s may be under way inside one another. The rest of a chain runs in a loop, so
/// that it cannot overflow the stack.
const MAX_DEPTH: u32 = 32;

/// Marks a victim whose bad settings have been logged.
#[derive(Component)]
struct Reported;

/// What `blast` makes of `victim`, or a `slice` does. `None` if it is not a victim.
pub(super) fn take_burst(
    world: &World,
    victim: Entity,
    position: Vec3,
    blast: &Blast,
    slice: Option<Ray3d>,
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
    if slice.is_some() && burst.blastable.cutter().is_none() {
        let Blastable { chunks, cut, grid, size_spread, start_radius, .. } = &mut burst.blastable;
        *chunks = 2;
        *cut = Some(2);
        *grid = None;
        *size_spread = 0.;
        *start_radius = 0.;
    }
    if entity.get::<Remainder>().is_some_and(|remainder| remainder.share() == 0.) {
        // Its last pieces have been chipped off, and nothing is left to throw.
        burst.blastable = Blastable::new(0).with_keep(blastable.keep);
    }
    let is_cut = burst.blastable.is_cut();
    let is_idle = !blastable.is_cut() && !is_cut && entity.contains::<CutFrom>();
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
        art.describe(world, shown, &mut burst, slice);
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

/// Has a burst that the game has asked for launched when the plugin next runs, and its victim told.
pub(super) fn request(world: &mut DeferredWorld, entity: Entity, burst: Burst) {
    if let Err(error) = burst.validate() {
        return world.commands().queue(report(entity, error));
    }
    if world.resource_mut::<BlastState>().admits()
        && world.resource_mut::<Stricken>().insert(entity)
    {
        let strike = Strike { entity, position: burst.position, blast: burst.blast.clone() };
        world.resource_mut::<BlastState>().bursts.push(burst);
        world.commands().queue(move |world: &mut World| announce(world, strike));
    }
}

/// The bursts of the victims that a step's blasts hit, in order of position.
pub(super) fn take_bursts(world: &mut World, blasts: &[Blast], hits: Vec<Hit>) -> Vec<Burst> {
    let mut bursts = Vec::with_capacity(hits.len());
    for Hit { entity, position, blast, .. } in hits {
        if let Some(burst) = take_burst(world, entity, position, &blasts[blast], None) {
            match burst.validate() {
                Ok(()) => bursts.push(burst),
                Err(error) => report(entity, error)(world),
            }
        }
    }
    sort_by_place(&mut bursts, |burst| burst.position);
    bursts
}

/// Tells the game of a victim of `Shatter`, and takes its `Blastable` unless it was given a new
/// one.
pub(super) fn announce(world: &mut World, strike: Strike) {
    let mut shattering = world.resource_mut::<Shattering>();
    let depth = shattering.depth;
    if depth == MAX_DEPTH {
        return shattering.postponed.push_back(strike);
    }
    shattering.depth += 1;
    let mut next = Some(strike);
    while let Some(Strike { entity, position, blast }) = next.take() {
        world.trigger(Shattered { entity, position, blast });
        world.flush();
        retire_unless_renewed(world, entity);
        // A load leaves the depth at 0, and the next step goes on with what it has postponed.
        let mut shattering = world.resource_mut::<Shattering>();
        if depth == 0 && shattering.depth > 0 {
            next = shattering.postponed.pop_front();
        }
    }
    let mut shattering = world.resource_mut::<Shattering>();
    shattering.depth = depth.min(shattering.depth);
}

pub(super) fn retire_unless_renewed(world: &mut World, victim: Entity) {
    if world.resource_mut::<Stricken>().remove(&victim)
        && let Ok(victim) = world.get_entity_mut(victim)
    {
        Victim::retire(victim);
    }
}

/// Removes the victims of the bursts that are under way. `None` if a load has come between.
pub(super) fn remove_victims(world: &mut World) -> Option<()> {
    let Shattering { bursts, removed, .. } = world.resource();
    let doomed: Vec<_> = doomed(bursts.get(*removed..).unwrap_or_default()).collect();
    prepare_despawns::<Transform>(world, doomed.into_iter());
    while let Shattering { bursts, removed, .. } = world.resource()
        && let Some(burst) = bursts.get(*removed)
    {
        let keep = burst.blastable.keep;
        if let Some(victim) = burst.shattered() {
            let blast = burst.blast.clone();
            remove_victim(world, victim, keep, &blast);
            flush_step(world)?;
        }
        world.resource_mut::<Shattering>().removed += 1;
    }
    Some(())
}

/// Despawns a shattered victim, unless it is to be kept, or the game has disabled it or made it
/// `Blastable` again.
pub(super) fn remove_victim(
    world: &mut World,
    victim: Entity,
    keep: bool,
    blast: &Blast,
) -> Option<()> {
    if let Ok(entity) = world.get_entity(victim) {
        let is_renewed =
            Victim::of(world, entity).is_some() && !world.resource::<Stricken>().contains(&victim);
        if !keep && !is_renewed && !is_disabled(world, entity) {
            despawn_victim(world, victim, blast)?;
        }
    }
    retire_unless_renewed(world, victim);
    if let Ok(mut kept) = world.get_entity_mut(victim) {
        kept.remove::<Remainder>();
    }
    Some(())
}

/// Despawns a victim. Its descendants go too, so those that are victims are shattered first.
fn despawn_victim(world: &mut World, victim: Entity, blast: &Blast) -> Option<()> {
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
            let was_firing = world.resource::<Shattering>().firing;
            world.trigger(Shatter::new(entity, blast.clone()));
            world.flush();
            // A load resets `firing`, and this victim is then of a game that has gone.
            if world.resource::<Shattering>().firing != was_firing {
                return None;
            }
        }
    }
    world.try_despawn(victim).ok();
    Some(())
}

pub(super) fn doomed(bursts: &[Burst]) -> impl Iterator<Item = Entity> {
    bursts.iter().filter(|burst| !burst.blastable.keep).filter_map(Burst::shattered)
}
