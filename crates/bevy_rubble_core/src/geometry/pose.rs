//! World poses that are right before transforms have propagated.

use bevy::prelude::*;

/// Deeper than any real hierarchy. Ends the walk if parents form a cycle.
const MAX_DEPTH: usize = 1024;

/// Composes an entity's pose from `Transform`s, up to the first ancestor without one.
///
/// Unlike Bevy's `TransformHelper`, it takes any lookup, so it also works on a `World`.
pub fn world_pose<'a>(
    entity: Entity,
    lookup: impl Fn(Entity) -> Option<(&'a Transform, Option<&'a ChildOf>)>,
) -> Option<GlobalTransform> {
    core::iter::successors(lookup(entity), |(_, parent)| lookup(parent.as_ref()?.parent()))
        .take(MAX_DEPTH)
        .map(|(transform, _)| GlobalTransform::from(*transform))
        .reduce(|child, parent| parent * child)
}

/// [`world_pose`] for an entity of `world`.
pub fn pose_in(world: &World, entity: Entity) -> Option<GlobalTransform> {
    world_pose(entity, |entity| Some((world.get(entity)?, world.get(entity))))
}
