//! The inside faces of a solid piece, and their colour.

use bevy::{
    math::DVec3,
    mesh::{Indices, PrimitiveTopology, UvChannel, VertexAttributeValues as Values},
    platform::collections::HashMap,
    prelude::*,
};
use bevy_rubble_core::{
    Look,
    internal::{
        MeshSurface, Paint, SurfaceTraits, inside_color, inside_material, own_inside_material,
    },
};

use super::{
    cuts::{Blend, BlendedMesh, Spot},
    fills::material_of,
    vertices::{Source, surface_of, wound},
};
use crate::{
    cutting::law::{
        cells::{Facet, Side, area_vector},
        model::SurfacePoint,
    },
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
    for facet in facets.iter().filter(|facet| facet.of.side == Side::Inside) {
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
    Some(BlendedMesh {
        surface: None,
        mesh: new_inside_mesh(points, normals, indices),
        blends: Vec::new(),
    })
}

pub(super) fn new_inside_mesh(points: Vec<Vec3>, normals: Vec<Vec3>, indices: Vec<u32>) -> Mesh {
    // A texture lies flat on each face, and as upright as it can.
    let mapped = |(point, normal): (&Vec3, &Vec3)| {
        let across = Vec3::Y.cross(*normal).normalize_or(Vec3::X);
        (Vec2::new(point.dot(across), point.dot(across.cross(*normal))), across.extend(1.))
    };
    let (uvs, tangents): (Vec<_>, Vec<_>) = points.iter().zip(&normals).map(mapped).unzip();
    Mesh::new(PrimitiveTopology::TriangleList, default())
        .with_inserted_indices(Indices::U32(indices))
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, uvs)
        .with_inserted_attribute(Mesh::ATTRIBUTE_TANGENT, tangents)
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, points)
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, normals)
}

/// The points of a model's `surface` that are nearest to a piece.
pub(super) fn spots_near(
    facets: &[Facet],
    surface: &[SurfacePoint],
    sources: &[Source],
) -> Vec<Spot> {
    let middle =
        facets.iter().map(|facet| facet.corners[0].at).sum::<DVec3>() / facets.len() as f64;
    let mut nearest = surface.to_vec();
    let count = SPOTS.min(surface.len());
    nearest.select_nth_unstable_by_key(count - 1, |point| {
        point.corner.at.distance_squared(middle).to_bits()
    });
    let spot = |&SurfacePoint { vertices, corner }: &SurfacePoint| {
        let surface = surface_of(sources, vertices[0]);
        let source = &sources[surface];
        let blend = Blend { vertices, weights: corner.weights };
        let uvs = [Mesh::ATTRIBUTE_UV_0, Mesh::ATTRIBUTE_UV_1].map(|channel| {
            match source.mesh.attribute(channel) {
                Some(Values::Float32x2(all)) => source.blend(all, blend).into(),
                _ => Vec2::ZERO,
            }
        });
        let color = match source.mesh.attribute(Mesh::ATTRIBUTE_COLOR) {
            Some(Values::Float32x4(all)) => source.blend(all, blend).into(),
            _ => Vec4::ONE,
        };
        Spot { surface, uvs, color }
    };
    nearest[..count].iter().map(spot).collect()
}

/// Whether a material or a texture that insides take their colours from is still loading.
pub(super) fn awaits_colors(world: &World, surfaces: &[MeshSurface]) -> bool {
    let Some(server) = world.get_resource::<AssetServer>() else { return false };
    let Some(materials) = world.get_resource::<Assets<StandardMaterial>>() else { return false };
    surfaces.iter().filter_map(|surface| surface.paint.standard()).any(|material| {
        let texture =
            materials.get(material).and_then(|material| material.base_color_texture.as_ref());
        server.load_state(material).is_loading()
            || texture.is_some_and(|texture| server.load_state(texture).is_loading())
    })
}

/// How the inside of a piece with these `spots` is drawn, but for its mesh.
pub(super) fn inside_surface(
    world: &mut World,
    surfaces: &[MeshSurface],
    spots: &[Spot],
    look: &Look,
) -> Option<MeshSurface> {
    let paint = match own_inside_material(look) {
        Some(own) => Paint::Standard(own.clone()),
        None => inside_paint(world, surfaces, spots, inside_color(look))?,
    };
    let traits = SurfaceTraits::of_inside(&surfaces[spots.first()?.surface].traits);
    Some(MeshSurface { mesh: default(), paint, traits })
}

/// The material of a piece's inside: `chosen`, or the most typical colour of its `spots`.
fn inside_paint(
    world: &mut World,
    surfaces: &[MeshSurface],
    spots: &[Spot],
    chosen: Option<Color>,
) -> Option<Paint> {
    let shades: Vec<_> =
        spots.iter().map(|spot| shade_at(world, &surfaces[spot.surface], spot)).collect();
    let difference =
        |own: &&Shade| shades.iter().map(|other| other.color.distance(own.color)).sum::<f32>();
    let typical = shades.iter().min_by_key(|own| difference(own).to_bits())?;
    let outside = material_of(world, &surfaces[spots[0].surface]);
    let is_unlit = outside.is_some_and(|material| material.unlit);
    // Glass in an older saved game is filled, and its faces would show through.
    let is_glass = outside.is_some_and(|material| material.alpha_mode == AlphaMode::Blend)
        && typical.color.w < 0.9;
    let alpha = if is_glass { typical.color.w / 4. } else { 1. };

    let (color, texel) = match chosen {
        Some(chosen) => (chosen.into(), None),
        None => (
            LinearRgba::from_vec4((typical.color.xyz() * SHADE).extend(alpha)),
            typical.texel.clone(),
        ),
    };
    inside_material(world, color, texel, is_unlit).map(Paint::Standard)
}

/// The colour of a spot.
struct Shade {
    color: Vec4,
    /// A texture and a place in it which multiply that, if only the GPU can read it.
    texel: Option<(Handle<Image>, Vec2)>,
}

fn shade_at(world: &World, surface: &MeshSurface, spot: &Spot) -> Shade {
    let times = |color: LinearRgba| Shade { color: spot.color * color.to_vec4(), texel: None };
    let Some(material) = material_of(world, surface) else { return times(LinearRgba::gray(0.3)) };
    if let Paint::Dyed(_) = surface.paint {
        // The piece's tint will give it its colour.
        return times(LinearRgba::WHITE);
    }
    let uv = spot.uvs[usize::from(material.base_color_channel == UvChannel::Uv1)];
    color_at(world, material, uv).map(times).unwrap_or_else(|| Shade {
        texel: material
            .base_color_texture
            .clone()
            .map(|texture| (texture, material.uv_transform.transform_point2(uv))),
        ..times(material.base_color.into())
    })
}
