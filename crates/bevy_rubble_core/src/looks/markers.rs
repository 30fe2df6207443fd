//! What the driver notes on the entities that it draws.

use core::marker::PhantomData;

use bevy::{
    camera::visibility::RenderLayers, ecs::component::ComponentId, math::Affine3A, prelude::*,
};

use crate::model::{piece::Piece, shared::Shared};

/// Marks a `T` that its look draws. Without it, as after a load, the entity is drawn anew.
#[derive(Component)]
pub struct Drawn<T: Component>(pub(super) PhantomData<T>);

impl<T: Component> Clone for Drawn<T> {
    fn clone(&self) -> Self {
        Self(PhantomData)
    }
}

/// The components whose entities the looks draw, and the [`Drawn`] of each.
#[derive(Resource, Default)]
pub(crate) struct Drawables {
    pub things: Vec<ComponentId>,
    pub markers: Vec<ComponentId>,
}

/// Marks a piece that is drawn in a batch.
#[derive(Component, Clone)]
pub struct Batched;

/// Marks a batched piece in 3D, which faces each camera.
#[derive(Component, Clone)]
pub struct Billboard;

/// Marks a piece whose look has a flipbook.
#[derive(Component, Clone)]
pub struct Animated;

/// Present when `BatchPlugin` is at work.
#[derive(Resource)]
pub struct Batching;

/// The layers that a look gave this entity. Where its own differ, the game has changed them.
#[derive(Component, Clone, Default, Reflect)]
#[reflect(Component, Clone, Default, no_auto_register)]
#[type_path = "rubble"]
pub(crate) struct GivenLayers(pub RenderLayers);

/// A piece, and its meshes unless it is flat.
pub type Drawing = (Piece, Option<PieceMesh>);

/// Has a piece drawn as meshes.
#[derive(Component, Clone, PartialEq, Reflect)]
#[reflect(Clone, no_auto_register)]
#[type_path = "rubble"]
pub struct PieceMesh {
    /// Its meshes.
    pub surfaces: Vec<MeshSurface>,
    /// Places them in the entity's frame, at a radius of 1.
    pub pose: Affine3A,
    /// Whether they are `Mesh2d`s.
    pub is_flat: bool,
}

/// A mesh with its material.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Clone, Default, no_auto_register)]
#[type_path = "rubble"]
pub struct MeshSurface {
    /// The mesh.
    pub mesh: Handle<Mesh>,
    /// Its material.
    pub paint: Paint,
    /// Its `SurfaceTraits`, if it has any.
    pub traits: Shared,
}

/// A mesh's material.
#[derive(Clone, Debug, PartialEq, Reflect)]
#[reflect(Clone, Default, no_auto_register)]
#[type_path = "rubble"]
pub enum Paint {
    /// A copy of a `MeshMaterial2d` or `MeshMaterial3d`, of a type that is known only by
    /// reflection.
    Copied(Shared),
    /// One whose colour a tint multiplies.
    #[cfg(feature = "pbr")]
    Standard(Handle<StandardMaterial>),
    /// One whose colour a tint takes the place of.
    #[cfg(feature = "pbr")]
    Dyed(Handle<StandardMaterial>),
}

impl Default for Paint {
    fn default() -> Self {
        Self::Copied(default())
    }
}

#[cfg(feature = "pbr")]
impl Paint {
    /// The material, if it is a standard one.
    pub fn standard(&self) -> Option<&Handle<StandardMaterial>> {
        match self {
            Self::Standard(material) | Self::Dyed(material) => Some(material),
            Self::Copied(_) => None,
        }
    }
}
