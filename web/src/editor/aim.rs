//! Finds what the visitor has tapped.

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_rockfield::prelude::*;

use super::files::Scene;

#[derive(SystemParam)]
pub struct Aim<'w, 's> {
    camera: Single<'w, 's, (&'static Camera, &'static GlobalTransform)>,
    rocks: RockQuery<'w, 's>,
    children: Query<'w, 's, &'static Children>,
    drawn: Query<'w, 's, (&'static Mesh3d, &'static GlobalTransform)>,
    meshes: Res<'w, Assets<Mesh>>,
}

impl Aim<'_, '_> {
    /// The place under a `point` of the canvas. In 3D it is on the `victim` or a rock, or else as far away as the origin.
    pub fn place(&self, point: Vec2, scene: &Scene, victim: Option<Entity>) -> Option<Vec3> {
        let (camera, pose) = *self.camera;
        let ray = camera.viewport_to_world(pose, point).ok()?;
        if !scene.is_3d() {
            return Some(ray.origin.with_z(0.));
        }
        let far = 100. * scene.scale;
        let distance = match victim {
            Some(victim) => self.distance_to(victim, ray),
            None => {
                self.rocks.cast(ray.origin, ray.get_point(far), 0.).map(|hit| hit.fraction * far)
            }
        };
        Some(ray.get_point(distance.unwrap_or(pose.translation().length())))
    }

    /// Bevy's `MeshRayCast` would bring all of its picking into the download.
    fn distance_to(&self, victim: Entity, ray: Ray3d) -> Option<f32> {
        let mut distances = Vec::new();
        for (mesh, pose) in self.drawn.iter_many(self.children.iter_descendants(victim)) {
            let Some(Ok(triangles)) = self.meshes.get(mesh).map(Mesh::triangles) else { continue };
            for triangle in triangles {
                let corners = triangle.vertices.map(|corner| pose.transform_point(corner));
                distances.extend(crossing(ray, corners));
            }
        }
        distances.into_iter().reduce(f32::min)
    }
}

/// How far along a `ray` it goes through a triangle.
fn crossing(ray: Ray3d, [a, b, c]: [Vec3; 3]) -> Option<f32> {
    let normal = Dir3::new((b - a).cross(c - a)).ok()?;
    let distance = ray.intersect_plane(a, InfinitePlane3d { normal })?;
    let point = ray.get_point(distance);
    let is_within = |from: Vec3, to: Vec3| (to - from).cross(point - from).dot(*normal) >= 0.;
    (is_within(a, b) && is_within(b, c) && is_within(c, a)).then_some(distance)
}
