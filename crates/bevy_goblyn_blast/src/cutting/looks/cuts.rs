//! The cuts that have been made, which every copy of some art shares.

use bevy::{ecs::message::MessageCursor, platform::collections::HashSet, prelude::*};

use super::{
    atlas::Atlas,
    cache::{ArtCache, LazyAsset},
};
use crate::cutting::law::outline::Outline;

/// One part's pieces.
#[derive(Default)]
pub(super) struct Cut {
    /// In the frame of the part's art, less `origin`.
    pub outlines: Vec<Outline>,
    pub origin: Vec3,
    pub art: PieceArt,
    /// Those of a picture's shards.
    pub sites: Vec<Vec2>,
    /// A warning, if it could not be cut properly.
    pub problem: Option<&'static str>,
}

#[derive(Default)]
pub(super) enum PieceArt {
    /// The part itself, in one piece.
    #[default]
    Whole,
    Shards(Box<Atlas>),
    /// Parts of the picture, from 0 to 1.
    Rectangles(Vec<Rect>),
    Meshes(Vec<MeshPiece>),
    /// In the bind pose, and so not yet to be drawn.
    #[cfg(feature = "pbr")]
    Skinned(Skin),
}

pub(super) struct MeshPiece {
    /// Each with the number of the surface that it is from, unless it is the inside.
    pub meshes: Vec<(Option<usize>, LazyAsset<Mesh>)>,
    #[cfg(feature = "pbr")]
    pub spots: Vec<Spot>,
}

/// A point of the outside near a piece, which its inside may take its colour from.
#[cfg(feature = "pbr")]
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub surface: usize,
    /// In each of the two channels.
    pub uvs: [Vec2; 2],
    pub color: Vec4,
}

/// A vertex that is made of three of a model's own, counted through all its meshes.
#[derive(Clone, Copy)]
pub(super) struct Blend {
    pub vertices: [u32; 3],
    pub weights: Vec3,
}

/// A mesh of a piece: the number of its surface unless it is the inside, and what each vertex is
/// made of.
pub(super) struct BlendedMesh {
    pub surface: Option<usize>,
    pub mesh: Mesh,
    #[cfg_attr(not(feature = "pbr"), expect(dead_code, reason = "only skins are blended again"))]
    pub blends: Vec<Blend>,
}

/// A skinned model's pieces, and the position, joints and weights of each of its own vertices.
#[cfg(feature = "pbr")]
pub(super) struct Skin {
    pub pieces: Vec<(Vec<BlendedMesh>, Vec<Spot>)>,
    pub vertices: Vec<(Vec3, [u16; 4], Vec4)>,
}

#[derive(Resource, Default)]
pub(crate) struct Cuts {
    pub(super) parts: ArtCache<Cut>,
    /// The corners of meshes' boxes.
    pub(super) bounds: ArtCache<[Vec3; 2]>,
    /// The lowest alpha in each texture.
    pub(super) alphas: ArtCache<f32>,
    /// Whether images are shown without smoothing, unless they say otherwise.
    pub is_pixel_art: bool,
}

pub(super) fn forget_changed_art<A: Asset>(
    cuts: Res<Cuts>,
    events: If<Res<Messages<AssetEvent<A>>>>,
    mut cursor: Local<MessageCursor<AssetEvent<A>>>,
) {
    let mut changed = HashSet::new();
    for event in cursor.read(&events) {
        if let AssetEvent::Modified { id }
        | AssetEvent::Removed { id }
        | AssetEvent::Unused { id } = event
        {
            changed.insert(id.untyped());
        }
    }
    if !changed.is_empty() {
        cuts.parts.forget(&changed);
        cuts.bounds.forget(&changed);
        cuts.alphas.forget(&changed);
    }
}
