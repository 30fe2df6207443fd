//! Finds what a step's blasts reach.

use bevy::{math::bounding::Aabb3d, prelude::*};
use bevy_rubble_core::internal::{
    Branch, MAX_MAGNITUDE, NON_NEGATIVE, Tree, from_sort_key, sort_key, vector_key,
};

use super::victims::{Victim, for_each_victim};
use crate::{
    law::{BlastSpace, Launch, bounds_of, comes_within, nearest_in_hull},
    model::{ArtReader, Blast, BlastState, CutPiece, Hit},
    terrain::{law::Level, step::level::with_level},
};

/// Something that blasts may reach.
#[derive(Clone, Default)]
pub(super) struct Target {
    pub position: Vec3,
    pub radius: f32,
    /// The bits that a blast's mask must share, if masks apply to it.
    pub groups: Option<u32>,
    /// Its pieces, if a blast must touch one of them.
    pub edge: Vec<CutPiece>,
}

/// A step's blasts.
pub(super) struct Search<'a> {
    blasts: &'a [Blast],
    kinds: Vec<Kind>,
    space: BlastSpace,
}

/// Blasts with one mask and about one radius. A target passes over all of them, or searches only
/// near itself.
struct Kind {
    mask: u32,
    largest_radius: f32,
    /// Indices into the step's blasts, in order, and a tree of their sources.
    blasts: Vec<usize>,
    sources: Tree,
}

impl<'a> Search<'a> {
    pub fn new(blasts: &'a [Blast], space: BlastSpace) -> Self {
        // Radii whose top bits are the same are within a factor of four.
        let kind_of = |&index: &usize| (blasts[index].mask, blasts[index].radius.to_bits() >> 24);
        let mut indices: Vec<_> = (0..blasts.len()).collect();
        indices.sort_by_key(kind_of);
        let kinds = indices.chunk_by(|a, b| kind_of(a) == kind_of(b)).map(|alike| {
            let own = alike.iter().map(|&index| &blasts[index]);
            Kind {
                mask: blasts[alike[0]].mask,
                largest_radius: own.clone().map(|blast| blast.radius).fold(0., f32::max),
                blasts: alike.into(),
                sources: Tree::new(
                    own.map(|blast| Aabb3d::new(space.flatten(blast.source), Vec3::ZERO)),
                ),
            }
        });
        Self { blasts, kinds: kinds.collect(), space }
    }

    fn kinds_for(&self, target: &Target) -> impl Iterator<Item = &Kind> {
        self.kinds.iter().filter(|kind| target.groups.is_none_or(|groups| groups & kind.mask != 0))
    }

    /// The distance from `target` to a box of `sources` of some `kind`, if one there may reach it.
    fn distance(&self, target: &Target, kind: &Kind, sources: &Aabb3d) -> Option<f32> {
        let nearest = Vec3A::from(target.position).max(sources.min).min(sources.max);
        let distance = self.space.distance(target.position, nearest.into());
        (distance <= kind.largest_radius + target.radius).then_some(distance)
    }

    /// `false` if `target` is far from all the blasts, as most are.
    pub fn may_reach(&self, target: &Target) -> bool {
        self.kinds_for(target).any(|kind| {
            // A little more, for rounding.
            let reach =
                1.001 * (kind.largest_radius + target.radius) + 1e-6 * target.position.abs();
            kind.sources.has_any_in(Aabb3d::new(self.space.flatten(target.position), reach))
        })
    }

    /// Visits each blast whose radius reaches `target`, with the distance.
    fn reaching(&self, target: &Target, mut visit: impl FnMut(usize, f32)) {
        for kind in self.kinds_for(target) {
            kind.sources.search(
                |sources| self.distance(target, kind, sources).is_some(),
                |index| {
                    if let Some(distance) = self.reach(target, kind.blasts[index]) {
                        visit(kind.blasts[index], distance);
                    }
                },
            );
        }
    }

    /// The distance to `target`, if the blast of this `index` reaches that far.
    fn reach(&self, target: &Target, index: usize) -> Option<f32> {
        let blast = &self.blasts[index];
        Some(self.space.distance(target.position, blast.source))
            .filter(|&distance| distance <= blast.radius + target.radius)
    }

    /// Whether the blast of this `index` hits `target`, given that it reaches it.
    fn hits(&self, target: &Target, index: usize, level: &Level) -> bool {
        let blast = &self.blasts[index];
        if target.edge.is_empty() {
            return is_in_line(blast, target.position, target.radius, self.space, level);
        }
        target.edge.iter().any(|piece| {
            let corners = piece.shape.points.iter().map(|&point| piece.rotation * point);
            touches(blast, target.position + piece.offset, corners, self.space, level)
        })
    }

    /// The point of `target` that is nearest to a `source`.
    fn nearest_point(&self, target: &Target, source: Vec3) -> Vec3 {
        let from_source = self.space.flatten(target.position - source);
        let outlines: Vec<_> = target.edge.iter().map(|piece| piece.corners().collect()).collect();
        let of_ball = from_source - from_source.clamp_length_max(target.radius);
        source
            + nearest_outline(&outlines, from_source, self.space)
                .map_or(of_ball, |(_, point)| point)
    }

    /// The hit on `entity` by the nearest blast. The blasts' order settles a tie.
    pub fn nearest_hit(&self, entity: Entity, target: &Target, level: &Level) -> Option<Hit> {
        let nearest_of = |kind: &Kind| {
            let least_in = |branch: &Branch| {
                let distance = self.distance(target, kind, &branch.bounds)?;
                Some((sort_key(distance), kind.blasts[branch.first_index]))
            };
            kind.sources.least(least_in, |index| {
                let blast = kind.blasts[index];
                let distance =
                    self.reach(target, blast).filter(|_| self.hits(target, blast, level))?;
                Some((sort_key(distance), blast))
            })
        };
        let (distance, blast) = self.kinds_for(target).filter_map(nearest_of).min()?;
        Some(Hit {
            entity,
            position: target.position,
            blast,
            distance: from_sort_key(distance),
            ..default()
        })
    }

    /// Gives a victim that is cut the size of what it draws, and its edge if that may matter.
    fn measure(&self, world: &World, victim: &mut Candidate) -> Option<()> {
        let Candidate { entity, target, fate, .. } = victim;
        let art = world.get_resource::<ArtReader>()?;
        let entity = world.entity(*entity);
        let shown = Victim::shown_by(world, entity).id();
        target.radius = art.reach(world, shown, target.position)?.min(MAX_MAGNITUDE);
        let mut needs_edge = false;
        self.reaching(target, |index, distance| {
            let blast = &self.blasts[index];
            needs_edge |= *fate == Fate::IsTold
                || distance + target.radius > blast.radius
                || blast.stops_at_walls
                || matches!(blast.launch, Launch::Cone { .. });
        });
        // A chip finds its own pieces.
        if needs_edge && *fate != Fate::Chips {
            target.edge = art.pieces(world, entity, target.position);
        }
        Some(())
    }
}

/// Whether a ball is within a blast's cone, and not behind a wall that stops it.
fn is_in_line(blast: &Blast, center: Vec3, radius: f32, space: BlastSpace, level: &Level) -> bool {
    let is_hidden = || level.hides(space.flatten(blast.source), space.flatten(center), radius);
    blast.launch.covers(space, center - blast.source, radius)
        && !(blast.stops_at_walls && is_hidden())
}

/// Whether a blast touches a convex outline, whose `corners` are from its `middle`.
pub(super) fn touches(
    blast: &Blast,
    middle: Vec3,
    corners: impl Iterator<Item = Vec3> + Clone,
    space: BlastSpace,
    level: &Level,
) -> bool {
    let radius = || corners.clone().map(Vec3::length).fold(0., f32::max);
    let from_source = corners.clone().map(|corner| space.flatten(middle - blast.source + corner));
    comes_within(from_source, blast.radius) && is_in_line(blast, middle, radius(), space, level)
}

/// The number of the outline that is nearest to the origin, once all are moved by `offset`, and its
/// nearest point.
pub(super) fn nearest_outline(
    outlines: &[Vec<Vec3>],
    offset: Vec3,
    space: BlastSpace,
) -> Option<(usize, Vec3)> {
    let moved =
        |number: usize| outlines[number].iter().map(move |&point| space.flatten(point + offset));
    let least_distance = |number: usize| {
        let nearest = Vec3::from(bounds_of(moved(number))?.closest_point(Vec3::ZERO));
        Some((sort_key(nearest.length()), number))
    };
    let mut by_box: Vec<_> = (0..outlines.len()).filter_map(least_distance).collect();
    by_box.sort_unstable();

    let mut best: Option<(usize, Vec3)> = None;
    for (least, number) in by_box {
        let distance = best.map_or(f32::MAX, |(_, point)| point.length());
        if from_sort_key(least) >= distance {
            break;
        }
        let point = nearest_in_hull(&moved(number).collect::<Vec<_>>());
        best =
            point.filter(|point| point.length() < distance).map(|point| (number, point)).or(best);
    }
    best
}

/// The victims that a step's blasts hit.
#[derive(Default)]
pub(super) struct Victims {
    /// The nearest hit on each, in no useful order.
    pub fragile: Vec<Hit>,
    /// Every hit on each that is tough or chips, in order of position.
    pub tough: Vec<Hit>,
}

/// A victim that a blast may reach.
struct Candidate {
    entity: Entity,
    target: Target,
    fate: Fate,
    /// Whether it is hit at the edge of what it draws.
    is_measured: bool,
}

/// What a hit does to a victim.
#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Shatters,
    Chips,
    IsTold,
}

pub(super) fn find_victims(world: &mut World, blasts: &[Blast], space: BlastSpace) -> Victims {
    let search = Search::new(blasts, space);
    let mut candidates = Vec::new();
    for_each_victim(world, |entity, position, victim, radius| {
        // A bad radius is reported once the victim is hit, so it must not prevent that.
        let radius = if NON_NEGATIVE.contains(&radius) { radius } else { 0. };
        let target = Target { position, radius, groups: Some(victim.groups), edge: Vec::new() };
        let is_measured = radius == 0. && victim.cutter().is_some();
        if is_measured || search.may_reach(&target) {
            let fate = match (victim.tough, victim.chips) {
                (true, _) => Fate::IsTold,
                (false, Some(_)) => Fate::Chips,
                (false, None) => Fate::Shatters,
            };
            candidates.push(Candidate { entity, target, fate, is_measured });
        }
    });
    // So that query order does not decide which hits are over the limit.
    candidates.sort_by_key(|victim| {
        (victim.fate != Fate::Shatters).then(|| vector_key(victim.target.position))
    });

    let limit = BlastState::MAX_HITS as usize;
    let mut victims = Victims::default();
    with_level(world, |world, level| {
        let level = &level.frozen_at(1.);
        for mut victim in candidates.drain(..) {
            if victim.is_measured {
                search.measure(world, &mut victim);
            }
            let Candidate { entity, target, fate, .. } = victim;
            if fate == Fate::Shatters {
                victims.fragile.extend(search.nearest_hit(entity, &target, level));
            } else if victims.tough.len() <= limit {
                search.reaching(&target, |blast, distance| {
                    if search.hits(&target, blast, level) {
                        victims.tough.push(Hit {
                            entity,
                            position: target.position,
                            blast,
                            distance,
                            point: search.nearest_point(&target, blasts[blast].source),
                        });
                    }
                });
            }
        }
    });

    let is_over = victims.tough.len() > limit;
    let was_over =
        core::mem::replace(&mut world.resource_mut::<BlastState>().reported_hits, is_over);
    if is_over && !was_over {
        error!(
            "Some tough victims get no BlastHit: this step's blasts make more than the limit of \
             {limit} hits. Trigger fewer blasts that overlap."
        );
    }
    victims.tough.sort_by_key(|hit| (vector_key(hit.position), hit.blast));
    victims.tough.truncate(limit);
    victims
}
