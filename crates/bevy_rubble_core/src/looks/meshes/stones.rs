//! The built-in meshes: balls with slices cut off, made when first needed.

use bevy::{mesh::VertexAttributeValues, prelude::*};
use rand::RngExt;

use crate::{law::random::seeded, law::spin::random_direction};

const STONES: u64 = 6;

#[derive(Resource, Default)]
pub(crate) struct Stones(Vec<Handle<Mesh>>);

impl Stones {
    pub(super) fn get(&mut self, meshes: &mut ResMut<Assets<Mesh>>) -> &[Handle<Mesh>] {
        if self.0.is_empty() {
            self.0 = (0..STONES).filter_map(carve).map(|stone| meshes.add(stone)).collect();
        }
        &self.0
    }
}

fn carve(index: u64) -> Option<Mesh> {
    let mut rng = seeded(index);
    let cuts: Vec<_> =
        (0..14).map(|_| (random_direction(false, &mut rng), rng.random_range(0.62..0.9))).collect();
    let mut mesh = Sphere::new(1.).mesh().ico(2).ok()?;
    let VertexAttributeValues::Float32x3(corners) = mesh.attribute_mut(Mesh::ATTRIBUTE_POSITION)?
    else {
        return None;
    };
    for corner in corners {
        let slice = |point: Vec3, &(normal, reach): &(Vec3, f32)| {
            point - normal * (point.dot(normal) - reach).max(0.)
        };
        *corner =
            (cuts.iter().fold(Vec3::from(*corner), slice) * rng.random_range(0.96..1.)).into();
    }
    let mesh = mesh.with_duplicated_vertices().with_computed_flat_normals();
    // Each facet has a shade of its own, so that they show under ambient light too.
    let shade = |&normal: &[f32; 3]| {
        let grain = ops::sin(Vec3::from(normal).dot(Vec3::new(5., 7., 3.)));
        LinearRgba::gray(0.8 + 0.2 * grain).to_f32_array()
    };
    let shades: Vec<_> =
        mesh.attribute(Mesh::ATTRIBUTE_NORMAL)?.as_float3()?.iter().map(shade).collect();
    Some(mesh.with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, shades))
}
