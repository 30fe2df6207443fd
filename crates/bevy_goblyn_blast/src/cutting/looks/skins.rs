//! Skinned models. They are cut once, in the bind pose. At the break the model's own vertices are
//! posed, and each new one is blended from those, since blending their weights would open cracks.

use bevy::{
    math::Affine3A,
    math::bounding::Aabb3d,
    mesh::{
        VertexAttributeValues as Values,
        skinning::{SkinnedMesh, SkinnedMeshInverseBindposes},
    },
    prelude::*,
};
use bevy_rubble_core::internal::{Branch, Tree, pose_in, sort_key};

use super::{
    cuts::{BlendedMesh, Skin, Spot},
    merging::{blended_joints, skinning, turn_normal, turn_tangent},
    vertices::{Source, positions},
};

/// From the bind pose to the world less `origin`, for each joint. `None` while the skin is loading.
pub(super) fn joints(world: &World, skin: &SkinnedMesh, origin: Vec3) -> Option<Vec<Affine3A>> {
    let bind_poses = world
        .get_resource::<Assets<SkinnedMeshInverseBindposes>>()?
        .get(&skin.inverse_bindposes)?;
    let joint = |(&joint, &bind): (_, &Mat4)| {
        Some(
            Affine3A::from_translation(-origin)
                * pose_in(world, joint)?.affine()
                * Affine3A::from_mat4(bind),
        )
    };
    skin.joints
        .iter()
        .zip(bind_poses.iter())
        .map(|pair| joint(pair).filter(Affine3A::is_finite))
        .collect()
}

/// Has each inside vertex move with the nearest outside one.
pub(super) fn skin(mut pieces: Vec<(Vec<BlendedMesh>, Vec<Spot>)>, sources: &[Source]) -> Skin {
    let outsides = pieces.iter().flat_map(|(meshes, _)| meshes).filter(|own| own.surface.is_some());
    let (points, blends): (Vec<_>, Vec<_>) = outsides
        .flat_map(|own| {
            positions(&own.mesh)
                .iter()
                .map(|&point| Vec3A::from(point))
                .zip(own.blends.iter().copied())
        })
        .unzip();
    let tree = Tree::new(points.iter().map(|&point| Aabb3d { min: point, max: point }));
    let nearest = |to: Vec3A| {
        let key = |point: Vec3A, index| Some((sort_key(point.distance_squared(to)), index));
        let least_in = |branch: &Branch| key(branch.bounds.closest_point(to), branch.first_index);
        tree.least(least_in, |index| key(points[index], index)).map(|(_, index)| blends[index])
    };
    for inside in
        pieces.iter_mut().flat_map(|(meshes, _)| meshes).filter(|own| own.surface.is_none())
    {
        inside.blends =
            positions(&inside.mesh).iter().filter_map(|&point| nearest(point.into())).collect();
    }
    let vertices = sources.iter().flat_map(|Source { mesh, .. }| {
        let points = positions(mesh).iter().map(|&point| Vec3::from(point));
        points.zip(skinning(mesh)).map(|(point, (joints, weights))| (point, joints, weights))
    });
    Skin { pieces, vertices: vertices.collect() }
}

/// The pieces, with these `joints`.
pub(super) fn posed(skin: &Skin, joints: &[Affine3A]) -> Vec<(Vec<BlendedMesh>, Vec<Spot>)> {
    let joints: Vec<_> = joints.iter().map(|&joint| Mat4::from(joint)).collect();
    let pose = |&(point, own, weights): &(Vec3, [u16; 4], Vec4)| {
        let matrix = blended_joints(&joints, own, weights);
        (Vec3A::from(point), matrix.transform_point3a(point.into()), Mat3A::from_mat4(matrix))
    };
    let vertices: Vec<_> = skin.vertices.iter().map(pose).collect();
    let pose_mesh = |own: &BlendedMesh| {
        let blended = own.blends.iter().map(|blend| {
            let [a, b, c] = blend.vertices.map(|vertex| &vertices[vertex as usize]);
            let weights = Vec3A::from(blend.weights);
            (
                Mat3A::from_cols(a.0, b.0, c.0) * weights,
                Mat3A::from_cols(a.1, b.1, c.1) * weights,
                a.2 * weights.x + b.2 * weights.y + c.2 * weights.z,
            )
        });
        let blended: Vec<_> = blended.collect();
        let mut mesh = own.mesh.clone();
        for (attribute, values) in mesh.attributes_mut() {
            match values {
                Values::Float32x3(all) if attribute.id == Mesh::ATTRIBUTE_POSITION.id => {
                    for (point, (bound, posed, axes)) in all.iter_mut().zip(&blended) {
                        *point = (posed + *axes * (Vec3A::from(*point) - bound)).into();
                    }
                }
                Values::Float32x3(all) if attribute.id == Mesh::ATTRIBUTE_NORMAL.id => {
                    for (normal, (.., axes)) in all.iter_mut().zip(&blended) {
                        *normal = turn_normal(axes, (*normal).into()).into();
                    }
                }
                Values::Float32x4(all) if attribute.id == Mesh::ATTRIBUTE_TANGENT.id => {
                    for (tangent, (.., axes)) in all.iter_mut().zip(&blended) {
                        *tangent = turn_tangent(axes, *tangent);
                    }
                }
                _ => {}
            }
        }
        BlendedMesh { surface: own.surface, mesh, blends: Vec::new() }
    };
    skin.pieces
        .iter()
        .map(|(meshes, spots)| (meshes.iter().map(pose_mesh).collect(), spots.clone()))
        .collect()
}
