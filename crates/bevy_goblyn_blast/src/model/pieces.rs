//! What the simulation knows of the pieces that a victim is cut into: plain data.

use bevy::prelude::*;

/// The convex outline of a chunk that [`Blastable::cut`](crate::Blastable::cut) has made: enough for a physics collider.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_goblyn_blast::prelude::*;
/// fn lowest_point(pose: &Transform, shape: &ChunkShape) -> f32 {
///     shape.points().iter().map(|&point| pose.transform_point(point).y).fold(f32::MAX, f32::min)
/// }
/// ```
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Clone, Default)]
#[type_path = "bevy_goblyn_blast"]
pub struct ChunkShape {
    pub(crate) points: Vec<Vec3>,
    /// The normals of the faces that it lies on: the nearest to its middle, and one across from that if it is as near.
    pub(crate) faces: [Vec3; 2],
}

impl ChunkShape {
    /// At most 32 corners, in the chunk's own frame and in world units. Those of a flat piece have a z of 0.
    pub fn points(&self) -> &[Vec3] {
        &self.points
    }
}

/// A piece that is yet to be launched.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Clone, Default)]
#[type_path = "bevy_goblyn_blast"]
pub(crate) struct CutPiece {
    /// From the victim to its middle, in the world.
    pub offset: Vec3,
    pub rotation: Quat,
    /// From its middle to its nearest face.
    pub radius: f32,
    pub shape: ChunkShape,
}
