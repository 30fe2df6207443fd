//! Chooses what lies behind each of a victim's surfaces, so that nothing new shows at the break.

use bevy::{mesh::VertexAttributeValues, prelude::*, render::render_resource::Face};
use bevy_rubble_core::internal::{MeshSurface, lowest_alpha};

use super::{
    cache::{Need, Origin},
    cuts::Cuts,
    parts::{Part, PartArt},
};
use crate::cutting::law::filling::{Fill, Filling, Inward};

/// Gives each 3D model among a victim's `parts` its filling.
pub(super) fn choose_fillings(world: &World, parts: &mut [Part]) {
    let mut models = Vec::new();
    for part in parts {
        let is_mirrored = part.is_mirrored();
        if let PartArt::Model(model) = &mut part.art
            && !model.is_flat
        {
            models.push((model, is_mirrored));
        }
    }
    let shows_far_side = |surface: &MeshSurface, is_mirrored: bool| {
        culled_face(world, surface).is_some_and(|face| (face == Face::Front) != is_mirrored)
    };
    let has_body = models.iter().any(|(model, is_mirrored)| {
        model.surfaces.iter().any(|surface| !shows_far_side(surface, *is_mirrored))
    });
    let inward = if models.len() == 1 { Inward::TurnedIfAlone } else { Inward::Kept };

    for (model, is_mirrored) in models {
        let fill = |surface: &MeshSurface| {
            let culled = culled_face(world, surface);
            // A victim that is mirrored as a whole shows its far side by mistake.
            let is_outline = shows_far_side(surface, is_mirrored) && (has_body || !is_mirrored);
            match culled {
                _ if is_outline || is_see_through(world, surface) => Fill::Empty,
                None => Fill::TwoSided,
                Some(_) => Fill::Solid,
            }
        };
        let fills = model.surfaces.iter().map(fill).collect();
        model.filling = Filling { fills, inward, simplifies_heaps: true, is_hollow: false };
    }
}

pub(super) fn material_of<'a>(
    world: &'a World,
    surface: &MeshSurface,
) -> Option<&'a StandardMaterial> {
    world.get_resource::<Assets<StandardMaterial>>()?.get(surface.paint.standard()?)
}

/// The side of a surface's triangles that is not drawn. glTF's loader makes mirrored nodes cull
/// their fronts.
pub(super) fn culled_face(world: &World, surface: &MeshSurface) -> Option<Face> {
    material_of(world, surface).map_or(Some(Face::Back), |material| material.cull_mode)
}

fn is_see_through(world: &World, surface: &MeshSurface) -> bool {
    let Some(material) = material_of(world, surface) else { return false };
    let alpha =
        || material.base_color.alpha() * of_texture(world, material) * of_vertices(world, surface);
    material.specular_transmission > 0.
        || match material.alpha_mode {
            AlphaMode::Opaque => false,
            AlphaMode::Add | AlphaMode::Multiply => true,
            AlphaMode::Mask(cutoff) => alpha() < cutoff,
            AlphaMode::Blend | AlphaMode::Premultiplied | AlphaMode::AlphaToCoverage => {
                alpha() < 0.98
            }
        }
}

/// The lowest alpha in a material's texture. One that cannot be read is taken to have holes.
fn of_texture(world: &World, material: &StandardMaterial) -> f32 {
    let Some(texture) = &material.base_color_texture else { return 1. };
    let lowest = || {
        let image = world.get_resource::<Assets<Image>>()?.get(texture)?;
        let origin =
            Origin { assets: vec![texture.id().untyped()], changed: default(), digest: || 0 };
        world.resource::<Cuts>().alphas.job(origin, (), Need::Now, 0, || {
            let lowest = lowest_alpha(image).unwrap_or(0.);
            move || lowest
        })
    };
    lowest().map_or(0., |job| **job)
}

fn of_vertices(world: &World, surface: &MeshSurface) -> f32 {
    let mesh = world.get_resource::<Assets<Mesh>>().and_then(|meshes| meshes.get(&surface.mesh));
    match mesh.and_then(|mesh| mesh.try_attribute(Mesh::ATTRIBUTE_COLOR).ok()) {
        Some(VertexAttributeValues::Float32x4(colors)) => {
            colors.iter().map(|color| color[3]).fold(1., f32::min)
        }
        _ => 1.,
    }
}
