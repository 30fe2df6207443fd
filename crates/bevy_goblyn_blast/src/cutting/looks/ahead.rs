//! Has victims' art cut before a blast needs it. Art loads, animates and is reloaded, so each
//! victim is looked at in turn, again and again.

use std::collections::VecDeque;

use bevy::{ecs::entity::EntityIndexSet, prelude::*};
use bevy_rubble_core::{Piece, internal::cut_style};

use super::{
    cache::Need,
    cuts::Cuts,
    gather::Wanted,
    grids::shards,
    order::Order,
    parts::{Part, PartArt},
    plan::start,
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
#[derive(Resource, Default)]
pub(super) struct Round {
    known: EntityIndexSet,
    turn: usize,
    due: VecDeque<Visit>,
}

#[derive(Clone, Copy)]
struct Visit {
    victim: Entity,
    is_first: bool,
}

pub(super) fn cut_ahead(
    mut commands: Commands,
    changed: Query<(Entity, &Blastable), Changed<Blastable>>,
    victims: Query<&Blastable>,
    fields: Query<&Blastable, With<BlastableRocks>>,
    new_rocks: Query<Entity, (Added<Piece>, Without<Chunk>)>,
    round: ResMut<Round>,
) {
    let Round { known, turn, due } = round.into_inner();
    if due.is_empty() {
        let each_frame = known.len().div_ceil(ROUND).min(MOST_OLD);
        due.extend(
            known
                .iter()
                .skip(*turn)
                .take(each_frame)
                .map(|&victim| Visit { victim, is_first: false }),
        );
        *turn += each_frame;
        if *turn >= known.len().max(ROUND) {
            known.retain(|&victim| victims.get(victim).is_ok_and(Blastable::is_cut));
            *turn = 0;
        }
    }

    for (victim, blastable) in &changed {
        if blastable.is_cut() && known.insert(victim) && due.len() < MOST_NEW {
            due.push_back(Visit { victim, is_first: true });
        }
    }
    if fields.iter().any(Blastable::is_cut) {
        let rocks = new_rocks.iter().take(MOST_NEW.saturating_sub(due.len()));
        due.extend(rocks.map(|victim| Visit { victim, is_first: true }));
    }
    if !due.is_empty() {
        commands.queue(visit_due);
    }
}

/// Visits victims until enough has been started for one frame. The last may have more parts, and so
/// stays due.
fn visit_due(world: &mut World) {
    world.resource::<Cuts>().parts.begin_frame();
    while let Some(&visit) = world.resource::<Round>().due.front() {
        let _parts = start_parts(world, visit).unwrap_or_default();
        start_shards(world, visit.victim);
        #[cfg(feature = "pbr")]
        super::rehearsal::rehearse(world, &_parts);
        if world.resource::<Cuts>().parts.is_frame_full() {
            return;
        }
        world.resource_mut::<Round>().due.pop_front();
    }
}

fn start_parts(world: &World, visit: Visit) -> Option<Vec<Part>> {
    let entity = world.get_entity(visit.victim).ok()?;
    let parts = Order::of(world, entity)?.parts(world, Vec3::ZERO, Wanted::Visible);
    for part in &parts {
        // Weights that are animated would need another cut at every visit.
        let is_morphed = matches!(&part.art, PartArt::Model(model) if !model.weights.is_empty());
        if visit.is_first || !is_morphed {
            start(world, part, Need::Ahead);
        }
    }
    Some(parts)
}

fn start_shards(world: &World, victim: Entity) -> Option<()> {
    let entity = world.get_entity(victim).ok()?;
    let images = world.get_resource_ref::<Assets<Image>>()?;
    for own in Victim::of(world, entity)?.blastable.emissions() {
        let look = own.look().unwrap_or(world.resource::<ChunkLooks>().look(own.kind));
        if let Some(grid) = own.grid.as_ref().filter(|_| cut_style(look).0) {
            let whole = picture_of(world, Victim::shown_by(world, entity))?;
            shards(
                world.resource(),
                &whole.picture,
                grid,
                &images,
                images.last_changed(),
                Need::Ahead,
            );
        }
    }
    Some(())
}
