//! The inside faces of a solid piece, and their colour.

use bevy::{
    math::DVec3,
    mesh::{Indices, PrimitiveTopology, VertexAttributeValues as Values},
    platform::collections::HashMap,
    prelude::*,
};
use bevy_rubble_core::internal::{MeshSurface, Paint, inside_material, rounded};

use super::{
    cuts::{Blend, BlendedMesh, Spot},
    vertices::{Source, wound},
};
use crate::{
    cutting::law::cells::{Corner, Facet, Side, area_vector},
    looks::substance::color_at,
};

/// How many points of the surface a piece's inside chooses its colour from.
const SPOTS: usize = 5;
/// The share of that colour's light that it has.
const SHADE: f32 = 0.65;

/// The mesh of the inside `facets`, which were cut at `scale`.
pub(super) fn inside_mesh(
    facets: &[Facet],
    to_mesh: impl Fn(DVec3) -> Vec3,
    scale: DVec3,
    is_mirrored: bool,
) -> Option<BlendedMesh> {
    let mut known = HashMap::new();
    let mut points = Vec::new();
    let mut normals = Vec::new();
    let mut indices = Vec::new();
    for facet in facets.iter().filter(|it| it.of.side == Side::Inside) {
        let normal = (area_vector(facet.points()) * scale).normalize_or(DVec3::Y).as_vec3();
        for point in wound(facet.points(), is_mirrored).map(&to_mesh) {
            indices.push(
                *known
                    .entry((point.to_array().map(f32::to_bits), (normal * 256.).as_ivec3()))
                    .or_insert_with(|| {
                        points.push(point);
                        normals.push(normal);
                        points.len() as u32 - 1
                    }),
            );
        }
    }
    points.first()?;
    let mesh = Mesh::new(PrimitiveTopology::TriangleList, default())
        .with_inserted_indices(Indices::U32(indices));
    let mesh = mesh
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, points)
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, normals);
    Some(BlendedMesh { surface: None, mesh, blends: Vec::new() })
}

/// The points of a model's `surface` that are nearest to a piece.
pub(super) fn spots_near(
    facets: &[Facet],
    surface: &[([u32; 3], Corner)],
    sources: &[Source],
) -> Vec<Spot> {
    let middle = facets.iter().map(|it| it.corners[0].at).sum::<DVec3>() / facets.len() as f64;
    let mut nearest = surface.to_vec();
    let count = SPOTS.min(surface.len());
    nearest.select_nth_unstable_by_key(count - 1, |it| it.1.at.distance_squared(middle).to_bits());
    let spot = |&(vertices, Corner { weights, .. }): &([u32; 3], Corner)| {
        let surface = sources.partition_point(|it| it.first <= vertices[0]) - 1;
        let source = &sources[surface];
        let blend = Blend { vertices, weights };
        let mut uv = Vec2::ZERO;
        let mut color = Vec4::ONE;
        if let Some(Values::Float32x2(all)) = source.mesh.attribute(Mesh::ATTRIBUTE_UV_0) {
            uv = source.blend(all, blend).into();
        }
        if let Some(Values::Float32x4(all)) = source.mesh.attribute(Mesh::ATTRIBUTE_COLOR) {
            color = source.blend(all, blend).into();
        }
        Spot { surface, uv, color }
    };
    nearest[..count].iter().map(spot).collect()
}

/// Whether a material or a texture that insides take their colours from is still loading.
pub(super) fn awaits_colors(world: &World, surfaces: &[MeshSurface]) -> bool {
    let (Some(server), Some(materials)) =
        (world.get_resource::<AssetServer>(), world.get_resource::<Assets<StandardMaterial>>())
    else {
        return false;
    };
    surfaces.iter().filter_map(|surface| surface.paint.standard()).any(|material| {
        let texture =
            materials.get(material).and_then(|material| material.base_color_texture.as_ref());
        server.load_state(material).is_loading()
            || texture.is_some_and(|texture| server.load_state(texture).is_loading())
    })
}

/// The material of a piece's inside: `chosen`, or the most typical colour of its `spots`.
pub(super) fn inside_paint(
    world: &mut World,
    surfaces: &[MeshSurface],
    spots: &[Spot],
    chosen: Option<Color>,
) -> Option<Paint> {
    let materials = world.get_resource::<Assets<StandardMaterial>>()?;
    let material = |spot: &Spot| materials.get(surfaces[spot.surface].paint.standard()?);
    let color = |spot: &Spot| match (&surfaces[spot.surface].paint, material(spot)) {
        // The piece's tint will give it its colour.
        (Paint::Dyed(_), _) => spot.color,
        (_, Some(material)) => spot.color * color_at(world, material, spot.uv).to_vec4(),
        (_, None) => spot.color * LinearRgba::gray(0.3).to_vec4(),
    };
    let colors: Vec<_> = spots.iter().map(color).collect();
    let typical = colors
        .iter()
        .min_by_key(|&own| colors.iter().map(|it| it.distance(*own)).sum::<f32>().to_bits())?;
    let outside = spots.first().and_then(material);
    // Or the faces would show through glass.
    let alpha = if outside.is_some_and(|it| it.alpha_mode == AlphaMode::Blend) && typical.w < 0.9 {
        typical.w / 4.
    } else {
        1.
    };
    let darker =
        rounded(LinearRgba::from_vec4((typical.xyz() * SHADE).extend(alpha)), LinearRgba::WHITE);
    let is_unlit = outside.is_some_and(|it| it.unlit);
    inside_material(world, chosen.map_or(darker, Into::into), is_unlit).map(Paint::Standard)
}
