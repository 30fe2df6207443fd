//! World poses that are right before transforms have propagated.

use bevy::{
    ecs::{
        entity::EntityHashMap,
        entity_disabling::Disabled,
        query::{QueryFilter, ROQueryItem, ReadOnlyQueryData},
        system::SystemParam,
    },
    math::Affine3A,
    prelude::*,
};

/// `first`, and then each of its ancestors. It ends even if parents form a cycle.
pub(crate) fn lineage(
    first: Entity,
    parent: impl Fn(Entity) -> Option<Entity>,
) -> impl Iterator<Item = Entity> {
    // A cycle comes back to the entity that was noted at the last power of two.
    let mut noted = first;
    let mut steps = 0u32;
    core::iter::successors(Some(first), move |&entity| {
        steps += 1;
        if steps.is_power_of_two() {
            noted = entity;
        }
        parent(entity).filter(|&parent| parent != noted)
    })
}

/// Composes an entity's pose from `Transform`s, up to the first ancestor without one.
///
/// Unlike Bevy's `TransformHelper`, it takes any lookup, so it also works on a `World`.
fn world_pose<'a>(
    entity: Entity,
    lookup: impl Fn(Entity) -> Option<(&'a Transform, Option<&'a ChildOf>)>,
) -> Option<GlobalTransform> {
    lineage(entity, |entity| lookup(entity)?.1.map(ChildOf::parent))
        .map_while(&lookup)
        .map(|(transform, _)| GlobalTransform::from(*transform))
        .reduce(|child, parent| parent * child)
}

/// Where `entity` is in `world` now.
pub fn pose_in(world: &World, entity: Entity) -> Option<GlobalTransform> {
    world_pose(entity, |entity| {
        let entity = world.get_entity(entity).ok()?;
        Some((entity.get()?, entity.get()))
    })
}

/// Visits each entity that a query matches, with its position in the world.
#[inline]
pub fn for_each_placed<D: ReadOnlyQueryData, F: QueryFilter>(
    world: &mut World,
    mut visit: impl FnMut(ROQueryItem<D>, Vec3),
) {
    let mut query = world.query_filtered::<(D, &Transform, Option<&ChildOf>), F>();

    for (item, transform, child_of) in query.iter(world) {
        let parent = child_of.and_then(|child_of| pose_in(world, child_of.parent()));
        let local = transform.translation;
        visit(item, parent.map_or(local, |pose| pose.transform_point(local)));
    }
}

/// Finds where entities are in the world now.
#[derive(SystemParam)]
pub struct Poses<'w, 's>(Query<'w, 's, LocalPose, Allow<Disabled>>);

type LocalPose = (&'static Transform, Option<&'static ChildOf>);

impl Poses<'_, '_> {
    /// `entity`'s pose, if it has a `Transform`.
    pub fn get(&self, entity: Entity) -> Option<GlobalTransform> {
        world_pose(entity, |entity| self.0.get(entity).ok())
    }

    /// The same as a `Transform`, which loses any shear.
    pub fn transform(&self, entity: Entity) -> Option<Transform> {
        match self.0.get(entity).ok()? {
            (&own, None) => Some(own),
            _ => Some(GlobalTransform::from(with_depth(self.get(entity)?)).compute_transform()),
        }
    }

    /// Where an entity with this `Transform` and parent is in the world.
    #[inline]
    pub fn position(&self, own: &Transform, child_of: Option<&ChildOf>) -> Vec3 {
        let parent = child_of.and_then(|child_of| self.get(child_of.parent()));
        parent.map_or(own.translation, |pose| pose.transform_point(own.translation))
    }
}

/// `pose` with a z axis, if it has none. 2D games often write a scale as `.extend(0.)`, which draws
/// well but can be neither inverted nor split into a rotation and a scale.
pub fn with_depth(pose: GlobalTransform) -> Affine3A {
    let mut affine = pose.affine();
    let axes = &mut affine.matrix3;
    if axes.z_axis.length_squared() < 1e-30 {
        let normal = axes.x_axis.cross(axes.y_axis).normalize_or(Vec3A::Z);
        axes.z_axis = if normal.z < 0. { -normal } else { normal };
    }
    affine
}

/// Converts between the world and the frame that an entity's `Transform` is in: its parent's.
#[derive(Clone, Debug)]
pub struct Frame(Option<Maps>);

#[derive(Clone, Debug)]
struct Maps {
    to_world: Affine3A,
    /// Zero if the parent is squashed flat. Its children all show in one place then anyway.
    to_local: Affine3A,
}

impl Frame {
    /// The frame of an entity with no parent. It changes no bit of anything.
    pub const WORLD: Self = Self(None);

    /// The frame of the children of an entity at `pose`.
    pub fn new(pose: Option<GlobalTransform>) -> Self {
        let usable = |pose: &GlobalTransform| pose.affine().is_finite() && *pose != default();
        Self(pose.filter(usable).map(|pose| {
            let to_world = with_depth(pose);
            let inverse = Some(to_world.inverse()).filter(Affine3A::is_finite);
            Maps { to_world, to_local: inverse.unwrap_or(Affine3A::ZERO) }
        }))
    }

    /// The frame that `entity` is in.
    pub fn of(world: &World, entity: Entity) -> Self {
        Self::new(
            world.get::<ChildOf>(entity).and_then(|child_of| pose_in(world, child_of.parent())),
        )
    }

    /// A local point, in the world.
    #[inline]
    pub fn point_to_world(&self, point: Vec3) -> Vec3 {
        self.0.as_ref().map_or(point, |maps| maps.to_world.transform_point3(point))
    }

    /// A world point, in this frame.
    #[inline]
    pub fn point_to_local(&self, point: Vec3) -> Vec3 {
        self.0.as_ref().map_or(point, |maps| maps.to_local.transform_point3(point))
    }

    /// A world velocity or offset, in this frame.
    #[inline]
    pub fn vector_to_local(&self, vector: Vec3) -> Vec3 {
        self.0.as_ref().map_or(vector, |maps| maps.to_local.transform_vector3(vector))
    }

    /// An angular velocity about the world's axes, in this frame. A mirror reverses it.
    #[inline]
    pub fn spin_to_local(&self, spin: Vec3) -> Vec3 {
        self.0.as_ref().map_or(spin, |Maps { to_local, .. }| {
            let rate = spin.length().copysign(to_local.matrix3.determinant());
            to_local.transform_vector3(spin).normalize_or_zero() * rate
        })
    }
}

/// The frames of some parents, noted before their children move so that query order cannot matter.
#[derive(Default)]
pub struct Frames(EntityHashMap<Frame>);

impl Frames {
    /// Replaces the frames with those that `children` are in.
    pub fn update<'a>(&mut self, children: impl IntoIterator<Item = &'a ChildOf>, poses: &Poses) {
        self.0.clear();
        for parent in children.into_iter().map(ChildOf::parent) {
            self.0.entry(parent).or_insert_with(|| Frame::new(poses.get(parent)));
        }
    }

    /// The frame of an entity with this parent, or none.
    #[inline]
    pub fn get(&self, child_of: Option<&ChildOf>) -> &Frame {
        child_of.and_then(|child_of| self.0.get(&child_of.parent())).unwrap_or(&Frame::WORLD)
    }
}

/// `entity`, and then each of its ancestors.
pub fn ancestors(world: &World, entity: Entity) -> impl Iterator<Item = Entity> {
    lineage(entity, |entity| world.get(entity).map(ChildOf::parent))
}
