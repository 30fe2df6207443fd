//! Finds the views that a `RockfieldView` names.

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_rubble_core::internal::{Checked, Poses, Ron, check, check_vector};

use crate::{
    law::{Bounds, Region, View},
    model::{Rockfield, RockfieldView},
    perspective::step::with_range,
};

#[derive(SystemParam)]
pub(super) struct ViewSources<'w, 's> {
    poses: Poses<'w, 's>,
    enabled: Query<'w, 's, ()>,
    #[cfg(feature = "camera")]
    cameras: super::camera::Cameras<'w, 's>,
}

impl ViewSources<'_, '_> {
    /// Adds a region for each part of `view` that exists and is not empty. `first_sight` is the
    /// state's.
    pub fn find(
        &self,
        field @ (_, settings): (Entity, &Rockfield),
        view: &RockfieldView,
        first_sight: &mut Option<(f32, f32)>,
        found: &mut Vec<Region>,
    ) -> Checked {
        let upright = View::upright;
        let was_3d = first_sight.is_some();
        let around = |center: Vec3, size: Vec3| {
            upright(Bounds { min: center - size / 2., max: center + size / 2. })
        };
        let view = match *view {
            RockfieldView::Auto => self.camera_view(field, None, was_3d),
            RockfieldView::Camera(camera) => self.camera_view(field, Some(camera), was_3d),
            // Bevy's empty rectangle is inside out and infinite.
            RockfieldView::Rect(Rect::EMPTY) => None,
            RockfieldView::Rect(rect) => Some(upright(Bounds::flat(rect.min, rect.max))),
            RockfieldView::Box { center, size } => Some(around(center, size)),
            RockfieldView::BoxAround { entity, size } => {
                self.pose(entity).map(|pose| around(pose.translation(), size))
            }
            RockfieldView::Union(ref views) => {
                return views
                    .iter()
                    .try_for_each(|view| self.find(field, view, first_sight, found));
            }
        };
        let Some(view) = view.map(|view| with_range(view, settings, first_sight)) else {
            return Ok(());
        };

        let bounds = view.bounds;
        check_vector("view size", bounds.size())?;
        check_vector("view center", bounds.center())?;
        check(
            bounds.size().min_element() >= 0.,
            "view size",
            Ron(bounds.size()),
            "0 or more on each axis",
        )?;
        let alike = found.first().is_none_or(|first| first.bounds.is_flat() == bounds.is_flat());
        check(alike, "view", "a union of 2D and 3D views", "all 2D or all 3D")?;
        if view.measure() > 0. && bounds.measure() > 0. {
            found.push(Region { view, bounds, ..default() });
        }
        Ok(())
    }

    fn pose(&self, entity: Entity) -> Option<GlobalTransform> {
        self.poses.get(entity).filter(|_| self.enabled.contains(entity))
    }

    #[cfg(feature = "camera")]
    fn camera_view(
        &self,
        (field, settings): (Entity, &Rockfield),
        camera: Option<Entity>,
        was_3d: bool,
    ) -> Option<View> {
        let has_range = settings.range.is_some();
        let camera = camera.or_else(|| self.cameras.choose(field, has_range))?;
        // An orthographic camera that turns through looking along z stays 3D.
        self.cameras.view(camera, &self.pose(camera)?, has_range || was_3d, settings.depth.min)
    }

    #[cfg(not(feature = "camera"))]
    fn camera_view(&self, _: (Entity, &Rockfield), _: Option<Entity>, _: bool) -> Option<View> {
        None
    }
}
