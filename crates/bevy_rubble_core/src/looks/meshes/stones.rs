//! The built-in meshes: balls with slices cut off, made when first needed.

use core::ops::DerefMut;

use bevy::{asset::uuid::Uuid, mesh::VertexAttributeValues, prelude::*};
use rand::RngExt;

use crate::{law::random::seeded, law::spin::random_direction};

pub(super) const STONES: usize = 6;
/// Saved games know the stones by this number and those after it.
const FIRST: u128 = 0x6f0c_1a52_7d0e_4b57_9a43_52b1_c7e0_d9b0;

pub(super) fn stone(index: usize, meshes: &mut ResMut<Assets<Mesh>>) -> Option<Handle<Mesh>> {
    make(Uuid::from_u128(FIRST + index as u128), meshes)
}

/// The stone with this `uuid`, if there is one.
pub(crate) fn make(
    uuid: Uuid,
    meshes: &mut impl DerefMut<Target = Assets<Mesh>>,
) -> Option<Handle<Mesh>> {
    let index = uuid.as_u128().checked_sub(FIRST).filter(|&index| index < STONES as u128)?;
    if !meshes.contains(uuid) {
        meshes.insert(uuid, carve(index as u64)?).ok()?;
    }
    Some(uuid.into())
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
