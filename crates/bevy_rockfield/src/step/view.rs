//! Turns each field's views into this step's regions.

use core::mem::swap;

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_rubble_core::internal::{
    checks::{Checked, Ron, check, check_vector},
    geometry::Poses,
};

use crate::{
    law::{ART_REACH, Bounds, Region, View, count_measure, follow_views, lag_margin},
    model::{Rockfield, RockfieldState, RockfieldView, capacity},
};

/// Steps that a new field waits for a view before it warns. Windows take a few to open.
const STEPS_BEFORE_WARNING: u32 = 30;

#[derive(SystemParam)]
pub(super) struct ViewSources<'w, 's> {
    poses: Poses<'w, 's>,
    enabled: Query<'w, 's, ()>,
    #[cfg(feature = "camera")]
    cameras: super::camera::Cameras<'w, 's>,
}

impl ViewSources<'_, '_> {
    /// Adds a region for each part of `view` that exists and is not empty.
    fn find(&self, field: Entity, view: &RockfieldView, found: &mut Vec<Region>) -> Checked {
        let upright = |bounds| View { bounds, half_sides: None };
        let around = |center: Vec3, size: Vec3| {
            upright(Bounds { min: center - size / 2., max: center + size / 2. })
        };
        let view = match *view {
            RockfieldView::Auto => self.camera_view(field, None),
            RockfieldView::Camera(camera) => self.camera_view(field, Some(camera)),
            // Bevy's empty rectangle is inside out and infinite.
            RockfieldView::Rect(Rect::EMPTY) => None,
            RockfieldView::Rect(rect) => Some(upright(Bounds::flat(rect.min, rect.max))),
            RockfieldView::Box { center, size } => Some(around(center, size)),
            RockfieldView::BoxAround { entity, size } => {
                self.pose(entity).map(|pose| around(pose.translation(), size))
            }
            RockfieldView::Union(ref views) => {
                return views.iter().try_for_each(|view| self.find(field, view, found));
            }
        };
        let Some(view) = view else { return Ok(()) };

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
            found.push(Region { view, bounds, motion: Vec3::ZERO });
        }
        Ok(())
    }

    fn pose(&self, entity: Entity) -> Option<GlobalTransform> {
        self.poses.get(entity).filter(|_| self.enabled.contains(entity))
    }

    #[cfg(feature = "camera")]
    fn camera_view(&self, field: Entity, camera: Option<Entity>) -> Option<View> {
        let camera = camera.or_else(|| self.cameras.choose(field))?;
        self.cameras.view(camera, &self.pose(camera)?)
    }

    #[cfg(not(feature = "camera"))]
    fn camera_view(&self, _: Entity, _: Option<Entity>) -> Option<View> {
        None
    }
}

/// `camera_lags` is whether frames are drawn with a camera that has moved since the step.
pub(super) fn update_regions(
    InMut(camera_lags): InMut<bool>,
    time: Res<Time>,
    sources: ViewSources,
    mut fields: Query<(Entity, &Rockfield, &RockfieldView, &mut RockfieldState)>,
    mut found: Local<Vec<Region>>,
) {
    let lag = camera_lags.then(|| time.delta_secs());
    for (entity, field, view, state) in &mut fields {
        let state = state.into_inner();
        state.running = false;
        found.clear();
        let outcome = (field.validate())
            .and_then(|()| sources.find(entity, view, &mut found))
            .and_then(|()| advance(field, state, &mut found, lag));

        if let Err(error) = &outcome
            && state.reported != Some(error.setting)
        {
            error!("Rockfield {entity} is on hold: {error}");
        }
        state.reported = outcome.err().map(|error| error.setting);
        if state.regions.is_empty() && state.reported.is_none() {
            state.waited = state.waited.saturating_add(1);
            if state.waited == STEPS_BEFORE_WARNING {
                warn!(
                    "Rockfield {entity} has found no view in {view:?}. It needs an active 2D camera on its \
                     render layers (and the `camera` feature), or a rectangle or box that is not empty."
                );
            }
        }
    }
}

/// Adds margins to the views in `next`, and makes them the current regions.
fn advance(
    field: &Rockfield,
    state: &mut RockfieldState,
    next: &mut [Region],
    lag: Option<f32>,
) -> Checked {
    let last = &mut state.regions;
    let Some(first) = next.first().map(|first| first.view) else { return Ok(()) };
    let rock_margin = ART_REACH * field.radius.max;
    let margin = rock_margin + field.margin;
    let density = field.density_over(count_measure(&first, rock_margin, margin));
    let rock_travel = lag.map(|dt| field.velocities(first.bounds.is_flat()).fastest() * dt);
    for (index, region) in next.iter_mut().enumerate() {
        let extra =
            rock_travel.map_or(0., |travel| lag_margin(&region.view, last.get(index), travel));
        region.bounds = region.view.bounds.grown(margin + extra);
    }
    let rocks = capacity(density, next).round();
    check(
        rocks <= Rockfield::MAX_ROCKS.into(),
        "amount",
        format_args!("enough for {} rocks in and around this view", Ron(rocks as f32)),
        format_args!("enough for at most {}", Rockfield::MAX_ROCKS),
    )?;

    // Parallax carries rocks along with the view, so the law must not see that part of its motion.
    state.carry = follow_views(last, next) * (1. - field.parallax);
    last.iter_mut().for_each(|region| region.shift(state.carry));
    swap(last, &mut state.old_regions);
    state.regions.clear();
    state.regions.extend_from_slice(next);
    (state.density, state.running) = (density, true);
    Ok(())
}
