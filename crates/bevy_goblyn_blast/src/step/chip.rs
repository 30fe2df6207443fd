//! Takes from a victim the pieces that a blast touches, and those that nothing holds any more.

use bevy::{math::Affine3A, prelude::*};
use bevy_rubble_core::internal::{Loads, Warnings, pose_in, with_depth};

use super::{
    search::{nearest_outline, touches},
    shatter::{report, take_burst},
    victims::Victim,
};
use crate::{
    law::{BlastSpace, base_of, groups_of, rim_of},
    model::{
        ArtReader, Blast, BlastState, Blastable, Burst, Chip, Chipped, HeldBy, PinnedPart,
        Remainder, RequestKind, Shatter, StandingPiece, Stricken,
    },
    terrain::step::level::with_level,
};

const BREAKS_WHOLE: &str = "A victim with `chips` breaks whole, since only plain sprites and meshes can be shown with \
    pieces missing: not text, a skinned or morphed model, a rock, a chunk, or art that cannot be read.";

/// What becomes of a blast that touches no piece.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Miss {
    DoesNothing,
    TakesNearest,
}

pub(super) fn on_request(
    request: On<Chip>,
    mut commands: Commands,
    loads: Res<Loads>,
    mut state: ResMut<BlastState>,
) {
    let Chip { entity, blast } = request.clone();
    match blast.validate() {
        Err(error) => error!("Chip ignored: {error}"),
        Ok(()) if loads.await_art => state.hold(entity, blast, RequestKind::Chip),
        Ok(()) => commands
            .queue(move |world: &mut World| _ = chip(world, entity, blast, Miss::TakesNearest)),
    }
}

/// A victim's pieces as they stand.
struct Standing {
    /// By their numbers: from the victim's position, in the world. A piece that has gone has no
    /// points.
    outlines: Vec<Vec<Vec3>>,
    /// Whether each is of the base or the rim. It is empty before the first loss.
    are_held: Vec<bool>,
    /// From the victim's frame to that of the outlines.
    axes: Affine3A,
}

impl Standing {
    fn new(burst: &Burst, remainder: Option<&Remainder>, pose: GlobalTransform) -> Self {
        let axes = Affine3A { translation: Vec3A::ZERO, ..with_depth(pose) };
        let known = remainder.map_or(&[][..], |remainder| &remainder.pieces);
        let mut outlines = vec![Vec::new(); known.len()];
        for piece in &burst.pieces {
            let number = piece.number.unwrap_or(0) as usize;
            if remainder.is_none() {
                outlines.resize(number + 1, Vec::new());
            }
            if let Some(outline) = outlines.get_mut(number) {
                outline.extend(piece.corners());
            }
        }
        // A piece that is not drawn just now is where it was.
        for (outline, known) in
            outlines.iter_mut().zip(known).filter(|(outline, _)| outline.is_empty())
        {
            outline.extend(known.outline.iter().map(|&point| axes.transform_vector3(point)));
        }
        Self { outlines, are_held: known.iter().map(|piece| piece.is_held).collect(), axes }
    }

    fn in_own_frame(&self) -> Vec<Vec<Vec3>> {
        let back = self.axes.inverse();
        let own = |outline: &Vec<Vec3>| {
            outline.iter().map(|&point| back.transform_vector3(point)).collect()
        };
        self.outlines.iter().map(own).collect()
    }

    /// Fixes the base or the rim, from the whole cut.
    fn find_holds(&mut self, held_by: HeldBy) {
        self.are_held = match held_by {
            HeldBy::Base => base_of(&self.in_own_frame()),
            HeldBy::Rim => {
                rim_of(&self.in_own_frame(), self.axes.to_scale_rotation_translation().0)
            }
            HeldBy::Core => vec![false; self.outlines.len()],
        };
    }

    /// The pieces that are not joined to what holds the victim.
    fn unheld(&self, held_by: HeldBy, space: BlastSpace) -> Vec<usize> {
        let flat =
            |outline: &Vec<Vec3>| outline.iter().map(|&point| space.flatten(point)).collect();
        let mut groups = groups_of(&self.outlines.iter().map(flat).collect::<Vec<_>>());
        if held_by == HeldBy::Core {
            groups.sort_by_key(Vec::len);
            groups.pop();
        }
        groups.retain(|group| !group.iter().any(|&number| self.are_held[number]));
        groups.concat()
    }

    /// Removes the pieces that are `taken`, and then those that nothing holds, which it returns.
    fn remove(&mut self, taken: &[usize], held_by: HeldBy, space: BlastSpace) -> Vec<usize> {
        if self.are_held.is_empty() {
            self.find_holds(held_by);
        }
        for &number in taken {
            self.outlines[number].clear();
        }
        let falling = self.unheld(held_by, space);
        for &number in &falling {
            self.outlines[number].clear();
        }
        falling
    }

    fn into_remainder(self, parts: Vec<PinnedPart>) -> Remainder {
        let pieces = self.in_own_frame().into_iter().zip(self.are_held);
        Remainder {
            parts,
            pieces: pieces.map(|(outline, is_held)| StandingPiece { outline, is_held }).collect(),
        }
    }
}

/// Chips a victim, or shatters one that cannot be. `None` if nothing came of it.
pub(super) fn chip(world: &mut World, entity: Entity, blast: Blast, miss: Miss) -> Option<()> {
    let chips = Victim::of(world, world.get_entity(entity).ok()?)?.blastable.chips;
    let Some(held_by) = chips else {
        world.trigger(Shatter::new(entity, blast));
        return Some(());
    };
    let pose =
        pose_in(world, entity).filter(|_| !world.resource::<Stricken>().contains(&entity))?;
    let mut burst = take_burst(world, entity, pose.translation(), &blast, None)?;
    if let Err(error) = burst.validate() {
        report(entity, error)(world);
        return None;
    }

    // Choose the pieces.
    let space = world.resource::<BlastState>().settings.space;
    let mut standing = Standing::new(&burst, world.get(entity), pose);
    let has_art = !standing.outlines.is_empty();
    let mut taken = touched(world, &standing, burst.position, &blast);
    let from_source = burst.position - blast.source;
    let nearest = nearest_outline(&standing.outlines, from_source, space);
    if taken.is_empty() && has_art {
        taken.push(nearest.filter(|_| miss == Miss::TakesNearest)?.0);
    }

    // Pin the cut, so that every later hit finds the same pieces.
    let art = world.get_resource::<ArtReader>().map(|art| art.0);
    let known = world.get::<Remainder>(entity).map(|remainder| remainder.parts.clone());
    let Some(parts) =
        known.or_else(|| art?.pin(world, &burst)).filter(|_| standing.axes.inverse().is_finite())
    else {
        world.resource::<Warnings>().once_if(has_art, BREAKS_WHOLE);
        world.trigger(Shatter::new(entity, blast));
        return Some(());
    };
    if !world.resource_mut::<BlastState>().admits() {
        return None;
    }

    // Launch what it loses, and tell the game.
    let falling = standing.remove(&taken, held_by, space);
    keep_only(&mut burst, &taken, &falling);
    let offset = space.flatten(nearest?.1 - from_source);
    let position = burst.position + offset;
    burst.chipped_at = Some(offset);
    art?.narrow(&burst);
    world.resource_mut::<BlastState>().bursts.push(burst);
    announce(world, standing.into_remainder(parts), Chipped { entity, position, blast })
}

/// The numbers of the pieces that a `blast` touches, of a victim at `position`.
fn touched(world: &mut World, standing: &Standing, position: Vec3, blast: &Blast) -> Vec<usize> {
    let space = world.resource::<BlastState>().settings.space;
    let mut numbers = Vec::new();
    with_level(world, |_, level| {
        let level = &level.frozen_at(1.);
        for (number, outline) in standing.outlines.iter().enumerate() {
            let middle = outline.iter().sum::<Vec3>() / outline.len() as f32;
            if touches(
                blast,
                position + middle,
                outline.iter().map(|&point| point - middle),
                space,
                level,
            ) {
                numbers.push(number);
            }
        }
    });
    numbers
}

/// Leaves a burst with the pieces that are `taken`, and those that are `falling`, which the blast
/// does not move.
fn keep_only(burst: &mut Burst, taken: &[usize], falling: &[usize]) {
    burst.pieces.retain_mut(|piece| {
        let number = piece.number.unwrap_or(0) as usize;
        piece.velocity = falling.contains(&number).then_some(Vec3::ZERO);
        taken.contains(&number) || piece.velocity.is_some()
    });
    if burst.pieces.is_empty() {
        // They are hidden, and must not fly as plain chunks.
        let extras = core::mem::take(&mut burst.blastable.extras);
        burst.blastable =
            Blastable { extras, particles: burst.blastable.particles, ..Blastable::new(0) };
    }
}

fn announce(world: &mut World, remainder: Remainder, chipped: Chipped) -> Option<()> {
    let Chipped { entity, blast, .. } = chipped.clone();
    let is_gone = remainder.share() == 0.;
    world.get_entity_mut(entity).ok()?.insert(remainder);
    world.trigger(chipped);
    world.flush();
    // An observer may have mended it, or loaded another game.
    if is_gone && world.get::<Remainder>(entity)?.share() == 0. {
        world.trigger(Shatter::new(entity, blast));
    }
    Some(())
}
