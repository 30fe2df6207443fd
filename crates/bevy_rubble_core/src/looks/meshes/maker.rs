//! Finds the mesh and the material that a look gives a piece.

use bevy::{ecs::system::SystemParam, prelude::*};

use super::{
    materials::Materials,
    stones::{STONES, stone},
};
use crate::{
    looks::{
        description::Description,
        markers::{MeshSurface, Paint, PieceMesh},
    },
    model::look::Surface,
};

const STONE: Color = Color::srgb(0.47, 0.43, 0.4);

#[derive(SystemParam)]
pub(crate) struct MeshMaker<'w> {
    meshes: Option<ResMut<'w, Assets<Mesh>>>,
    assets: Option<ResMut<'w, Assets<StandardMaterial>>>,
    materials: ResMut<'w, Materials>,
}

impl MeshMaker<'_> {
    /// The built-in stone that `pick` chooses.
    pub fn stone(&mut self, pick: impl FnOnce(usize) -> Option<usize>) -> Option<Handle<Mesh>> {
        stone(pick(STONES)?, self.meshes.as_mut()?)
    }

    pub fn with_material(
        &mut self,
        mesh: Handle<Mesh>,
        thing: &Description,
        is_stone: bool,
    ) -> Option<PieceMesh> {
        let assets = self.assets.as_mut()?;
        let material = match (&thing.look.surface, thing.material) {
            (Surface::Inherited, Some(material))
                if is_stone && let Some(color) = thing.material_color =>
            {
                self.materials.untextured(material, color, assets)?
            }
            (Surface::Material(material), _) | (Surface::Inherited, Some(material)) => {
                material.clone()
            }
            (Surface::Stone, _) => self.materials.stone(thing.look.tint, assets),
            (Surface::Inherited, None) => self.materials.stone(STONE, assets),
        };
        let paint = if thing.look.surface == Surface::Stone {
            Paint::Dyed(material)
        } else {
            Paint::Standard(material)
        };
        Some(PieceMesh {
            surfaces: vec![MeshSurface { mesh, paint, traits: default() }],
            pose: default(),
            is_flat: false,
        })
    }
}
