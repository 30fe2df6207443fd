//! Morph targets. A mesh is cut in the shape that they give it, since they may turn its inside out
//! of any other.

use bevy::prelude::*;

/// The weights of `entity`'s morph targets. With none if they change nothing.
pub(super) fn weights_of(_world: &World, _entity: EntityRef) -> Vec<f32> {
    #[cfg(feature = "pbr")]
    {
        use bevy::mesh::morph::{MeshMorphWeights, MorphWeights};

        let weights = match _entity.get() {
            Some(MeshMorphWeights::Value { weights }) => weights,
            Some(&MeshMorphWeights::Reference(owner)) => {
                _world.get(owner).map_or(&[][..], MorphWeights::weights)
            }
            None => &[][..],
        };
        if weights.iter().any(|&weight| weight != 0.) {
            return weights.into();
        }
    }
    Vec::new()
}

pub(super) fn has_morph_weights(_entity: EntityRef) -> bool {
    #[cfg(feature = "pbr")]
    return _entity.contains::<bevy::mesh::morph::MeshMorphWeights>();
    #[cfg(not(feature = "pbr"))]
    false
}

/// A copy of `mesh` in the shape that some `weights` give it, with no morph targets. It must be in
/// the main world.
pub(super) fn morphed(mesh: &Mesh, _weights: &[f32]) -> Mesh {
    let mut copy = Mesh::new(mesh.primitive_topology(), default());
    for (&attribute, values) in mesh.attributes() {
        copy.insert_attribute(attribute, values.clone());
    }
    if let Some(indices) = mesh.indices() {
        copy.insert_indices(indices.clone());
    }
    #[cfg(feature = "pbr")]
    if let Ok(targets) = mesh.try_morph_targets() {
        let vertices = super::vertices::positions(mesh).len().max(1);
        for (target, &weight) in
            targets.chunks(vertices).zip(_weights).filter(|(_, weight)| **weight != 0.)
        {
            displace(
                &mut copy,
                Mesh::ATTRIBUTE_POSITION,
                target.iter().map(|own| own.position * weight),
            );
            displace(
                &mut copy,
                Mesh::ATTRIBUTE_NORMAL,
                target.iter().map(|own| own.normal * weight),
            );
            displace(
                &mut copy,
                Mesh::ATTRIBUTE_TANGENT,
                target.iter().map(|own| own.tangent * weight),
            );
        }
    }
    copy
}

#[cfg(feature = "pbr")]
fn displace(
    mesh: &mut Mesh,
    attribute: bevy::mesh::MeshVertexAttribute,
    offsets: impl Iterator<Item = Vec3>,
) {
    use bevy::mesh::VertexAttributeValues as Values;

    let values = match mesh.attribute_mut(attribute) {
        Some(Values::Float32x3(values)) => values.as_flattened_mut().chunks_mut(3),
        Some(Values::Float32x4(values)) => values.as_flattened_mut().chunks_mut(4),
        _ => return,
    };
    for (value, offset) in values.zip(offsets) {
        (Vec3::from_slice(value) + offset).write_to_slice(value);
    }
}
