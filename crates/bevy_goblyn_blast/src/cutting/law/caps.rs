//! The flat faces where a solid has been cut.

use bevy::math::{DVec2, DVec3};
use i_triangle::float::triangulatable::Triangulatable;

use super::{
    cells::{Cells, Corner, Facet, Plane, Side, Triangle, area_vector},
    solid::Solid,
    tangles::{Counting, is_tangled},
};

/// How many triangles share a box, so that a plane can pass them all by.
const CLUSTER: usize = 32;

struct Cluster<'a> {
    triangles: &'a [[u32; 3]],
    middle: DVec3,
    half_size: DVec3,
}

impl<'a> Cluster<'a> {
    fn new(points: &[DVec3], triangles: &'a [[u32; 3]]) -> Self {
        let corners = triangles.as_flattened().iter().map(|&vertex| points[vertex as usize]);
        let min = corners.clone().fold(DVec3::MAX, DVec3::min);
        let max = corners.fold(DVec3::MIN, DVec3::max);
        Self { triangles, middle: min.midpoint(max), half_size: (max - min) / 2. + 1e-9 }
    }

    fn meets(&self, plane: Plane) -> bool {
        plane.height(self.middle).abs() <= self.half_size.dot(plane.normal.abs())
    }
}

/// Where a plane meets one shell of a solid.
struct Loop {
    shell: u32,
    corners: Vec<Corner>,
}

/// Adds a cap to the `facets` on either side of each wall, where that is within the solid.
pub fn with_caps(
    points: &[DVec3],
    solid: &Solid,
    cells: &Cells,
    simplifies_heaps: bool,
    mut facets: Vec<Vec<Facet>>,
) -> Vec<Vec<Facet>> {
    let clusters: Vec<_> =
        solid.triangles.chunks(CLUSTER).map(|some| Cluster::new(points, some)).collect();
    let cap = |corners: [DVec3; 3]| Facet {
        of: Triangle { vertices: [0; 3], side: Side::Inside },
        order: u32::MAX,
        corners: corners.map(Corner::from),
    };
    for (own, walls) in cells.walls.iter().enumerate() {
        for wall in walls.iter().filter(|wall| wall.neighbour > own) {
            let near = clusters.iter().filter(|cluster| cluster.meets(wall.plane));
            let mut loops = slice(
                points,
                &solid.shells,
                near.flat_map(|cluster| cluster.triangles),
                wall.plane,
            );
            for other in walls.iter().filter(|other| other.neighbour != wall.neighbour) {
                loops.retain_mut(|own| {
                    !other.plane.clip(&mut own.corners) || own.corners.len() >= 3
                });
            }
            for [a, b, c] in fill(loops, wall.plane, simplifies_heaps) {
                facets[own].push(cap([a, b, c]));
                facets[wall.neighbour].push(cap([a, c, b]));
            }
        }
    }
    facets
}

/// Where a triangle meets a plane: from one edge to another. An edge is the bits of its vertex
/// behind the plane, and then those of its vertex ahead.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Segment {
    start: u64,
    /// It is taken once the segment is in a loop.
    end: Option<u64>,
}

/// The loops in which `plane` meets a solid.
fn slice<'a>(
    points: &[DVec3],
    shells: &[u32],
    triangles: impl Iterator<Item = &'a [u32; 3]>,
    plane: Plane,
) -> Vec<Loop> {
    let height = |vertex: u32| plane.height(points[vertex as usize]);
    let edge = |behind: u32, ahead: u32| u64::from(behind) << 32 | u64::from(ahead);
    let mut segments = Vec::new();
    for &[a, b, c] in triangles {
        let (start, end) = match [height(a) > 0., height(b) > 0., height(c) > 0.] {
            [true, false, false] => (edge(c, a), edge(b, a)),
            [false, true, false] => (edge(a, b), edge(c, b)),
            [false, false, true] => (edge(b, c), edge(a, c)),
            [false, true, true] => (edge(a, b), edge(a, c)),
            [true, false, true] => (edge(b, c), edge(b, a)),
            [true, true, false] => (edge(c, a), edge(c, b)),
            _ => continue,
        };
        segments.push(Segment { start, end: Some(end) });
    }
    segments.sort_unstable();

    let mut loops = Vec::new();
    for first in 0..segments.len() {
        let mut next = Some(first);
        let mut corners = Vec::new();
        while let Some(index) = next
            && let Some(end) = segments[index].end.take()
        {
            let behind = (segments[index].start >> 32) as u32;
            let ahead = segments[index].start as u32;
            let share = height(behind) / (height(behind) - height(ahead));
            corners.push(points[behind as usize].lerp(points[ahead as usize], share).into());
            next = (first_from(&segments, end, index)..segments.len())
                .take_while(|&index| segments[index].start == end)
                .find(|&index| segments[index].end.is_some());
        }
        if corners.len() >= 3 {
            loops.push(Loop { shell: shells[(segments[first].start >> 32) as usize], corners });
        }
    }
    loops
}

/// The place of the first of some sorted `segments` that starts at `edge` or later. It is most
/// often `near` another.
fn first_from(segments: &[Segment], edge: u64, near: usize) -> usize {
    const REACH: usize = 12;

    let mut around = near.saturating_sub(REACH)..segments.len().min(near + REACH);
    if segments[around.start].start >= edge || segments[around.end - 1].start < edge {
        around = 0..segments.len();
    }
    around.start + segments[around].partition_point(|segment| segment.start < edge)
}

type Outline = Vec<[f64; 2]>;

/// Triangles that fill `loops`, and face as `plane` does.
fn fill(mut loops: Vec<Loop>, plane: Plane, simplifies_heaps: bool) -> Vec<[DVec3; 3]> {
    let (u, v) = plane.normal.any_orthonormal_pair();
    let flattened = |loops: &[Loop]| -> Vec<Outline> {
        let flat = |corner: &Corner| [corner.at.dot(u), corner.at.dot(v)];
        loops.iter().map(|own| own.corners.iter().map(flat).collect()).collect()
    };
    let mut triangles = Vec::new();
    let outlines = flattened(&loops);
    if simplifies_heaps && is_tangled(&outlines, Counting::Touches) {
        // Faces that overlap in one plane look the same as their union.
        loops.sort_by_key(|own| own.shell);
        for of_shell in loops.chunk_by(|a, b| a.shell == b.shell) {
            add_shell(&flattened(of_shell), &mut triangles);
        }
    } else {
        add_union(&outlines, &mut triangles);
    }

    let placed = |triangle: [DVec2; 3]| {
        let [a, b, c] = triangle.map(|at| plane.normal * plane.offset + u * at.x + v * at.y);
        if area_vector([a, b, c]).dot(plane.normal) < 0. { [a, c, b] } else { [a, b, c] }
    };
    triangles.into_iter().map(placed).collect()
}

/// Fills the outlines of one shell. If even those are tangled, each is filled by itself, and
/// roughly at the last.
fn add_shell(outlines: &[Outline], triangles: &mut Vec<[DVec2; 3]>) {
    match outlines {
        [outline] if is_convex(outline) => add_fan(outline, triangles),
        _ if !is_tangled(outlines, Counting::Crossings) => add_union(outlines, triangles),
        [outline] => add_fan(outline, triangles),
        _ => {
            for outline in outlines.chunks(1) {
                add_shell(outline, triangles);
            }
        }
    }
}

fn is_convex(outline: &Outline) -> bool {
    let corner = |index: usize| DVec2::from(outline[index % outline.len()]);
    let turn =
        |index| (corner(index + 1) - corner(index)).perp_dot(corner(index + 2) - corner(index + 1));
    let turns = (0..outline.len()).map(turn);
    turns.clone().all(|turn| turn > -1e-14) || turns.into_iter().all(|turn| turn < 1e-14)
}

fn add_fan(outline: &Outline, triangles: &mut Vec<[DVec2; 3]>) {
    triangles.extend(
        outline[1..].windows(2).map(|pair| [outline[0], pair[0], pair[1]].map(DVec2::from)),
    );
}

/// By the non-zero rule.
fn add_union(outlines: &[Outline], triangles: &mut Vec<[DVec2; 3]>) {
    let filled = outlines.triangulate().to_triangulation::<u32>();
    let point = |index: u32| DVec2::from(filled.points[index as usize]);
    triangles.extend(filled.indices.as_chunks().0.iter().map(|indices| indices.map(point)));
}
