//! The flat faces where a solid has been cut.

use bevy::math::{DVec2, DVec3};
use i_triangle::float::triangulatable::Triangulatable;

use super::cells::{Cells, Corner, Facet, Plane, Side, Triangle, area_vector};

/// How many triangles share a box, so that a plane can pass them all by.
const CLUSTER: usize = 32;

/// Adds a cap to the `facets` on either side of each wall, where that is within the solid.
pub fn with_caps(
    points: &[DVec3],
    solid: &[[u32; 3]],
    cells: &Cells,
    mut facets: Vec<Vec<Facet>>,
) -> Vec<Vec<Facet>> {
    let bounds = |cluster: &[[u32; 3]]| {
        let corners = cluster.as_flattened().iter().map(|&it| points[it as usize]);
        let min = corners.clone().fold(DVec3::MAX, DVec3::min);
        let max = corners.fold(DVec3::MIN, DVec3::max);
        (min.midpoint(max), (max - min) / 2. + 1e-9)
    };
    let clusters: Vec<_> = solid.chunks(CLUSTER).map(|it| (it, bounds(it))).collect();
    for (own, walls) in cells.walls.iter().enumerate() {
        for wall in walls.iter().filter(|wall| wall.neighbour > own) {
            let plane = wall.plane;
            let near = clusters.iter().filter(|(_, (middle, half))| {
                plane.height(*middle).abs() <= half.dot(plane.normal.abs())
            });
            let mut outlines = slice(points, near.flat_map(|it| it.0), plane);
            for other in walls.iter().filter(|other| other.neighbour != wall.neighbour) {
                for outline in outlines.iter_mut() {
                    other.plane.clip(outline);
                }
            }
            for [a, b, c] in fill(&outlines, plane) {
                let cap = |corners: [DVec3; 3]| Facet {
                    of: Triangle { vertices: [0; 3], side: Side::Inside },
                    order: u32::MAX,
                    corners: corners.map(Corner::from),
                };
                facets[own].push(cap([a, b, c]));
                facets[wall.neighbour].push(cap([a, c, b]));
            }
        }
    }
    facets
}

/// The loops in which `plane` meets a solid.
fn slice<'a>(
    points: &[DVec3],
    triangles: impl Iterator<Item = &'a [u32; 3]>,
    plane: Plane,
) -> Vec<Vec<Corner>> {
    let height = |vertex: u32| plane.height(points[vertex as usize]);
    // Each goes from one edge to another. An edge is its vertex behind the plane, and its vertex in front.
    let mut segments = Vec::new();
    for &[a, b, c] in triangles {
        let [up_a, up_b, up_c] = [a, b, c].map(|it| height(it) > 0.);
        let edges = [((a, b), (up_a, up_b)), ((b, c), (up_b, up_c)), ((c, a), (up_c, up_a))];
        let edge = |sides| edges.iter().find(|it| it.1 == sides).map(|it| it.0);
        segments.extend(
            edge((false, true))
                .zip(edge((true, false)))
                .map(|(from, to)| (from, Some((to.1, to.0)))),
        );
    }
    segments.sort_unstable();
    let mut loops = Vec::new();
    for first in 0..segments.len() {
        let mut next = Some(first);
        let mut outline = Vec::new();
        while let Some(((behind, ahead), end)) =
            next.and_then(|at| Some((segments[at].0, segments[at].1.take()?)))
        {
            outline.push(
                points[behind as usize]
                    .lerp(points[ahead as usize], height(behind) / (height(behind) - height(ahead)))
                    .into(),
            );
            let from_there = (segments.partition_point(|it| it.0 < end)..segments.len())
                .take_while(|&at| segments[at].0 == end);
            next = from_there.into_iter().find(|&at| segments[at].1.is_some());
        }
        if outline.len() >= 3 {
            loops.push(outline);
        }
    }
    loops
}

/// Triangles that fill `outlines` by the non-zero rule, and face as `plane` does.
fn fill(outlines: &[Vec<Corner>], plane: Plane) -> Vec<[DVec3; 3]> {
    let (u, v) = plane.normal.any_orthonormal_pair();
    let flat = |outline: &Vec<Corner>| {
        outline.iter().map(|it| [it.at.dot(u), it.at.dot(v)]).collect::<Vec<_>>()
    };
    let outlines: Vec<_> = outlines.iter().filter(|it| it.len() >= 3).map(flat).collect();
    let filled = outlines.triangulate().to_triangulation::<u32>();
    let point = |index: u32| DVec2::from(filled.points[index as usize]);
    let triangles = filled
        .indices
        .as_chunks()
        .0
        .iter()
        .map(|it| it.map(point).map(|at| plane.normal * plane.offset + u * at.x + v * at.y));
    triangles
        .map(
            |[a, b, c]| {
                if area_vector([a, b, c]).dot(plane.normal) < 0. { [a, c, b] } else { [a, b, c] }
            },
        )
        .collect()
}
