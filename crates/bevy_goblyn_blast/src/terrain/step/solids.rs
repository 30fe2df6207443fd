//! Keeps the list of solids up to date with the entities that they belong to.

use std::sync::Arc;

use bevy::{
    ecs::{entity::EntityHashMap, system::SystemParam},
    math::{DMat3, DQuat, DVec3},
    prelude::*,
};
use bevy_rubble_core::internal::{
    checks::{MAX_MAGNITUDE, Warnings},
    determinism::scramble,
    geometry::Poses,
};

use crate::{
    law::BlastSpace,
    model::BlastState,
    terrain::{
        law::{Block, Motion, Placement, Shape, Solid, Solids, hash_of},
        model::{SolidPlace, TerrainBox},
    },
};

/// How [`Solids`] stands to the world, which may have been loaded or rolled back since it was made.
#[derive(Resource, Default)]
pub(crate) struct Survey {
    /// The step and the space that it was made for.
    made_for: (u32, BlastSpace),
    /// Set if it is being made anew: the hash of the places that the entities had.
    remade: Option<u64>,
}

pub(crate) fn begin(
    time: Res<Time>,
    state: Res<BlastState>,
    mut solids: ResMut<Solids>,
    mut survey: ResMut<Survey>,
) {
    let (steps, space) =
        core::mem::replace(&mut survey.made_for, (state.steps, state.settings.space));
    let is_stale = solids.hash != state.solids_hash || space != state.settings.space;
    survey.remade = is_stale.then_some(0);
    if is_stale {
        *solids = default();
    }
    solids.begin(state.settings.delta_secs_f32(&time));
    solids.may_block |= !solids.is_empty() && steps.wrapping_add(1) != state.steps;
}

/// Returns whether solids have come or gone, and it is not known where.
pub(crate) fn finish(
    mut state: ResMut<BlastState>,
    mut solids: ResMut<Solids>,
    survey: Res<Survey>,
) -> bool {
    solids.finish();
    solids.may_block |= survey.remade.is_some() && !solids.is_empty();
    let hash = core::mem::replace(&mut state.solids_hash, solids.hash);
    survey.remade.is_some_and(|found| found != hash)
}

/// What one kind of solid notes its entities with. The `Local`s only save time.
#[derive(SystemParam)]
pub(crate) struct Surveyor<'w, 's> {
    commands: Commands<'w, 's>,
    solids: ResMut<'w, Solids>,
    survey: ResMut<'w, Survey>,
    state: Res<'w, BlastState>,
    warnings: Res<'w, Warnings>,
    poses: Poses<'w, 's>,
    /// The entities of this kind, and a sum over them.
    members: Local<'s, (Vec<Entity>, u64)>,
    /// Each parent's pose, and the step in which that last changed.
    parents: Local<'s, EntityHashMap<(Option<GlobalTransform>, u32)>>,
    last_parent: Local<'s, Option<(Entity, bool)>>,
}

/// What an entity tells of its solid.
pub(crate) struct Form {
    pub shape: Arc<dyn Shape>,
    /// Whether the game has replaced or reshaped it.
    pub is_new: bool,
    /// The velocity of its origin, and its spin, if a physics engine moves it.
    pub velocity: Option<(Vec3, Vec3)>,
}

impl Surveyor<'_, '_> {
    /// Starts on `members`, each with whether it is a child. Returns whether every one must be noted.
    pub fn begin<I: Iterator<Item = (Entity, bool)>>(&mut self, members: impl Fn() -> I) -> bool {
        let sum = members().fold(0u64, |sum, (entity, is_child)| {
            sum.wrapping_add(scramble(entity.to_bits()) >> u8::from(is_child))
        });
        *self.last_parent = None;
        if sum == self.members.1 {
            return self.survey.remade.is_some();
        }
        let mut now: Vec<_> = members().map(|(entity, _)| entity).collect();
        now.sort_unstable();
        for &entity in self.members.0.iter().filter(|entity| now.binary_search(entity).is_err()) {
            self.solids.remove(entity);
            // If it is enabled again, it is new.
            self.commands.entity(entity).queue_silenced(|mut gone: EntityWorldMut| {
                gone.get_mut::<SolidPlace>().into_iter().for_each(|mut place| place.last = None);
            });
        }
        *self.members = (now, sum);
        self.parents.clear();
        true
    }

    /// Whether an entity may be elsewhere than in the last step.
    #[inline]
    pub fn has_moved(
        &mut self,
        place: &SolidPlace,
        transform: &Transform,
        child_of: Option<Ref<ChildOf>>,
    ) -> bool {
        child_of.is_some_and(|it| self.parent_has_moved(it.parent()) || it.is_changed())
            || place.is_shifted
            || place.transform != *transform
    }

    /// Whether an entity is listed with another shape. A rollback inserts the same one again.
    #[cfg(any(feature = "avian2d", feature = "avian3d"))]
    pub fn is_reshaped(&self, entity: Entity, shape: &dyn Shape) -> bool {
        self.solids.get(entity).is_some_and(|solid| solid.shape.address() != shape.address())
    }

    fn parent_has_moved(&mut self, parent: Entity) -> bool {
        if self.last_parent.is_none_or(|(last, _)| last != parent) {
            let now = (self.poses.get(parent), self.state.steps);
            let known = self.parents.entry(parent).or_insert(now);
            *known = if known.0 == now.0 { *known } else { now };
            *self.last_parent = Some((parent, known.1 == now.1));
        }
        self.last_parent.is_some_and(|(_, has_moved)| has_moved)
    }

    /// Notes where an entity is. `form` is given its scale and the number of axes, and gives `None` if it is no solid.
    pub fn note(
        &mut self,
        entity: Entity,
        transform: &Transform,
        place: &mut SolidPlace,
        form: impl FnOnce(Vec3, usize) -> Option<Form>,
    ) {
        let flat = self.state.settings.space.is_flat();
        let pose = self.poses.get(entity).unwrap_or_default();
        let is_usable = pose.to_matrix().to_cols_array().iter().all(|it| it.abs() <= MAX_MAGNITUDE);
        self.warnings.once_if(
            !is_usable,
            "A TerrainBox or a collider is no terrain, since its Transform is NaN or beyond ±1e12.",
        );
        let (to, scale) = placement(pose, flat);
        let form = form(scale, if flat { 2 } else { 3 }).filter(|_| is_usable);
        let new = SolidPlace {
            last: form.is_some().then_some(to),
            transform: *transform,
            scale,
            is_shifted: false,
        };
        let old = core::mem::replace(place, new);
        if let (Some(hash), Some(last)) = (&mut self.survey.remade, old.last) {
            *hash = hash.wrapping_add(hash_of(last));
        }
        let Some(Form { shape, is_new, velocity }) = form else {
            return self.solids.remove(entity);
        };

        let listed = self.solids.get(entity);
        let last = old.last;
        let is_reshaped = is_new || !old.scale.abs_diff_eq(scale, 1e-5 * scale.max_element());
        let motion = match last {
            None => Motion::Still,
            Some(_) if is_reshaped || old.is_shifted => Motion::Jumps,
            Some(last) if last != to && self.solids.dt == 0. => Motion::Jumps,
            Some(last) if (last != to || velocity.is_some()) && self.solids.dt > 0. => {
                Motion::Moves(velocity)
            }
            Some(_) if listed.is_some_and(|solid| solid.to == to) => return,
            Some(_) => Motion::Still,
        };
        self.solids.set(
            Solid { entity, shape, from: last.unwrap_or(to), to, motion },
            last.is_some() && !is_reshaped,
        );
    }
}

/// A pose as a place, a turn and a scale. Its y keeps its direction, whatever mirrors or shears it.
fn placement(pose: GlobalTransform, flat: bool) -> (Placement, Vec3) {
    let seen = |vector: Vec3A| if flat { vector.as_dvec3().with_z(0.) } else { vector.as_dvec3() };
    let (affine, matrix) = (pose.affine(), pose.affine().matrix3);
    let [x, y, z] = [matrix.x_axis, matrix.y_axis, matrix.z_axis].map(seen);
    let up = y.try_normalize().or(z.cross(x).try_normalize()).unwrap_or(DVec3::Y);
    let across = |axis: DVec3| axis.reject_from_normalized(up).try_normalize();
    let front = if flat {
        DVec3::Z
    } else {
        across(z).or(across(x.cross(up))).unwrap_or(up.any_orthonormal_vector())
    };
    let rotation = DQuat::from_mat3(&DMat3::from_cols(up.cross(front), up, front)).normalize();
    let scale = DVec3::new(x.length(), y.length(), if flat { 0. } else { z.length() });
    (Placement { center: seen(affine.translation), rotation }, scale.as_vec3())
}

pub(crate) fn note_boxes(
    mut surveyor: Surveyor,
    warnings: Res<Warnings>,
    members: Query<(Entity, Has<ChildOf>), (With<TerrainBox>, With<Transform>, With<SolidPlace>)>,
    mut boxes: Query<(Entity, &mut TerrainBox, &Transform, Option<Ref<ChildOf>>, &mut SolidPlace)>,
) {
    let notes_all = surveyor.begin(|| members.iter());
    boxes.iter_mut().for_each(|(entity, mut own, transform, child_of, mut place)| {
        let TerrainBox { size, one_way, seen } = *own;
        let is_new = seen != Some((size, one_way));
        if !(surveyor.has_moved(&place, transform, child_of) || is_new || notes_all) {
            return;
        }
        own.bypass_change_detection().seen = Some((size, one_way));
        let is_usable =
            size.cmpge(Vec3::ZERO).all() && size.cmple(Vec3::splat(MAX_MAGNITUDE)).all();
        warnings.once_if(
            !is_usable,
            "A TerrainBox is ignored, since its `size` must be from 0 to 1e12 on each axis.",
        );
        surveyor.note(entity, transform, &mut place, |scale, axes| {
            let shape =
                Arc::new(Block { half: size.as_dvec3() * scale.as_dvec3() / 2., axes, one_way });
            is_usable.then_some(Form { shape, is_new, velocity: None })
        });
    });
}
