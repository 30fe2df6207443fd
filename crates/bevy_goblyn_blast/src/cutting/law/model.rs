//! Cuts a list of triangles into pieces.

use bevy::{math::DVec3, prelude::*};
use bevy_rubble_core::internal::seeded;
use rand::{RngExt, seq::SliceRandom};

use super::{
    cells::{Cells, Corner, Facet, Side, Triangle, area_vector},
    islands::into_pieces,
    sites::{SAMPLES_A_SITE, by_weight, choose_sites},
};

pub struct ModelCut {
    /// Each piece's facets.
    pub pieces: Vec<Vec<Facet>>,
    /// Points all over the surface, each with its triangle.
    #[cfg_attr(
        not(feature = "pbr"),
        expect(dead_code, reason = "only inside faces take their colours")
    )]
    pub surface: Vec<([u32; 3], Corner)>,
}

/// At most `count` pieces of a model that fits the unit cube around the origin. Unless it is flat, they are solid.
pub fn cut_model(
    points: Vec<DVec3>,
    triangles: Vec<[u32; 3]>,
    count: usize,
    _is_flat: bool,
) -> ModelCut {
    let rng = &mut seeded(count as u64);
    let wanted = SAMPLES_A_SITE * count;
    let corners = |triangle: [u32; 3]| triangle.map(|vertex| points[vertex as usize]);
    let sample = |triangle: [u32; 3]| {
        let [a, b, c] = corners(triangle);
        let across = rng.random::<f64>().sqrt();
        let along = rng.random::<f64>();
        let weights = DVec3::new(1. - across, across * (1. - along), across * along);
        (
            triangle,
            Corner {
                at: a * weights.x + b * weights.y + c * weights.z,
                weights: weights.as_vec3(),
            },
        )
    };
    let areas = triangles.iter().map(|&it| (it, area_vector(corners(it)).length()));
    let surface: Vec<_> = by_weight(areas, wanted).into_iter().map(sample).collect();
    let mut samples: Vec<_> = surface.iter().map(|it| it.1.at).collect();
    if samples.is_empty() {
        return ModelCut { pieces: Vec::new(), surface };
    }

    let triangles: Vec<_> =
        triangles.into_iter().map(|vertices| Triangle { vertices, side: Side::Outside }).collect();
    #[cfg(feature = "pbr")]
    let mut points = points;
    #[cfg(feature = "pbr")]
    let mut triangles = triangles;
    #[cfg(feature = "pbr")]
    let solid =
        if _is_flat { Vec::new() } else { super::solid::close(&mut points, &mut triangles) };
    #[cfg(feature = "pbr")]
    samples.extend(super::solid::points_within(&points, &solid, wanted, rng));
    samples.shuffle(rng);

    let cells = Cells::new(choose_sites(&samples, count));
    let facets = cells.share(&points, &triangles);
    #[cfg(feature = "pbr")]
    let facets = super::caps::with_caps(&points, &solid, &cells, facets);
    ModelCut { pieces: into_pieces(facets, count), surface }
}
