//! A piece's convex outline, and the face that it lies on.

use bevy::prelude::*;

const MAX_POINTS: usize = 32;

/// A convex hull of at most 32 points, which is grown by the furthest point first.
#[derive(Clone, Default)]
pub struct Outline {
    pub middle: Vec3,
    /// From the middle.
    pub points: Vec<Vec3>,
    /// Each face's normal, and how far the piece itself reaches that way from the middle.
    pub faces: Vec<(Vec3, f32)>,
}

/// A face of a hull that is growing: a triangle, or in a plane an edge whose last corner is
/// repeated.
#[derive(Clone, Copy)]
struct Face {
    corners: [usize; 3],
    normal: Vec3A,
    /// The point that is furthest in front of it, and by how much.
    apex: (usize, f32),
}

impl Outline {
    /// The outline of some `points`. If it is to be flat they are in the xy plane, and its faces
    /// are its edges.
    pub fn new(points: &[Vec3], is_flat: bool) -> Self {
        let (min, max) = points
            .iter()
            .fold((Vec3::MAX, Vec3::MIN), |(min, max), &point| (min.min(point), max.max(point)));
        let origin = min.midpoint(max);
        let size = (max - min).max_element();
        if !size.is_normal() {
            return default();
        }
        let points: Vec<_> =
            points.iter().map(|&point| Vec3A::from((point - origin) / size)).collect();
        let furthest = |by: &dyn Fn(Vec3A) -> f32| furthest(&points, by);
        let a = furthest(&Vec3A::length_squared).0;
        let b = furthest(&|point| point.distance_squared(points[a])).0;
        let c =
            furthest(&|point| (point - points[a]).cross(points[b] - points[a]).length_squared()).0;
        let across = (points[b] - points[a]).cross(points[c] - points[a]).try_normalize();
        let across = if is_flat {
            Vec3A::Z
        } else {
            across.unwrap_or((points[b] - points[a]).normalize().any_orthonormal_vector())
        };
        let is_thin = is_flat || furthest(&|point| (point - points[a]).dot(across).abs()).1 < 1e-4;
        let faces = if is_thin {
            grow(&points, [[a, b, b], [b, a, a]], Some(across))
        } else {
            grow(&points, [[a, b, c], [a, c, b]], None)
        };

        let weigh = |face: &Face| {
            let [a, b, c] = face.corners.map(|corner| points[corner]);
            if is_thin {
                (a.midpoint(b), a.distance(b))
            } else {
                ((a + b + c) / 3., (b - a).cross(c - a).length())
            }
        };
        let (sum, total) = faces
            .iter()
            .map(weigh)
            .fold((Vec3A::ZERO, f32::MIN_POSITIVE), |(sum, total), (point, weight)| {
                (sum + point * weight, total + weight)
            });
        let middle = sum / total;
        let mut corners = faces.iter().flat_map(|face| face.corners).collect::<Vec<_>>();
        corners.sort_unstable();
        corners.dedup();
        let reach = |normal: Vec3A, apex: usize| {
            (normal.into(), (points[apex] - middle).dot(normal).max(0.) * size)
        };
        Self {
            middle: origin + Vec3::from(middle) * size,
            points: corners
                .into_iter()
                .map(|corner| Vec3::from(points[corner] - middle) * size)
                .collect(),
            faces: match is_thin && !is_flat {
                true => [across, -across]
                    .map(|normal| reach(normal, furthest(&|point| point.dot(normal)).0))
                    .into(),
                false => faces
                    .iter()
                    .filter(|face| face.normal != Vec3A::ZERO)
                    .map(|face| reach(face.normal, face.apex.0))
                    .collect(),
            },
        }
    }
}

fn furthest(points: &[Vec3A], by: impl Fn(Vec3A) -> f32) -> (usize, f32) {
    points
        .iter()
        .map(|&point| by(point))
        .enumerate()
        .fold((0, f32::MIN), |best, next| if next.1 > best.1 { next } else { best })
}

/// Points, four at a time. Finding the furthest is most of a hull's work.
struct Cloud(Vec<[Vec4; 3]>);

impl Cloud {
    fn new(points: &[Vec3A]) -> Self {
        let lanes = |four: &[Vec3A]| {
            let axis = |axis: usize| {
                Vec4::from_array(core::array::from_fn(|lane| four[lane.min(four.len() - 1)][axis]))
            };
            [axis(0), axis(1), axis(2)]
        };
        Self(points.chunks(4).map(lanes).collect())
    }

    /// The first of the points that are furthest along `way`, and how far that is.
    fn furthest_along(&self, way: Vec3A) -> (usize, f32) {
        let reaches = |&[x, y, z]: &[Vec4; 3]| x * way.x + y * way.y + z * way.z;
        let most = self.0.iter().map(reaches).fold(Vec4::MIN, Vec4::max).max_element();
        let first = self.0.iter().enumerate().find_map(|(index, four)| {
            let lanes = reaches(four).cmpeq(Vec4::splat(most)).bitmask();
            (lanes != 0).then(|| 4 * index + lanes.trailing_zeros() as usize)
        });
        (first.unwrap_or(0), most)
    }
}

/// Grows a hull from two faces, back to back. With the normal of a `plane`, it is a polygon in
/// that.
fn grow(points: &[Vec3A], start: [[usize; 3]; 2], plane: Option<Vec3A>) -> Vec<Face> {
    let cloud = Cloud::new(points);
    let face = |corners: [usize; 3]| {
        let [a, b, c] = corners.map(|corner| points[corner]);
        let normal = (b - a).cross(plane.unwrap_or(c - a)).normalize_or_zero();
        let (apex, reach) = cloud.furthest_along(normal);
        Face { corners, normal, apex: (apex, reach - a.dot(normal)) }
    };
    let mut faces = start.map(face).to_vec();
    for _ in 3..MAX_POINTS {
        let Some((apex, 1e-4..)) =
            faces.iter().map(|face| face.apex).max_by(|a, b| a.1.total_cmp(&b.1))
        else {
            break;
        };
        let lit = faces.extract_if(.., |face| {
            (points[apex] - points[face.corners[0]]).dot(face.normal) > 1e-6
        });
        let lit: Vec<_> = lit.map(|face| face.corners).collect();
        if plane.is_some() {
            let ends = lit.iter().flat_map(|&[a, b, _]| {
                [
                    lit.iter().all(|edge| edge[1] != a).then_some([a, apex, apex]),
                    lit.iter().all(|edge| edge[0] != b).then_some([apex, b, b]),
                ]
            });
            faces.extend(ends.flatten().map(face));
        } else {
            let edges: Vec<_> =
                lit.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]).collect();
            // Rounding can light faces that are not neighbours, so their number needs a limit.
            faces.extend(
                edges
                    .iter()
                    .filter(|&&(a, b)| !edges.contains(&(b, a)))
                    .take(MAX_POINTS)
                    .map(|&(a, b)| face([a, b, apex])),
            );
        }
    }
    faces
}

/// The distance to the nearest of some `faces`, which is always a stable one, and the normals to
/// lie on.
pub fn nearest_faces(faces: &[(Vec3, f32)]) -> (f32, [Vec3; 2]) {
    let nearest = faces.iter().copied().min_by(|(_, a), (_, b)| a.total_cmp(b));
    let (normal, distance) = nearest.unwrap_or((Vec3::NEG_Y, 0.));
    let limit = 1.002 * distance + f32::MIN_POSITIVE;
    let as_near = faces.iter().filter(|&&(_, own)| own <= limit).map(|&(normal, _)| normal);
    (
        distance,
        [normal, as_near.min_by(|a, b| a.dot(normal).total_cmp(&b.dot(normal))).unwrap_or(normal)],
    )
}
