//! Has victims' art cut before a blast needs it. Art loads, animates and is reloaded, so each victim is looked at in
//! turn, again and again.

use bevy::{ecs::entity::EntityIndexSet, prelude::*};
use bevy_rubble_core::Piece;

use super::plan::{counted_parts, start};
use crate::{
    model::{Blastable, Chunk},
    rocks::BlastableRocks,
    step::Victim,
};

/// The frames from one look at a victim to the next, unless there are too many for that.
const ROUND: usize = 16;
/// The most old victims that are looked at in a frame, and the most new ones.
const MOST: (usize, usize) = (8, 64);

/// The victims that have a `cut`, and whose turn it is.
#[derive(Default)]
pub(super) struct Round(EntityIndexSet, usize);

pub(super) fn cut_ahead(
    mut commands: Commands,
    changed: Query<(Entity, &Blastable), Changed<Blastable>>,
    (victims, fields): (Query<&Blastable>, Query<&Blastable, With<BlastableRocks>>),
    new_rocks: Query<Entity, (Added<Piece>, Without<Chunk>)>,
    mut round: Local<Round>,
) {
    let Round(known, turn) = &mut *round;
    let mut due: Vec<_> = changed
        .iter()
        .filter(|(it, victim)| victim.pieces().is_some() && known.insert(*it))
        .map(|it| it.0)
        .collect();
    due.truncate(MOST.1);
    if fields.iter().any(|field| field.pieces().is_some()) {
        due.extend(new_rocks.iter().take(MOST.1));
    }
    let each_frame = known.len().div_ceil(ROUND).min(MOST.0);
    due.extend(known.iter().skip(*turn).take(each_frame));
    *turn += each_frame;
    if *turn >= known.len().max(ROUND) {
        known.retain(|&it| victims.get(it).is_ok_and(|victim| victim.pieces().is_some()));
        *turn = 0;
    }
    if !due.is_empty() {
        commands.queue(|world: &mut World| due.into_iter().for_each(|it| _ = prepare(world, it)));
    }
}

fn prepare(world: &World, entity: Entity) -> Option<()> {
    let entity = world.get_entity(entity).ok()?;
    let count = Victim::of(world, entity)?
        .blastable
        .pieces()
        .filter(|it| (1..=Blastable::MAX_CUT).contains(it))?;
    let parts = counted_parts(world, Victim::shown_by(world, entity).id(), Vec3::ZERO, count);
    parts.iter().for_each(|part| _ = start(world, part, true));
    Some(())
}
