//! Makes a piece's meshes from its facets, with the attributes of the meshes that they came from.

use bevy::{
    mesh::{Indices, MeshVertexAttribute, PrimitiveTopology, VertexAttributeValues as Values},
    platform::collections::HashMap,
    prelude::*,
};

use super::cuts::{Blend, BlendedMesh};
use crate::cutting::law::cells::{Facet, Side, area_vector};

/// A copy of one of a model's meshes.
pub(super) struct Source {
    pub mesh: Mesh,
    /// The number of its first vertex, among the model's.
    pub first: u32,
    /// Whether its triangles are read the other way round, since it has been mirrored.
    pub is_flipped: bool,
    /// Whether its pieces are wound the other way, since it is shown mirrored.
    pub is_mirrored: bool,
}

pub(super) fn positions(mesh: &Mesh) -> &[[f32; 3]] {
    mesh.try_attribute(Mesh::ATTRIBUTE_POSITION)
        .ok()
        .and_then(Values::as_float3)
        .unwrap_or_default()
}

/// The number of the source that one of a model's vertices is from.
#[cfg(feature = "pbr")]
pub(super) fn surface_of(sources: &[Source], vertex: u32) -> usize {
    sources.partition_point(|source| source.first <= vertex) - 1
}

pub(super) fn is_skinning(attribute: &MeshVertexAttribute) -> bool {
    [Mesh::ATTRIBUTE_JOINT_INDEX.id, Mesh::ATTRIBUTE_JOINT_WEIGHT.id].contains(&attribute.id)
}

impl Source {
    /// Its triangles, by the numbers of the model's vertices.
    pub fn triangles(&self) -> Vec<[u32; 3]> {
        let count =
            self.mesh.attributes().map(|(_, values)| values.len()).min().unwrap_or(0) as u32;
        let corners: Vec<_> = match self.mesh.indices() {
            Some(Indices::U16(indices)) => indices.iter().copied().map(u32::from).collect(),
            Some(Indices::U32(indices)) => indices.clone(),
            None => (0..count).collect(),
        };
        let mut triangles: Vec<_> = match self.mesh.primitive_topology() {
            PrimitiveTopology::TriangleStrip => corners
                .windows(3)
                .enumerate()
                .map(|(at, three)| [three[at % 2], three[1 - at % 2], three[2]])
                .collect(),
            _ => corners.as_chunks().0.into(),
        };
        triangles.retain(|corners| corners.iter().all(|&vertex| vertex < count));
        for corners in &mut triangles {
            *corners = wound(*corners, self.is_flipped).map(|vertex| self.first + vertex);
        }
        triangles
    }

    /// An attribute of a new vertex.
    pub fn blend<const N: usize>(&self, values: &[[f32; N]], blend: Blend) -> [f32; N] {
        let [a, b, c] = blend.vertices.map(|vertex| values[(vertex - self.first) as usize]);
        core::array::from_fn(|lane| {
            if blend.weights.x == 1. {
                a[lane]
            } else {
                blend.weights.dot(Vec3::new(a[lane], b[lane], c[lane]))
            }
        })
    }

    /// The mesh of the `facets` that came from it. Its positions are less `origin`.
    pub fn outside<'a>(
        &self,
        surface: usize,
        facets: impl Iterator<Item = &'a Facet>,
        origin: Vec3,
    ) -> Option<BlendedMesh> {
        let mut known = HashMap::new();
        let mut blends = Vec::new();
        let mut indices = Vec::new();
        let mut turned = Vec::new();
        for facet in facets.filter(|facet| facet.of.side != Side::Inside) {
            for corner in wound(facet.corners, self.is_mirrored) {
                let own = (0..3)
                    .find(|&at| corner.weights == Vec3::AXES[at])
                    .map(|at| [facet.of.vertices[at]; 3]);
                let blend = own.map_or(
                    Blend { vertices: facet.of.vertices, weights: corner.weights },
                    |vertices| Blend { vertices, weights: Vec3::X },
                );
                indices.push(
                    *known
                        .entry((
                            blend.vertices,
                            blend.weights.to_array().map(f32::to_bits),
                            facet.of.side,
                        ))
                        .or_insert_with(|| {
                            turned.extend(
                                (facet.of.side == Side::Reversed)
                                    .then(|| (blends.len(), area_vector(facet.points()))),
                            );
                            blends.push(blend);
                            blends.len() as u32 - 1
                        }),
                );
            }
        }
        blends.first()?;
        let mut mesh = self.nearest_whole_numbers(&blends);
        for (&attribute, values) in
            self.mesh.attributes().filter(|(attribute, _)| !is_skinning(attribute))
        {
            let all = blends.iter().copied();
            let blended = match values {
                Values::Float32(values) => Values::Float32(
                    all.map(|blend| self.blend(values.as_chunks::<1>().0, blend)[0]).collect(),
                ),
                Values::Float32x2(values) => {
                    Values::Float32x2(all.map(|blend| self.blend(values, blend)).collect())
                }
                Values::Float32x3(values) if attribute.id == Mesh::ATTRIBUTE_POSITION.id => {
                    let moved = |blend: Blend| {
                        Mat3::from_cols_array_2d(&blend.vertices.map(|vertex| {
                            (Vec3::from(values[(vertex - self.first) as usize]) - origin).into()
                        })) * blend.weights
                    };
                    Values::Float32x3(all.map(|blend| moved(blend).into()).collect())
                }
                Values::Float32x3(values) => {
                    Values::Float32x3(all.map(|blend| self.blend(values, blend)).collect())
                }
                Values::Float32x4(values) => {
                    Values::Float32x4(all.map(|blend| self.blend(values, blend)).collect())
                }
                _ => continue,
            };
            mesh.insert_attribute(attribute, blended);
        }
        if let Some(Values::Float32x3(normals)) = mesh.attribute_mut(Mesh::ATTRIBUTE_NORMAL) {
            for (vertex, face) in turned {
                normals[vertex] = (Vec3::from(normals[vertex])
                    * Vec3::from(normals[vertex]).as_dvec3().dot(face).signum() as f32)
                    .into();
            }
        }
        Some(BlendedMesh {
            surface: Some(surface),
            mesh: mesh.with_inserted_indices(Indices::U32(indices)),
            blends,
        })
    }

    /// A mesh with the attributes that cannot be blended. Each vertex takes those of its nearest.
    fn nearest_whole_numbers(&self, blends: &[Blend]) -> Mesh {
        let mut mesh = Mesh::new(PrimitiveTopology::TriangleList, default());
        let is_blended = |values: &Values| {
            matches!(
                values,
                Values::Float32(_)
                    | Values::Float32x2(_)
                    | Values::Float32x3(_)
                    | Values::Float32x4(_)
            )
        };
        let others = self
            .mesh
            .attributes()
            .filter(|(attribute, values)| !is_skinning(attribute) && !is_blended(values));
        for (&attribute, values) in others {
            mesh.insert_attribute(attribute, values.clone());
        }
        let nearest =
            blends.iter().map(|blend| blend.vertices[blend.weights.max_position()] - self.first);
        mesh.with_inserted_indices(Indices::U32(nearest.collect())).with_duplicated_vertices()
    }
}

pub(super) fn wound<T>([a, b, c]: [T; 3], is_mirrored: bool) -> [T; 3] {
    if is_mirrored { [a, c, b] } else { [a, b, c] }
}
