//! Finds what a step's blasts reach.

use bevy::prelude::*;
use bevy_rubble_core::internal::{checks::MAX_MAGNITUDE, geometry::pose_in};

use crate::{
    law::{BlastSpace, Reach},
    model::{Blast, Blastable, position_key},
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

impl Hit {
    /// Keeps the nearer of two hits; the blasts' order settles a tie.
    pub fn offer(self, nearest: &mut Option<Self>) {
        if nearest.is_none_or(|old| (self.distance, self.blast) < (old.distance, old.blast)) {
            *nearest = Some(self);
        }
    }
}

/// The nearest hit on each fragile victim, and every hit on a tough one, in order of position.
pub(super) fn find_victims(
    world: &mut World,
    blasts: &[Blast],
    space: BlastSpace,
) -> (Vec<Hit>, Vec<Hit>) {
    let spheres: Vec<_> = blasts.iter().map(Blast::sphere).collect();
    let reach = Reach::new(&spheres, space);
    let mut roots = world.query_filtered::<(Entity, &Blastable, &Transform), Without<ChildOf>>();
    let mut children = world.query_filtered::<(Entity, &Blastable), With<ChildOf>>();
    let roots = roots
        .iter(world)
        .map(|(entity, victim, transform)| (entity, victim, transform.translation));
    let children = (children.iter(world)).filter_map(|(entity, victim)| {
        Some((entity, victim, pose_in(world, entity)?.translation()))
    });

    let (mut fragile, mut tough) = (Vec::new(), Vec::new());
    roots.chain(children).for_each(|(entity, victim, position)| {
        let mut nearest = None;
        // A bad radius is reported once the victim is hit, so it must not prevent that.
        let radius =
            if (0.0..=MAX_MAGNITUDE).contains(&victim.radius) { victim.radius } else { 0. };
        reach.touching(position, radius, |blast, distance| {
            let hit = Hit { entity, position, blast, distance };
            match blasts[blast as usize].mask & victim.groups {
                0 => {}
                _ if victim.tough => tough.push(hit),
                _ => hit.offer(&mut nearest),
            }
        });
        fragile.extend(nearest);
    });
    fragile.sort_unstable_by_key(|hit| position_key(hit.position));
    tough.sort_by_key(|hit| (position_key(hit.position), hit.blast));
    tough.dedup_by_key(|hit| (hit.entity, hit.blast));
    (fragile, tough)
}
