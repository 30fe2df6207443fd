//! What the simulation knows of the pieces that a victim is cut into: plain data.

use bevy::prelude::*;

/// The convex outline of a chunk that [`Blastable::cut`](crate::Blastable::cut) has made: enough
/// for a physics collider.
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
    /// The normals of the faces that it lies on: the nearest to its middle, and one across from
    /// that if it is as near.
    pub(crate) faces: [Vec3; 2],
}

impl ChunkShape {
    /// At most 32 corners, in the chunk's own frame and in world units. Those of a flat piece have
    /// a z of 0.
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
    /// Its number in the whole cut, which may have more pieces than are launched.
    pub number: Option<u32>,
    /// Its velocity in the world, if the blast does not move it.
    pub velocity: Option<Vec3>,
}

impl CutPiece {
    /// Its outline's corners, from the victim, in the world.
    pub fn corners(&self) -> impl Iterator<Item = Vec3> + Clone {
        self.shape.points.iter().map(|&point| self.offset + self.rotation * point)
    }
}

/// The shapes that a [`cut`](crate::Blastable::cut) makes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "presets", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Clone, Default)]
#[type_path = "bevy_goblyn_blast"]
#[non_exhaustive]
pub enum CutPattern {
    /// Lumps of about one size.
    #[default]
    Even,
    /// Small pieces where it was hit, and large ones far away. In a pane or a sprite, cracks run
    /// out from there.
    Impact,
    /// Long, thin pieces along each part's longest side, as wood gives.
    Splinters,
}

/// What holds up a victim that [`chips`](crate::Blastable::chips). Pieces that are no longer joined
/// to that fall.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "presets", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Clone)]
#[type_path = "bevy_goblyn_blast"]
#[non_exhaustive]
pub enum HeldBy {
    /// Its own lowest pieces, as for a wall or a statue.
    Base,
    /// The pieces round its edge, as for a window.
    Rim,
    /// The largest group of pieces that remains, as for a boss.
    Core,
}
