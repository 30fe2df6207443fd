//! Has victims' art cut before a blast needs it. Art loads, animates and is reloaded, so each victim is looked at in
//! turn, again and again.

use bevy::{ecs::entity::EntityIndexSet, prelude::*};
use bevy_rubble_core::{Piece, internal::cut_style};

use super::{
    grids::shards,
    plan::{counted_parts, start},
};
use crate::{
    looks::{appearance::picture_of, settings::ChunkLooks},
    model::{Blastable, Chunk},
    rocks::model::BlastableRocks,
    step::victims::Victim,
};

/// The frames from one look at a victim to the next, unless there are too many for that.
const ROUND: usize = 16;
/// The most old victims that are looked at in a frame, and the most new ones.
const MOST_OLD: usize = 8;
const MOST_NEW: usize = 64;

/// The victims that are cut, and whose turn it is.
#[derive(Default)]
pub(super) struct Round {
    known: EntityIndexSet,
    turn: usize,
}

pub(super) fn cut_ahead(
    mut commands: Commands,
    changed: Query<(Entity, &Blastable), Changed<Blastable>>,
    victims: Query<&Blastable>,
    fields: Query<&Blastable, With<BlastableRocks>>,
    new_rocks: Query<Entity, (Added<Piece>, Without<Chunk>)>,
    mut round: Local<Round>,
) {
    let Round { known, turn } = &mut *round;
    let mut due: Vec<_> = changed
        .iter()
        .filter(|(it, victim)| victim.is_cut() && known.insert(*it))
        .map(|it| it.0)
        .collect();
    due.truncate(MOST_NEW);
    if fields.iter().any(|field| field.is_cut()) {
        due.extend(new_rocks.iter().take(MOST_NEW));
    }
    let each_frame = known.len().div_ceil(ROUND).min(MOST_OLD);
    due.extend(known.iter().skip(*turn).take(each_frame));
    *turn += each_frame;
    if *turn >= known.len().max(ROUND) {
        known.retain(|&it| victims.get(it).is_ok_and(|victim| victim.is_cut()));
        *turn = 0;
    }
    if !due.is_empty() {
        commands.queue(|world: &mut World| {
            for victim in due {
                prepare(world, victim);
            }
        });
    }
}

fn prepare(world: &World, entity: Entity) -> Option<()> {
    let entity = world.get_entity(entity).ok()?;
    let victim = Victim::of(world, entity)?.blastable;
    let shown = Victim::shown_by(world, entity);
    if let Some(count @ 1..=Blastable::MAX_CUT) = victim.pieces() {
        for part in counted_parts(world, shown.id(), Vec3::ZERO, count) {
            start(world, &part, true);
        }
    }
    for own in victim.emissions() {
        let look = own.look().unwrap_or(world.resource::<ChunkLooks>().look(own.kind));
        if let Some(grid) = own.grid.as_ref().filter(|_| cut_style(look).0) {
            shards(
                world.resource(),
                &picture_of(world, shown)?.picture,
                grid,
                world.get_resource()?,
                true,
            );
        }
    }
    Some(())
}
