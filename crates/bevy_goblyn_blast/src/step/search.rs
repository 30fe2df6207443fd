//! Finds what a step's blasts reach.

use core::ops::ControlFlow;

use bevy::{ecs::entity::EntityHashMap, math::bounding::BoundingSphere, prelude::*};
use bevy_rubble_core::internal::{
    checks::{MAX_MAGNITUDE, NON_NEGATIVE},
    determinism::vector_key,
};

use super::victims::{Victim, for_each_victim};
use crate::{
    law::{BlastSpace, Launch, Nearest, Reach, comes_within},
    model::{ArtCutter, Blast, BlastState, Blastable, CutPiece},
    terrain::with_walls,
};

/// Tells whether a wall hides a victim from a blast, given the source, the victim's centre and its radius.
pub(crate) type Walls<'a> = &'a dyn Fn(Vec3, Vec3, f32) -> bool;

/// The pieces of the victims that are hit at the edge of what they draw.
type Edges = EntityHashMap<Vec<CutPiece>>;

/// How many blasts a target tries, before it asks a tree for the nearest.
const CROWD: u32 = 32;

/// Something that a blast has reached.
#[derive(Clone, Copy)]
pub(super) struct Hit {
    pub entity: Entity,
    pub position: Vec3,
    /// An index into the step's blasts.
    pub blast: u32,
    pub distance: f32,
}

/// Something that blasts may reach.
#[derive(Clone, Copy)]
pub(super) struct Target {
    pub entity: Entity,
    pub position: Vec3,
    pub radius: f32,
    /// The bits that a blast's mask must share, if masks apply to it.
    pub groups: Option<u32>,
}

impl Target {
    /// Whether a blast hits it, given that it is near enough.
    #[inline]
    fn is_hit(self, blast: &Blast, walls: Option<Walls>, edges: &Edges, space: BlastSpace) -> bool {
        let touches = |piece: &CutPiece| {
            let (position, points) = (self.position + piece.offset, piece.shape.points.iter());
            let radius = points.clone().fold(0., |most, it| it.length().max(most));
            comes_within(
                points.map(|&it| space.flatten(position - blast.source + piece.rotation * it)),
                blast.radius,
            ) && Self { position, radius, ..self }.is_in_line(blast, walls, space)
        };
        match (!edges.is_empty()).then(|| edges.get(&self.entity)).flatten() {
            Some(pieces) => pieces.iter().any(touches),
            None => self.is_in_line(blast, walls, space),
        }
    }

    /// Whether a blast's mask, cone and walls let it be hit.
    #[inline]
    fn is_in_line(self, blast: &Blast, walls: Option<Walls>, space: BlastSpace) -> bool {
        let hides = |walls: Walls| {
            walls(space.flatten(blast.source), space.flatten(self.position), self.radius)
        };
        self.groups.is_none_or(|groups| blast.mask & groups != 0)
            && blast.launch.covers(space, self.position - blast.source, self.radius)
            && !(blast.stops_at_walls && walls.is_some_and(hides))
    }
}

/// A step's blasts.
pub(super) struct Search<'a> {
    blasts: &'a [Blast],
    reach: Reach<'a>,
    /// Made when a target is first found that a crowd of blasts reaches.
    nearest: Option<Nearest>,
    edges: Edges,
    space: BlastSpace,
}

impl<'a> Search<'a> {
    pub fn new(blasts: &'a [Blast], spheres: &'a [BoundingSphere], space: BlastSpace) -> Self {
        Self { blasts, reach: Reach::new(spheres, space), nearest: None, edges: default(), space }
    }

    /// Whether any of the blasts asks about walls.
    pub fn minds_walls(&self) -> bool {
        self.blasts.iter().any(|blast| blast.stops_at_walls)
    }

    /// Passes on each hit on `target`, until `found` breaks. A hit may come twice.
    #[inline]
    fn hits(
        &mut self,
        target @ Target { entity, position, radius, .. }: Target,
        walls: Option<Walls>,
        mut found: impl FnMut(Hit) -> ControlFlow<()>,
    ) {
        let (blasts, space) = (self.blasts, self.space);
        self.reach.touching(position, radius, |blast, distance| {
            match target.is_hit(&blasts[blast as usize], walls, &self.edges, space) {
                true => found(Hit { entity, position, blast, distance }),
                false => ControlFlow::Continue(()),
            }
        });
    }

    /// Whether any blast's radius reaches a victim. Most are far from all, and need no more reading.
    #[inline(always)]
    fn is_near(&mut self, position: Vec3, radius: f32) -> bool {
        let mut any = false;
        self.reach.touching(position, radius, |_, _| {
            any = true;
            ControlFlow::Break(())
        });
        any
    }

    /// Gives a victim that is cut into `count` pieces the size of what it draws, and notes its edge if that may matter.
    fn measure(&mut self, world: &World, target: Target, count: u32) -> Target {
        let (cutter, shown) = (
            world.get_resource::<ArtCutter>(),
            Victim::shown_by(world, world.entity(target.entity)).id(),
        );
        let Some((cutter, radius)) =
            cutter.and_then(|it| Some((it, (it.reach)(world, shown, target.position)?)))
        else {
            return target;
        };
        let (radius, mut is_close) = (radius.min(MAX_MAGNITUDE), false);
        self.reach.touching(target.position, radius, |blast, distance| {
            let blast = &self.blasts[blast as usize];
            is_close = distance + radius > blast.radius
                || blast.stops_at_walls
                || matches!(blast.launch, Launch::Cone { .. });
            if is_close { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        if is_close {
            let pieces =
                (cutter.cut)(world, shown, target.position, count.clamp(1, Blastable::MAX_CUT)).0;
            self.edges.extend((!pieces.is_empty()).then_some((target.entity, pieces)));
        }
        Target { radius, ..target }
    }

    /// Whether a blast would hit `target` if there were no walls.
    #[inline]
    pub fn may_hit(&mut self, target: Target) -> bool {
        self.nearest_hit(target, None).is_some()
    }

    /// The hit by the nearest blast. The blasts' order settles a tie.
    #[inline]
    pub fn nearest_hit(&mut self, target: Target, walls: Option<Walls>) -> Option<Hit> {
        let (Target { entity, position, radius, groups }, blasts, space) =
            (target, self.blasts, self.space);
        let is_hit = |blast: u32| target.is_hit(&blasts[blast as usize], walls, &self.edges, space);
        let (mut nearest, mut tried) = (None, 0);
        self.reach.touching(position, radius, |blast, distance| {
            if nearest.is_none_or(|old| (distance, blast) < old) && is_hit(blast) {
                nearest = Some((distance, blast));
            }
            tried += 1;
            if tried < CROWD { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        if tried >= CROWD {
            let new =
                || Nearest::new(blasts.iter().map(|blast| (blast.sphere(), blast.mask)), space);
            nearest = self.nearest.get_or_insert_with(new).find(position, radius, groups, is_hit);
        }
        nearest.map(|(distance, blast)| Hit { entity, position, blast, distance })
    }

    /// Every hit on `targets`, until there are more than `limit`.
    fn all_hits(&mut self, targets: &[Target], walls: Option<Walls>, limit: usize) -> Vec<Hit> {
        let (mut hits, mut own) = (Vec::new(), Vec::new());
        for &target in targets {
            self.hits(target, walls, |hit| {
                own.push(hit);
                ControlFlow::Continue(())
            });
            own.sort_unstable_by_key(|hit| hit.blast);
            own.dedup_by_key(|hit| hit.blast);
            hits.append(&mut own);
            if hits.len() > limit {
                break;
            }
        }
        hits
    }
}

/// The nearest hit on each fragile victim, in table order, and every hit on a tough one, in order
/// of position.
pub(super) fn find_victims(
    world: &mut World,
    blasts: &[Blast],
    space: BlastSpace,
) -> (Vec<Hit>, Vec<Hit>) {
    let spheres: Vec<_> = blasts.iter().map(Blast::sphere).collect();
    let mut search = Search::new(blasts, &spheres, space);
    let minds_walls = search.minds_walls();
    let (mut fragile, mut unsure, mut tough) = (Vec::new(), Vec::new(), Vec::new());
    let mut sort_out = |search: &mut Search, target, is_tough: bool| {
        if !is_tough && !minds_walls {
            fragile.extend(search.nearest_hit(target, None));
        } else if search.may_hit(target) {
            (if is_tough { &mut tough } else { &mut unsure }).push(target);
        }
    };
    let mut unmeasured = Vec::new();
    for_each_victim(world, |entity, position, victim, radius| {
        // A bad radius is reported once the victim is hit, so it must not prevent that.
        let radius = if NON_NEGATIVE.contains(&radius) { radius } else { 0. };
        let target = || Target { entity, position, radius, groups: Some(victim.groups) };
        if radius == 0.
            && let Some(count) = victim.pieces()
        {
            unmeasured.push((target(), victim.tough, count));
        } else if search.is_near(position, radius) {
            sort_out(&mut search, target(), victim.tough);
        }
    });
    for (target, is_tough, count) in unmeasured {
        let target = search.measure(world, target, count);
        sort_out(&mut search, target, is_tough);
    }

    // Sorted first, so that query order does not decide which hits are over the limit.
    tough.sort_by_key(|target| vector_key(target.position));
    let limit = BlastState::MAX_HITS as usize;
    let mut hits = with_walls(world, minds_walls, |walls| {
        fragile.extend(unsure.iter().filter_map(|&target| search.nearest_hit(target, walls)));
        search.all_hits(&tough, walls, limit)
    });
    let over = hits.len() > limit;
    if !core::mem::replace(&mut world.resource_mut::<BlastState>().reported_hits, over) && over {
        error!(
            "Some tough victims get no BlastHit: this step's blasts make more than the limit of \
             {limit} hits. Trigger fewer blasts that overlap."
        );
    }
    hits.truncate(limit);
    hits.sort_by_key(|hit| (vector_key(hit.position), hit.blast));
    (fragile, hits)
}
