//! Joins the meshes of the pieces that are left of a chipped model.

use bevy::{mesh::Indices, prelude::*};

use super::{cuts::MeshPiece, morphs::morphed};

/// What the pieces that are `left` have of one `surface`, whose mesh is `original`. They were cut
/// around `origin`.
pub(super) fn outside_left(
    left: &[&MeshPiece],
    surface: usize,
    original: &Handle<Mesh>,
    origin: Vec3,
    meshes: &Assets<Mesh>,
) -> Option<Mesh> {
    let mut joined: Option<Mesh> = None;
    for (_, mesh) in
        left.iter().flat_map(|piece| &piece.meshes).filter(|(own, _)| *own == Some(surface))
    {
        mesh.read(meshes, |mesh| match &mut joined {
            Some(joined) => joined.merge(mesh).ok(),
            None => joined.replace(mesh.clone()).map(drop),
        });
    }
    // Bevy cannot draw a mesh with no triangles.
    let nothing = || {
        Some(morphed(meshes.get(original)?, &[]).with_inserted_indices(Indices::U16(vec![0; 3])))
    };
    joined.map(|joined| joined.translated_by(origin)).or_else(nothing)
}
