//! The inside faces that a chipped model shows.

use bevy::{platform::collections::HashMap, prelude::*};
use bevy_rubble_core::internal::{MeshSurface, StandIn, scramble, vector_key};

use super::{
    cuts::MeshPiece,
    insides::{inside_surface, new_inside_mesh},
    parts::{Model, Part},
    vertices::positions,
};
use crate::{looks::settings::ChunkLooks, model::Blastable};

/// A triangle's corners, each with its normal.
type Face = [(Vec3, Vec3); 3];

/// Gives a part's entity a child for each material of the inside faces that are in the open, on the
/// pieces that are `left`.
pub(super) fn spawn_insides(
    world: &mut World,
    victim: Entity,
    part: &Part,
    model: &Model,
    left: &[&MeshPiece],
    origin: Vec3,
) -> Option<()> {
    let settings = world.get::<Blastable>(victim)?;
    let look =
        world.resource::<ChunkLooks>().for_pieces(settings.look(), settings.kind, false).clone();
    let meshes = world.get_resource::<Assets<Mesh>>()?;
    let mut faces: Vec<_> =
        left.iter().map(|piece| inside_faces(piece, meshes).unwrap_or_default()).collect();
    // Where two pieces meet, each has the same face.
    let mut uses = HashMap::<_, u32>::with_capacity(faces.iter().map(Vec::len).sum());
    for face in faces.iter().flatten() {
        *uses.entry(key_of(face)).or_default() += 1;
    }

    let mut by_material = Vec::<(MeshSurface, Vec<Face>)>::new();
    for (piece, faces) in left.iter().zip(&mut faces) {
        faces.retain(|face| uses[&key_of(face)] == 1);
        if faces.is_empty() {
            continue;
        }
        let surface = inside_surface(world, &model.surfaces, &piece.spots, &look)?;
        match by_material.iter_mut().find(|(known, _)| known.paint == surface.paint) {
            Some((_, all)) => all.append(faces),
            None => by_material.push((surface, core::mem::take(faces))),
        }
    }
    for (surface, faces) in by_material {
        let (points, normals): (Vec<_>, _) = faces.into_iter().flatten().unzip();
        let indices = (0..points.len() as u32).collect();
        let mesh =
            world.resource_mut::<Assets<Mesh>>().add(new_inside_mesh(points, normals, indices));
        world.spawn((
            Mesh3d(mesh),
            MeshMaterial3d(surface.paint.standard()?.clone()),
            Transform::from_translation(origin),
            part.layers.clone().unwrap_or_default(),
            StandIn,
            ChildOf(part.entities[0]),
        ));
    }
    Some(())
}

fn inside_faces(piece: &MeshPiece, meshes: &Assets<Mesh>) -> Option<Vec<Face>> {
    let (_, mesh) = piece.meshes.iter().find(|(surface, _)| surface.is_none())?;
    mesh.read(meshes, |mesh| {
        let points = positions(mesh);
        let normals = mesh.attribute(Mesh::ATTRIBUTE_NORMAL)?.as_float3()?;
        let corners: Vec<_> = mesh
            .indices()?
            .iter()
            .map(|vertex| (points[vertex].into(), normals[vertex].into()))
            .collect();
        Some(corners.as_chunks().0.into())
    })?
}

/// A number that is the same for a face from either side.
fn key_of(face: &Face) -> u64 {
    let of_corner = |&(point, _): &(Vec3, Vec3)| {
        let (xy, z) = vector_key(point);
        scramble(xy ^ scramble(z.into()))
    };
    face.iter().map(of_corner).fold(0, u64::wrapping_add)
}
