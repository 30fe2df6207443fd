//! Views from cameras.

use bevy::{
    camera::{CameraProjection, ScalingMode, SubCameraView, visibility::RenderLayers},
    ecs::system::SystemParam,
    prelude::*,
};

use bevy_rubble_core::{Prefer3dCamera, internal::Warnings};

use crate::{
    law::{Bounds, View},
    perspective::law::Sight,
};

#[derive(SystemParam)]
pub(super) struct Cameras<'w, 's> {
    cameras: Query<'w, 's, (&'static Camera, &'static Projection, Has<Camera3d>, Has<Camera2d>)>,
    preferring_3d: Query<'w, 's, (), With<Prefer3dCamera>>,
    warnings: Res<'w, Warnings>,
    choices:
        Query<'w, 's, (Entity, &'static Camera, &'static Transform, Has<Camera3d>), ShowsWorld>,
    layers: Query<'w, 's, &'static RenderLayers>,
}

type ShowsWorld = Or<(With<Camera2d>, With<Camera3d>)>;

impl Cameras<'_, '_> {
    /// The camera that `RockfieldView::Auto` means for `field`.
    pub fn choose(&self, field: Entity, has_range: bool) -> Option<Entity> {
        let is_marked = self.preferring_3d.contains(field);
        let prefers_3d = has_range || is_marked;
        let layers = |entity| self.layers.get(entity).unwrap_or_default();
        let seeing =
            || self.choices.iter().filter(|(entity, ..)| layers(*entity).intersects(layers(field)));
        // While the camera that it would take is switched off, its field holds still.
        let is_3d_wanted = prefers_3d || seeing().all(|(.., is_3d)| is_3d);
        let is_2d_wanted = !is_marked || !seeing().any(|(.., is_3d)| is_3d);
        let seeing = seeing().filter(|&(_, camera, _, is_3d)| {
            camera.is_active && if is_3d { is_3d_wanted } else { is_2d_wanted }
        });
        // Cameras of different windows may share an order, and query order must not decide.
        let first = seeing.min_by_key(|&(_, camera, pose, is_3d)| {
            (is_3d != prefers_3d, camera.order, pose.translation.to_array().map(f32::to_bits))
        });
        first.map(|(entity, ..)| entity)
    }

    /// What `camera` shows from `pose`. A 3D view has no range yet. A flat field's rocks are at
    /// `lowest_z` or nearer.
    pub fn view(
        &self,
        camera: Entity,
        pose: &GlobalTransform,
        prefers_3d: bool,
        lowest_z: f32,
    ) -> Option<View> {
        let (camera, projection, is_3d, is_2d) = self.cameras.get(camera).ok()?;
        let (area, near, far, has_perspective) = match projection {
            Projection::Orthographic(it) => (area(camera, it, is_3d)?, it.near, it.far, false),
            Projection::Perspective(it) => (area_at_1(camera, it)?, 0., it.far, true),
            Projection::Custom(it) => {
                let [near, further] = [1., 2.].map(|distance| area_from_corners(&**it, distance));
                let has_perspective = further.height() > 1.5 * near.height();
                (near, if has_perspective { 0. } else { -it.far() }, it.far(), has_perspective)
            }
        };
        let area = camera.sub_camera_view.map_or(Some(area), |part| sub_area(area, part))?;
        if has_perspective && is_2d && !prefers_3d {
            let view = seen_of_plane(area, pose, lowest_z);
            self.warnings.once_if(view.is_none(), "A Rockfield holds still, since its Camera2d has a perspective projection and does not look down on its `depth`. Give the camera a higher z.");
            return view;
        }
        let looks_along_z =
            || pose.affine().matrix3.z_axis.normalize_or(Vec3A::Z).xy().length() < 1e-4;
        if has_perspective || is_3d && (prefers_3d || !looks_along_z()) {
            let (scale, rotation, eye) = pose.to_scale_rotation_translation();
            let stretch = scale.xy().abs() / if has_perspective { scale.z.abs() } else { 1. };
            let area = Rect { min: area.min * stretch, max: area.max * stretch };
            return Some(View::from_eye(
                eye,
                Sight { rotation, area, has_perspective, near, far, range: 0. },
            ));
        }
        let center = pose.transform_point(area.center().extend(0.)).xy();
        let axes = pose.affine().matrix3;
        let [right, up] =
            [axes.x_axis.xy() * area.half_size().x, axes.y_axis.xy() * area.half_size().y];
        let reach = right.abs() + up.abs();
        Some(View {
            bounds: Bounds::flat(center - reach, center + reach),
            half_sides: Some([right, up]),
            sight: None,
        })
    }
}

/// The projection's own `area` is a frame old in a fixed schedule, and unset without a renderer.
fn area(camera: &Camera, projection: &OrthographicProjection, is_3d: bool) -> Option<Rect> {
    let size = match (camera.logical_viewport_size(), projection.scaling_mode) {
        (Some(size), _) if size.min_element() > 0. => size,
        (Some(_), _) => return None,
        (None, ScalingMode::Fixed { .. }) => Vec2::ONE,
        (None, _) => {
            let unset = OrthographicProjection::default_2d().area;
            if projection.area != unset
                || !is_3d
                || matches!(projection.scaling_mode, ScalingMode::WindowSize)
            {
                return (projection.area != unset).then_some(projection.area);
            }
            // As a perspective camera with no viewport does, it takes the projection's own shape.
            projection.area.size()
        }
    };
    let mut current = projection.clone();
    current.update(size.x, size.y);
    Some(current.area)
}

/// What a custom projection shows at a distance.
fn area_from_corners(projection: &dyn CameraProjection, distance: f32) -> Rect {
    let corners = projection.get_frustum_corners(-distance, -distance);
    corners.iter().fold(Rect::EMPTY, |area, corner| area.union_point(corner.xy()))
}

/// What a perspective camera, which shows `area` at a distance of 1, sees of the plane at `z`.
fn seen_of_plane(area: Rect, pose: &GlobalTransform, z: f32) -> Option<View> {
    let corners = [area.min, area.max, area.min.with_x(area.max.x), area.max.with_x(area.min.x)];
    let seen = corners.into_iter().try_fold(Rect::EMPTY, |seen, corner| {
        let ray = pose.affine().transform_vector3(corner.extend(-1.));
        let distance = (z - pose.translation().z) / ray.z;
        (distance > 0. && distance.is_finite())
            .then(|| seen.union_point((pose.translation() + ray * distance).xy()))
    })?;
    Some(View::upright(Bounds::flat(seen.min, seen.max)))
}

/// What a perspective camera shows at a distance of 1.
fn area_at_1(camera: &Camera, projection: &PerspectiveProjection) -> Option<Rect> {
    let size = camera.logical_viewport_size().unwrap_or(Vec2::new(projection.aspect_ratio, 1.));
    let half_size = Vec2::new(size.x / size.y, 1.) * ops::tan(projection.fov / 2.);
    (size.min_element() > 0.).then_some(Rect { min: -half_size, max: half_size })
}

/// What a camera with a `sub_camera_view` shows. Bevy keeps `area`'s height and middle, gives it
/// the shape of `full_size`, and shows a part of that.
fn sub_area(area: Rect, part: SubCameraView) -> Option<Rect> {
    let full = part.full_size.as_vec2();
    let rightward_and_down = area.height() / full.y * Vec2::new(1., -1.);
    let corner = |pixel: Vec2| area.center() + (pixel - full / 2.) * rightward_and_down;
    let shown = Rect::from_corners(corner(part.offset), corner(part.offset + part.size.as_vec2()));
    (full.min_element() > 0.).then_some(shown)
}
