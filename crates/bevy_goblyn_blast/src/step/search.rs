//! Finds what a step's blasts reach.

use core::ops::ControlFlow;

use bevy::prelude::*;
use bevy_rubble_core::internal::{
    checks::NON_NEGATIVE, determinism::vector_key, geometry::pose_in,
};

use crate::{
    law::{BlastSpace, Reach},
    model::{Blast, BlastState, Blastable},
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
}

impl Target {
    /// Passes on each hit by a blast that `admits`, until `found` breaks. A hit may come twice.
    #[inline]
    fn hits(
        self,
        reach: &mut Reach,
        admits: impl Fn(u32) -> bool,
        mut found: impl FnMut(Hit) -> ControlFlow<()>,
    ) {
        let Self { entity, position, radius } = self;
        reach.touching(position, radius, |blast, distance| match admits(blast) {
            true => found(Hit { entity, position, blast, distance }),
            false => ControlFlow::Continue(()),
        });
    }

    /// The hit by the nearest blast that `admits`. The blasts' order settles a tie.
    #[inline]
    pub fn nearest_hit(self, reach: &mut Reach, admits: impl Fn(u32) -> bool) -> Option<Hit> {
        let mut nearest: Option<Hit> = None;
        self.hits(reach, admits, |hit| {
            if nearest.is_none_or(|old| (hit.distance, hit.blast) < (old.distance, old.blast)) {
                nearest = Some(hit);
            }
            ControlFlow::Continue(())
        });
        nearest
    }
}

/// Visits every `C` with its entity and its position in the world.
#[inline]
pub(super) fn for_each_placed<C: Component, F: bevy::ecs::query::QueryFilter>(
    world: &mut World,
    mut visit: impl FnMut(Entity, &C, Vec3),
) {
    let mut roots = world.query_filtered::<(Entity, &C, &Transform), (F, Without<ChildOf>)>();
    roots.iter(world).for_each(|(entity, c, transform)| visit(entity, c, transform.translation));
    let mut children = world.query_filtered::<(Entity, &C, &Transform, &ChildOf), F>();
    // Siblings tend to be neighbours, so the last parent's pose is kept.
    let mut last = (Entity::PLACEHOLDER, None);
    for (entity, c, transform, &ChildOf(parent)) in children.iter(world) {
        if last.0 != parent {
            last = (parent, pose_in(world, parent));
        }
        let local = transform.translation;
        visit(entity, c, last.1.map_or(local, |pose| pose.transform_point(local)));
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
    let mut reach = Reach::new(&spheres, space);
    let admits = |groups: u32| move |blast: u32| blasts[blast as usize].mask & groups != 0;

    let (mut fragile, mut tough) = (Vec::new(), Vec::new());
    for_each_placed::<Blastable, ()>(world, |entity, victim, position| {
        // A bad radius is reported once the victim is hit, so it must not prevent that.
        let radius = if NON_NEGATIVE.contains(&victim.radius) { victim.radius } else { 0. };
        let target = Target { entity, position, radius };
        if victim.tough {
            target.hits(&mut reach, admits(victim.groups), |_| {
                tough.push((target, victim.groups));
                ControlFlow::Break(())
            });
        } else {
            fragile.extend(target.nearest_hit(&mut reach, admits(victim.groups)));
        }
    });

    // Sorted first, so that query order does not decide which hits are over the limit.
    tough.sort_by_key(|(target, _)| vector_key(target.position));
    let (mut hits, mut own, limit) = (Vec::new(), Vec::new(), BlastState::MAX_HITS as usize);
    for (target, groups) in tough {
        target.hits(&mut reach, admits(groups), |hit| {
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
