//! Makes a solid into a wall, by giving it a second surface a little way inside the first.

use bevy::{
    math::{DMat3, DVec3, bounding::Aabb3d},
    prelude::*,
};
use bevy_rubble_core::internal::Tree;

use super::{
    cells::{Side, Triangle, area_vector},
    solid::Solid,
};

/// The wall's thickness, as a share of the solid's least side.
const THICKNESS: f64 = 1. / 20.;
/// The most of the way through a thin place that the inner surface goes, so that it never comes out
/// on the far side.
const MOST_THROUGH: f64 = 0.45;

/// Adds the inner surface to a `solid` and its model.
pub fn hollow_out(points: &mut Vec<DVec3>, triangles: &mut Vec<Triangle>, solid: &mut Solid) {
    let places = points.clone();
    let corners = |vertices: [u32; 3]| vertices.map(|vertex| places[vertex as usize]);
    let tree = Tree::new(solid.triangles.iter().map(|&vertices| around(corners(vertices))));
    let Some(bounds) = tree.bounds() else { return };
    let thickness = THICKNESS * f64::from((bounds.max - bounds.min).min_element());

    let first = points.len() as u32;
    for (vertex, way) in (0..).zip(ways_in(&places, &solid.triangles)) {
        let start = places[vertex as usize];
        let probe = way * (thickness / MOST_THROUGH);
        let mut free = 1f64;
        if way != DVec3::ZERO {
            tree.overlapping(around([start, start + probe]), |index| {
                if !solid.triangles[index].contains(&vertex) {
                    free =
                        free.min(exit(start, probe, corners(solid.triangles[index])).unwrap_or(1.));
                }
            });
        }
        points.push(start + probe * free * MOST_THROUGH);
    }
    solid.shells.extend_from_within(..);
    for index in 0..solid.triangles.len() {
        let [a, b, c] = solid.triangles[index].map(|vertex| first + vertex);
        solid.triangles.push([a, c, b]);
        triangles.push(Triangle { vertices: [a, c, b], side: Side::Inside });
    }
}

fn around<const N: usize>(points: [DVec3; N]) -> Aabb3d {
    Aabb3d::from_point_cloud(Isometry3d::IDENTITY, points.into_iter().map(DVec3::as_vec3))
}

/// For each vertex, the way in that comes nearest to taking it 1 behind each of its faces.
fn ways_in(places: &[DVec3], triangles: &[[u32; 3]]) -> Vec<DVec3> {
    // Least squares. The small diagonal keeps a vertex of a flat face from sliding along that.
    let mut sums = vec![(DMat3::from_diagonal(DVec3::splat(1e-4)), DVec3::ZERO); places.len()];
    for vertices in triangles {
        let corners = vertices.map(|vertex| places[vertex as usize]);
        let normal = area_vector(corners).normalize_or_zero();
        for &vertex in vertices {
            let (squares, normals) = &mut sums[vertex as usize];
            *squares += DMat3::from_cols(normal * normal.x, normal * normal.y, normal * normal.z);
            *normals += normal;
        }
    }
    sums.into_iter()
        .map(|(squares, normals)| -(squares.inverse() * normals).clamp_length_max(2.))
        .collect()
}

/// The share of a `way` from `start` at which it goes out through a triangle, if it does.
fn exit(start: DVec3, way: DVec3, corners: [DVec3; 3]) -> Option<f64> {
    let [a, b, c] = corners.map(|corner| corner - start);
    let normal = area_vector(corners);
    let slack = -1e-6 * normal.dot(way);
    let is_through =
        [(a, b), (b, c), (c, a)].iter().all(|(from, to)| from.cross(*to).dot(way) >= slack);
    Some(normal.dot(a) / normal.dot(way))
        .filter(|&share| is_through && normal.dot(way) > 0. && share >= 0.)
}
