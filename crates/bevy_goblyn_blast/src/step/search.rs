//! Finds what a step's blasts reach.

use core::ops::ControlFlow;

use bevy::{ecs::entity::EntityHashSet, prelude::*};
use bevy_rubble_core::internal::{
    checks::NON_NEGATIVE, determinism::vector_key, geometry::for_each_placed, rocks::RockReader,
};

use super::terrain_source::with_terrain;
use crate::{
    law::{BlastSpace, Reach, Sphere, Terrain, is_behind_wall},
    model::{Blast, BlastState, Blastable, BlastableRocks, Victim},
};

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

/// A step's blasts.
pub(super) struct Search<'a> {
    blasts: &'a [Blast],
    reach: Reach<'a>,
    space: BlastSpace,
}

impl<'a> Search<'a> {
    pub fn new(blasts: &'a [Blast], spheres: &'a [Sphere], space: BlastSpace) -> Self {
        Self { blasts, reach: Reach::new(spheres, space), space }
    }

    /// Whether any of the blasts asks about walls.
    pub fn minds_walls(&self) -> bool {
        self.blasts.iter().any(|blast| blast.stops_at_walls)
    }

    /// Passes on each hit on `target`, until `found` breaks. A hit may come twice.
    #[inline]
    fn hits(
        &mut self,
        Target { entity, position, radius, groups }: Target,
        walls: Option<&dyn Terrain>,
        mut found: impl FnMut(Hit) -> ControlFlow<()>,
    ) {
        let (blasts, space) = (self.blasts, self.space);
        self.reach.touching(position, radius, |index, distance| {
            let blast = &blasts[index as usize];
            let hides = |walls| {
                is_behind_wall(walls, space.flatten(blast.source), space.flatten(position), radius)
            };
            let is_hit = groups.is_none_or(|groups| blast.mask & groups != 0)
                && blast.launch.covers(space, position - blast.source, radius)
                && !(blast.stops_at_walls && walls.is_some_and(hides));
            if is_hit {
                found(Hit { entity, position, blast: index, distance })
            } else {
                ControlFlow::Continue(())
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

    /// Whether a blast would hit `target` if there were no walls.
    #[inline]
    pub fn may_hit(&mut self, target: Target) -> bool {
        let mut any = false;
        self.hits(target, None, |_| {
            any = true;
            ControlFlow::Break(())
        });
        any
    }

    /// The hit by the nearest blast. The blasts' order settles a tie.
    #[inline]
    pub fn nearest_hit(&mut self, target: Target, walls: Option<&dyn Terrain>) -> Option<Hit> {
        let mut nearest: Option<Hit> = None;
        self.hits(target, walls, |hit| {
            if nearest.is_none_or(|old| (hit.distance, hit.blast) < (old.distance, old.blast)) {
                nearest = Some(hit);
            }
            ControlFlow::Continue(())
        });
        nearest
    }

    /// Every hit on `targets`, until there are more than `limit`.
    fn all_hits(
        &mut self,
        targets: &[Target],
        walls: Option<&dyn Terrain>,
        limit: usize,
    ) -> Vec<Hit> {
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

/// Visits each victim that is near a blast as a target, with whether it is tough.
#[inline]
fn for_each_victim(
    world: &mut World,
    search: &mut Search,
    mut visit: impl FnMut(&mut Search, Target, bool),
) {
    let mut visit = |entity, position, victim: &Blastable, radius| {
        // A bad radius is reported once the victim is hit, so it must not prevent that.
        let radius = if NON_NEGATIVE.contains(&radius) { radius } else { 0. };
        if search.is_near(position, radius) {
            visit(
                search,
                Target { entity, position, radius, groups: Some(victim.groups) },
                victim.tough,
            );
        }
    };
    let fields: EntityHashSet =
        world.query_filtered::<Entity, With<BlastableRocks>>().iter(world).collect();
    let reader = world.get_resource::<RockReader>().copied().filter(|_| !fields.is_empty());
    let rocks =
        reader.map_or(Vec::new(), |reader| (reader.all)(world, &|field| fields.contains(&field)));
    let mut visited = EntityHashSet::new();
    for (entity, position) in rocks {
        let entity = world.entity(entity);
        if let Some(Victim { blastable, rock: Some(rock) }) = Victim::of(world, entity) {
            visit(entity.id(), position, blastable, rock.radius);
            visited.extend(entity.contains::<Blastable>().then_some(entity.id()));
        }
    }
    for_each_placed::<Blastable, Without<BlastableRocks>>(world, |entity, victim, position| {
        if visited.is_empty() || !visited.contains(&entity) {
            visit(entity, position, victim, victim.radius);
        }
    });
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
    for_each_victim(world, &mut search, |search, target, is_tough| {
        if !is_tough && !minds_walls {
            fragile.extend(search.nearest_hit(target, None));
        } else if search.may_hit(target) {
            (if is_tough { &mut tough } else { &mut unsure }).push(target);
        }
    });

    // Sorted first, so that query order does not decide which hits are over the limit.
    tough.sort_by_key(|target| vector_key(target.position));
    let limit = BlastState::MAX_HITS as usize;
    let mut hits = with_terrain(world, minds_walls, |walls| {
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
