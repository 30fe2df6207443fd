//! Cuts a list of triangles into pieces.

use bevy::{math::DVec3, prelude::*};
use bevy_rubble_core::internal::seeded;
use rand::{Rng, RngExt, seq::SliceRandom};

use super::{
    cells::{Cells, Corner, Facet, Side, Triangle, area_vector},
    islands::into_pieces,
    pattern::{Fit, Pattern},
    sites::{SAMPLES_A_SITE, by_weight},
};

/// A lump with less than this share of the mean area joins a neighbour.
const CRUMB: f64 = 0.04;

/// A model that fits the unit cube around the origin.
pub struct Shape {
    pub points: Vec<DVec3>,
    pub triangles: Vec<Triangle>,
}

/// What a shape is to be cut into.
pub struct ShapeRecipe<'a> {
    /// The most pieces.
    pub count: usize,
    pub pattern: &'a Pattern,
    /// What has made the shape of its art.
    pub fit: Fit,
}

impl ShapeRecipe<'_> {
    fn cells(&self, mut samples: Vec<DVec3>, rng: &mut impl Rng) -> Option<Cells> {
        samples.shuffle(rng);
        (!samples.is_empty())
            .then(|| Cells::new(self.pattern.sites(&samples, self.count, self.fit, rng)))
    }

    /// Each piece's facets, from each cell's.
    fn pieces(&self, mut cells: Vec<Vec<Facet>>) -> Vec<Vec<Facet>> {
        match self.pattern {
            Pattern::Slice(..) => {
                for half in &mut cells {
                    half.retain(Facet::has_area);
                }
                cells.retain(|half| half.iter().any(|facet| facet.of.side != Side::Inside));
                cells
            }
            Pattern::Impact(_) => into_pieces(cells, self.count, CRUMB / 100.),
            _ => into_pieces(cells, self.count, CRUMB),
        }
    }
}

/// A point on one of a model's triangles.
#[derive(Clone, Copy)]
pub struct SurfacePoint {
    #[cfg_attr(
        not(feature = "pbr"),
        expect(dead_code, reason = "only inside faces take their colours")
    )]
    pub vertices: [u32; 3],
    pub corner: Corner,
}

impl Shape {
    pub fn new(points: Vec<DVec3>, triangles: impl Iterator<Item = [u32; 3]>) -> Self {
        let triangles = triangles.map(|vertices| Triangle { vertices, side: Side::Outside });
        Self { points, triangles: triangles.collect() }
    }

    /// About `count` random points, all over it. They are only on one triangle in each `stride`.
    fn surface_points(&self, count: usize, stride: usize, rng: &mut impl Rng) -> Vec<SurfacePoint> {
        let corners = |vertices: [u32; 3]| vertices.map(|vertex| self.points[vertex as usize]);
        let sample = |vertices: [u32; 3]| {
            let [a, b, c] = corners(vertices);
            let across = rng.random::<f64>().sqrt();
            let along = rng.random::<f64>();
            let weights = DVec3::new(1. - across, across * (1. - along), across * along);
            let at = a * weights.x + b * weights.y + c * weights.z;
            SurfacePoint { vertices, corner: Corner { at, weights: weights.as_vec3() } }
        };
        let areas =
            self.triangles.iter().step_by(stride).map(|triangle| {
                (triangle.vertices, area_vector(corners(triangle.vertices)).length())
            });
        by_weight(areas, count).into_iter().map(sample).collect()
    }
}

/// The facets of the pieces of a flat `shape`.
pub fn cut_flat(shape: &Shape, recipe: &ShapeRecipe) -> Vec<Vec<Facet>> {
    let rng = &mut seeded(recipe.count as u64);
    let surface = shape.surface_points(SAMPLES_A_SITE * recipe.count, 1, rng);
    let samples = surface.iter().map(|point| point.corner.at).collect();
    let Some(cells) = recipe.cells(samples, rng) else { return Vec::new() };
    recipe.pieces(cells.share(&shape.points, &shape.triangles))
}

#[cfg(feature = "pbr")]
#[derive(Default)]
pub struct SolidCut {
    /// Each piece's facets.
    pub pieces: Vec<Vec<Facet>>,
    /// Points all over the surface of what has an inside.
    pub surface: Vec<SurfacePoint>,
}

/// The solid pieces of a `shape`, which has been scaled by `squash`. `surface_of` gives the number
/// of a vertex's surface.
#[cfg(feature = "pbr")]
pub fn cut_solid(
    mut shape: Shape,
    recipe: &ShapeRecipe,
    squash: DVec3,
    filling: &super::filling::Filling,
    surface_of: impl Fn(u32) -> usize,
) -> SolidCut {
    use super::{caps::with_caps, hollow::hollow_out, solid};

    let rng = &mut seeded(recipe.count as u64);
    let wanted = SAMPLES_A_SITE * recipe.count;
    // A slice needs them only for its colour.
    let is_slice = matches!(recipe.pattern, Pattern::Slice(..));
    let stride = if is_slice { shape.triangles.len() / 512 + 1 } else { 1 };
    let mut surface = shape.surface_points(wanted, stride, rng);
    if surface.is_empty() {
        return default();
    }
    let Shape { points, triangles } = &mut shape;
    // What is a sheet, and how thick a wall is, go by its true proportions.
    for point in points.iter_mut() {
        *point /= squash;
    }
    let mut solid =
        solid::close(points, triangles, filling.inward, |vertex| filling.of(surface_of(vertex)));
    if filling.is_hollow {
        hollow_out(points, triangles, &mut solid);
    }
    for point in points.iter_mut() {
        *point *= squash;
    }
    let mut samples: Vec<_> = surface.iter().map(|point| point.corner.at).collect();
    if !filling.is_hollow && !is_slice {
        samples.extend(solid::points_within(points, &solid.triangles, wanted, rng));
    }
    let Some(cells) = recipe.cells(samples, rng) else { return default() };

    let outsides = cells.share(points, triangles);
    let facets = with_caps(points, &solid, &cells, filling.simplifies_heaps, outsides);
    let is_filled = |point: &SurfacePoint| solid.is_filled[point.vertices[0] as usize];
    if surface.iter().any(is_filled) {
        surface.retain(is_filled);
    }
    SolidCut { pieces: recipe.pieces(facets), surface }
}
