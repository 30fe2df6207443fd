//! Keeps the list of solids up to date with the entities that they belong to.

use core::hash::BuildHasher;
use std::sync::Arc;

use bevy::{
    ecs::system::SystemParam,
    math::{DMat3, DQuat, DVec3},
    platform::hash::FixedHasher,
    prelude::*,
};
use bevy_rubble_core::internal::{Warnings, is_in_range};

use crate::{
    law::Pose,
    model::Tracker,
    terrain::{
        law::{Block, Motion, Placement, Shape, Solid, Solids},
        model::{BoxForm, TerrainBox},
    },
};

/// What each kind of solid notes its entities with.
#[derive(SystemParam)]
pub(crate) struct Surveyor<'w> {
    pub solids: ResMut<'w, Solids>,
    warnings: Res<'w, Warnings>,
}

impl Surveyor<'_> {
    /// Notes a solid. `form` tells its shapes apart, and `shape` makes that from its scale. A
    /// physics engine may know its `motion` better than the tracker does.
    pub fn note(
        &mut self,
        entity: Entity,
        tracker: &Tracker,
        motion: Option<Motion>,
        form: u64,
        shape: impl FnOnce(DVec3) -> Arc<dyn Shape>,
    ) {
        let pose = tracker.pose();
        let has_speed = motion.is_some() || [tracker.velocity(), tracker.spin()] != [Vec3::ZERO; 2];
        let has_moved = tracker.has_jumped || tracker.from != Some(pose);
        let is_still = !has_moved && (!has_speed || self.solids.seconds == 0.);
        if is_still && self.solids.keep(entity, |solid| solid.pose == pose && solid.form == form) {
            return;
        }
        if !pose.is_usable() {
            return self.warnings.once(
                "A TerrainBox or a collider is no terrain, since its Transform is NaN or beyond ±1e12.",
            );
        }

        let is_flat = self.solids.is_flat;
        let start = tracker.from.unwrap_or(pose);
        let scale = scale_of(pose, is_flat);
        let is_rescaled = !scale_of(start, is_flat).abs_diff_eq(scale, 1e-5 * scale.max_element());
        let motion = if is_still || tracker.from.is_none() {
            Motion::Still
        } else if tracker.has_jumped || is_rescaled {
            Motion::Jumps
        } else {
            motion.unwrap_or(Motion::Moves { velocity: tracker.velocity(), spin: tracker.spin() })
        };
        let [from, to] = [start, pose].map(|pose| placement(pose, is_flat));
        let solid = Solid { entity, shape: shape(scale), from, to, motion, pose, form };
        self.solids.set(solid, tracker.from.is_some());
    }
}

fn seen(vector: Vec3, is_flat: bool) -> DVec3 {
    if is_flat { vector.as_dvec3().with_z(0.) } else { vector.as_dvec3() }
}

fn scale_of(pose: Pose, is_flat: bool) -> DVec3 {
    let length = |axis| seen(pose.axes.col(axis), is_flat).length();
    DVec3::new(length(0), length(1), if is_flat { 0. } else { length(2) })
}

/// A pose as a place and a turn. Its y keeps its direction, whatever mirrors or shears it.
fn placement(pose: Pose, is_flat: bool) -> Placement {
    let [x, y, z] = [0, 1, 2].map(|axis| seen(pose.axes.col(axis), is_flat));
    let up = y.try_normalize().or(z.cross(x).try_normalize()).unwrap_or(DVec3::Y);
    let across = |axis: DVec3| axis.reject_from_normalized(up).try_normalize();
    let front = if is_flat {
        DVec3::Z
    } else {
        across(z).or(across(x.cross(up))).unwrap_or(up.any_orthonormal_vector())
    };
    let rotation = DQuat::from_mat3(&DMat3::from_cols(up.cross(front), up, front)).normalize();
    Placement { center: seen(pose.position, is_flat), rotation }
}

pub(crate) fn note_boxes(
    mut surveyor: Surveyor,
    mut boxes: Query<(Entity, &mut TerrainBox, &mut Tracker)>,
) {
    let axes = if surveyor.solids.is_flat { 2 } else { 3 };
    for (entity, mut own, mut tracker) in &mut boxes {
        let TerrainBox { size, one_way, .. } = *own;
        if !is_in_range(size) || size.min_element() < 0. {
            surveyor.warnings.once(
                "A TerrainBox is ignored, since its `size` must be from 0 to 1e12 on each axis.",
            );
            continue;
        }
        let form = Some(BoxForm { size, one_way });
        if core::mem::replace(&mut own.bypass_change_detection().seen, form) != form {
            tracker.jump();
        }
        let form = FixedHasher.hash_one((size.to_array().map(f32::to_bits), one_way));
        surveyor.note(entity, &tracker, None, form, |scale| {
            Arc::new(Block { half: size.as_dvec3() * scale / 2., axes, one_way })
        });
    }
}
