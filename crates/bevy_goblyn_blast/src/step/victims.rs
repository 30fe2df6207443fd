//! What is a victim: an entity with a `Blastable`, or a rock whose field has one.

use bevy::{ecs::entity::EntityHashSet, prelude::*};
use bevy_rubble_core::internal::{RockBody, for_each_placed};

use crate::{
    model::{Blastable, CutFrom, WasVictim},
    rocks::{
        model::{BlastableRocks, ShatteredRock},
        step::victims::{breakable_rock, breakable_rocks, is_field},
    },
};

/// What makes an entity a victim.
pub(crate) struct Victim<'a> {
    /// Its own settings, or its field's.
    pub blastable: &'a Blastable,
    /// Set if its field has [`BlastableRocks`].
    pub rock: Option<RockBody>,
}

impl<'a> Victim<'a> {
    /// `None` if `entity` is not a victim.
    pub fn of(world: &'a World, entity: EntityRef<'a>) -> Option<Self> {
        let own = entity.get::<Blastable>().filter(|_| !entity.contains::<BlastableRocks>());
        let own = own.filter(|_| !is_field(world, entity));
        let (rock, shared) = breakable_rock(world, entity).unzip();
        Some(Self { blastable: own.or(shared.flatten())?, rock })
    }

    /// The entity whose art is cut when `entity` breaks.
    pub fn shown_by(world: &'a World, entity: EntityRef<'a>) -> EntityRef<'a> {
        let named = entity.get::<CutFrom>().and_then(|named| world.get_entity(named.0).ok());
        named.filter(EntityRef::contains::<Transform>).unwrap_or(entity)
    }

    /// Makes `entity` a victim no more.
    pub fn retire(mut entity: EntityWorldMut) {
        if breakable_rock(entity.world(), entity.as_readonly()).is_some() {
            entity.insert(ShatteredRock);
        } else {
            entity.insert(WasVictim);
        }
        if !entity.is_despawned() {
            entity.remove::<Blastable>();
        }
    }
}

/// Visits each victim with its position, settings and radius.
pub(super) fn for_each_victim(
    world: &mut World,
    mut visit: impl FnMut(Entity, Vec3, &Blastable, f32),
) {
    let mut visited = EntityHashSet::new();
    for (entity, position) in breakable_rocks(world) {
        let entity = world.entity(entity);
        if let Some(Victim { blastable, rock: Some(rock) }) = Victim::of(world, entity) {
            if rock.presence > 0. {
                visit(entity.id(), position, blastable, rock.radius);
            }
            if entity.contains::<Blastable>() {
                visited.insert(entity.id());
            }
        }
    }
    for_each_placed::<(Entity, &Blastable), Without<BlastableRocks>>(
        world,
        |(entity, victim), position| {
            if !visited.contains(&entity) {
                visit(entity, position, victim, victim.radius);
            }
        },
    );
}
