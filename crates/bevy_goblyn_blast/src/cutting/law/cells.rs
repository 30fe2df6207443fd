//! The Voronoi cells of some sites, and the parts of triangles that lie in each.

use bevy::{math::DVec3, prelude::*};

use super::sites::nearest;

/// One of a model's triangles.
#[derive(Clone, Copy)]
pub struct Triangle {
    pub vertices: [u32; 3],
    pub side: Side,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Side {
    Outside,
    /// An outside that has been turned round.
    Reversed,
    /// A face that the model did not have.
    Inside,
}

/// A part of a triangle, or of a cap.
#[derive(Clone, Copy)]
pub struct Facet {
    pub of: Triangle,
    /// Its triangle's place in the model.
    pub order: u32,
    pub corners: [Corner; 3],
}

#[derive(Clone, Copy)]
pub struct Corner {
    pub at: DVec3,
    /// How much it has of each of its triangle's vertices.
    pub weights: Vec3,
}

impl From<DVec3> for Corner {
    fn from(at: DVec3) -> Self {
        Self { at, weights: Vec3::X }
    }
}

/// Twice a triangle's area, along its normal.
pub fn area_vector([a, b, c]: [DVec3; 3]) -> DVec3 {
    (b - a).cross(c - a)
}

impl Facet {
    pub fn has_area(&self) -> bool {
        area_vector(self.points()).length_squared() > 1e-36
    }

    pub fn points(&self) -> [DVec3; 3] {
        self.corners.map(|corner| corner.at)
    }
}

#[derive(Clone, Copy)]
pub struct Plane {
    pub normal: DVec3,
    pub offset: f64,
}

impl Plane {
    /// Halfway between two sites, facing the `other`.
    pub fn between(own: DVec3, other: DVec3) -> Self {
        let normal = (other - own).normalize();
        Self { normal, offset: normal.dot(own.midpoint(other)) }
    }

    pub fn height(self, point: DVec3) -> f64 {
        self.normal.dot(point) - self.offset
    }

    /// Leaves what is behind it of a `polygon`. Returns whether that took anything away.
    pub fn clip(self, polygon: &mut Vec<Corner>) -> bool {
        if polygon.iter().all(|corner| self.height(corner.at) <= 0.) {
            return false;
        }
        let count = polygon.len();
        for index in 0..count {
            let a = polygon[index];
            let b = polygon[(index + 1) % count];
            let from = self.height(a.at);
            let to = self.height(b.at);
            if from <= 0. {
                polygon.push(a);
            }
            if (from <= 0.) != (to <= 0.) {
                let share = from / (from - to);
                polygon.push(Corner {
                    at: a.at.lerp(b.at, share),
                    weights: a.weights.lerp(b.weights, share as f32),
                });
            }
        }
        polygon.drain(..count);
        true
    }
}

/// A cell's face.
pub struct Wall {
    pub neighbour: usize,
    pub plane: Plane,
}

pub struct Cells {
    sites: Vec<DVec3>,
    /// Each cell's faces, within the unit cube.
    pub walls: Vec<Vec<Wall>>,
}

impl Cells {
    /// The `sites` are distinct.
    pub fn new(sites: Vec<DVec3>) -> Self {
        let mut walls: Vec<_> = sites.iter().map(|_| Vec::new()).collect();
        let cube = DVec3::AXES
            .into_iter()
            .flat_map(|axis| [axis, -axis])
            .map(|normal| Plane { normal, offset: 0.51 });
        for (own, &site) in sites.iter().enumerate() {
            let mut others: Vec<_> = (0..sites.len()).filter(|&other| other != own).collect();
            // From the nearest, since those soon leave nothing of most faces.
            others.sort_by_cached_key(|&other| site.distance_squared(sites[other]).to_bits());
            let others: Vec<_> = others
                .into_iter()
                .map(|other| (other, Plane::between(site, sites[other])))
                .collect();
            let mut face = Vec::new();
            for &(neighbour, plane) in others.iter().filter(|&&(other, _)| other > own) {
                let (u, v) = plane.normal.any_orthonormal_pair();
                let middle = plane.normal * plane.offset;
                face.splice(
                    ..,
                    [u + v, v - u, -u - v, u - v].map(|corner| Corner::from(middle + corner)),
                );
                let mut bounds = others
                    .iter()
                    .filter(|&&(other, _)| other != neighbour)
                    .map(|&(_, plane)| plane)
                    .chain(cube.clone());
                if bounds.all(|bound| !bound.clip(&mut face) || face.len() >= 3) {
                    walls[own].push(Wall { neighbour, plane });
                    walls[neighbour].push(Wall {
                        neighbour: own,
                        plane: Plane::between(sites[neighbour], site),
                    });
                }
            }
        }
        Self { sites, walls }
    }

    /// The parts of `triangles` in each cell, in order.
    pub fn share(&self, points: &[DVec3], triangles: &[Triangle]) -> Vec<Vec<Facet>> {
        let homes: Vec<_> = points.iter().map(|&point| nearest(&self.sites, point)).collect();
        let mut facets = vec![Vec::new(); self.sites.len()];
        let mut reached = Vec::new();
        let mut polygon = Vec::new();
        for (order, &of) in (0..).zip(triangles) {
            let corners = [0, 1, 2]
                .map(|at| Corner { at: points[of.vertices[at] as usize], weights: Vec3::AXES[at] });
            let [home, second, third] = of.vertices.map(|vertex| homes[vertex as usize]);
            if home == second && home == third {
                facets[home].push(Facet { of, order, corners });
                continue;
            }
            // It goes on into each cell whose wall clips it.
            reached.clear();
            reached.push(home);
            let mut next = 0;
            while let Some(&cell) = reached.get(next) {
                polygon.clear();
                polygon.extend_from_slice(&corners);
                let known = reached.len();
                for wall in &self.walls[cell] {
                    if wall.plane.clip(&mut polygon) && !reached.contains(&wall.neighbour) {
                        reached.push(wall.neighbour);
                    }
                }
                if polygon.is_empty() && next > 0 {
                    reached.truncate(known);
                }
                facets[cell].extend(polygon.windows(2).skip(1).map(|pair| Facet {
                    of,
                    order,
                    corners: [polygon[0], pair[0], pair[1]],
                }));
                next += 1;
            }
        }
        facets
    }
}
