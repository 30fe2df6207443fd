//! Views from 2D cameras.

use bevy::{
    camera::{CameraProjection, ScalingMode, SubCameraView, visibility::RenderLayers},
    ecs::system::SystemParam,
    prelude::*,
};

use crate::law::{Bounds, View};

#[derive(SystemParam)]
pub(super) struct Cameras<'w, 's> {
    cameras: Query<'w, 's, (&'static Camera, &'static Projection)>,
    flat: Query<'w, 's, (Entity, &'static Camera, &'static Transform), With<Camera2d>>,
    layers: Query<'w, 's, &'static RenderLayers>,
}

impl Cameras<'_, '_> {
    /// The camera that `RockfieldView::Auto` means for `field`.
    pub fn choose(&self, field: Entity) -> Option<Entity> {
        let layers = |entity| self.layers.get(entity).unwrap_or_default();
        let seeing = (self.flat.iter()).filter(|(entity, camera, _)| {
            camera.is_active && layers(*entity).intersects(layers(field))
        });
        // Cameras of different windows may share an order, and query order must not decide.
        let first = seeing.min_by_key(|(_, camera, pose)| {
            (camera.order, pose.translation.to_array().map(f32::to_bits))
        });
        first.map(|(entity, ..)| entity)
    }

    /// What `camera` shows from `pose`.
    pub fn view(&self, camera: Entity, pose: &GlobalTransform) -> Option<View> {
        let (camera, Projection::Orthographic(projection)) = self.cameras.get(camera).ok()? else {
            return None;
        };
        let area = area(camera, projection)?;
        let area = camera.sub_camera_view.map_or(Some(area), |part| sub_area(area, part))?;
        let center = pose.transform_point(area.center().extend(0.)).xy();
        let axes = pose.affine().matrix3;
        let [right, up] =
            [axes.x_axis.xy() * area.half_size().x, axes.y_axis.xy() * area.half_size().y];
        let reach = right.abs() + up.abs();
        Some(View {
            bounds: Bounds::flat(center - reach, center + reach),
            half_sides: Some([right, up]),
        })
    }
}

/// The projection's own `area` is a frame old in a fixed schedule, and unset without a renderer.
fn area(camera: &Camera, projection: &OrthographicProjection) -> Option<Rect> {
    let size = match (camera.logical_viewport_size(), projection.scaling_mode) {
        (Some(size), _) if size.min_element() > 0. => size,
        (Some(_), _) => return None,
        (None, ScalingMode::Fixed { .. }) => Vec2::ONE,
        (None, _) => {
            let unset = OrthographicProjection::default_2d().area;
            return (projection.area != unset).then_some(projection.area);
        }
    };
    let mut current = projection.clone();
    current.update(size.x, size.y);
    Some(current.area)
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
