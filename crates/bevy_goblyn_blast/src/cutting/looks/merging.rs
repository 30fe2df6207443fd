//! Makes one model of several, in the pose that they have, so that a slice gives two chunks across
//! them all.

use bevy::{mesh::VertexAttributeValues as Values, prelude::*};

use super::{
    morphs::morphed,
    parts::{Member, Model, Part, PartArt},
};

/// One part with all the surfaces of some models, which are all flat or all solid.
pub(super) fn merged(parts: Vec<Part>) -> Option<Part> {
    let first = parts.first()?;
    let mut all = Part { tint: first.tint, layers: first.layers.clone(), count: 1, ..default() };
    let mut merged = Model { bounds: [Vec3::MAX, Vec3::MIN], ..default() };
    for part in &parts {
        let PartArt::Model(model) = &part.art else { continue };
        for [min, max] in part.posed_bounds() {
            merged.bounds = [merged.bounds[0].min(min), merged.bounds[1].max(max)];
        }
        for (number, surface) in model.surfaces.iter().enumerate() {
            merged.surfaces.push(surface.clone());
            merged.filling.fills.push(model.filling.of(number));
            merged
                .members
                .push(Member { poses: part.poses().into(), weights: model.weights.clone() });
        }
        merged.is_flat = model.is_flat;
        merged.vertices += model.vertices;
        merged.filling.inward = model.filling.inward;
        merged.filling.simplifies_heaps = true;
    }
    if merged.is_flat {
        // A chunk is sorted by its own z.
        let z = first.pose.translation.z;
        all.pose.translation.z = z;
        for pose in merged.members.iter_mut().flat_map(|member| &mut member.poses) {
            pose.translation.z -= z;
        }
    }
    Some(Part { art: PartArt::Model(merged), ..all })
}

/// A copy of `mesh` in the shape and the place that a `member` has.
pub(super) fn posed_copy(mesh: &Mesh, member: &Member) -> Mesh {
    let poses: Vec<_> = member.poses.iter().map(|&pose| Mat4::from(pose)).collect();
    let of_vertex = |(joints, weights)| {
        if poses.len() == 1 { poses[0] } else { blended_joints(&poses, joints, weights) }
    };
    let vertices = super::vertices::positions(mesh).len();
    let matrices: Vec<_> = skinning(mesh).take(vertices).map(of_vertex).collect();

    let mut copy = morphed(mesh, &member.weights);
    for (attribute, values) in copy.attributes_mut() {
        match values {
            Values::Float32x3(points) if attribute.id == Mesh::ATTRIBUTE_POSITION.id => {
                for (point, matrix) in points.iter_mut().zip(&matrices) {
                    *point = matrix.transform_point3((*point).into()).into();
                }
            }
            Values::Float32x3(normals) if attribute.id == Mesh::ATTRIBUTE_NORMAL.id => {
                for (normal, &matrix) in normals.iter_mut().zip(&matrices) {
                    *normal = turn_normal(&Mat3A::from_mat4(matrix), (*normal).into()).into();
                }
            }
            Values::Float32x4(tangents) if attribute.id == Mesh::ATTRIBUTE_TANGENT.id => {
                for (tangent, &matrix) in tangents.iter_mut().zip(&matrices) {
                    *tangent = turn_tangent(&Mat3A::from_mat4(matrix), *tangent);
                }
            }
            _ => {}
        }
    }
    copy
}

/// The joints and the weights of each vertex of a mesh. Those that it lacks follow the first joint.
pub(super) fn skinning(mesh: &Mesh) -> impl Iterator<Item = ([u16; 4], Vec4)> {
    let (joints, weights) = match (
        mesh.attribute(Mesh::ATTRIBUTE_JOINT_INDEX),
        mesh.attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT),
    ) {
        (Some(Values::Uint16x4(joints)), Some(Values::Float32x4(weights))) => {
            (&joints[..], &weights[..])
        }
        _ => default(),
    };
    let own = joints.iter().zip(weights).map(|(&joints, &weights)| (joints, weights.into()));
    own.chain(core::iter::repeat(([0; 4], Vec4::X)))
}

pub(super) fn blended_joints(all: &[Mat4], joints: [u16; 4], weights: Vec4) -> Mat4 {
    (0..4).filter_map(|at| Some(*all.get(usize::from(joints[at]))? * weights[at])).sum()
}

pub(super) fn turn_normal(
    &Mat3A { x_axis: x, y_axis: y, z_axis: z }: &Mat3A,
    normal: Vec3A,
) -> Vec3A {
    (Mat3A::from_cols(y.cross(z), z.cross(x), x.cross(y)) * normal * x.dot(y.cross(z)).signum())
        .normalize_or(normal)
}

/// The fourth number is a tangent's handedness, which a mirror changes.
pub(super) fn turn_tangent(axes: &Mat3A, tangent: [f32; 4]) -> [f32; 4] {
    let hand = tangent[3] * axes.determinant().signum();
    (*axes * Vec3A::from_slice(&tangent)).normalize_or_zero().extend(hand).into()
}
