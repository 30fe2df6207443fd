//! What a 3D victim is made of: its material, and the colours that its textures give it.

use bevy::{
    mesh::{UvChannel, VertexAttributeValues},
    prelude::*,
};
use bevy_rubble_core::internal::{PieceMesh, readable_bytes};

/// How many colours a victim's stones choose from.
const COLORS: u8 = 8;
/// The most triangles of each mesh that are looked at.
const SAMPLES: usize = 48;

type Surface<'a> = (&'a Handle<StandardMaterial>, Option<&'a Handle<Mesh>>);

/// The first material among `entity` and its descendants. If that has a texture which can be read,
/// some colours too, each as often as it is seen.
pub(super) fn substance_of(
    world: &World,
    entity: EntityRef,
) -> Option<(Handle<StandardMaterial>, Vec<LinearRgba>)> {
    let mut surfaces = Vec::new();
    // Deep enough for the meshes of a loaded scene.
    find_surfaces(world, entity, 6, &mut surfaces);
    let first = surfaces.first()?.0;
    let material = world.get_resource::<Assets<StandardMaterial>>().and_then(|all| all.get(first));
    let Some(material) = material.filter(|material| {
        material.base_color_texture.is_some() && color_at(world, material, Vec2::ZERO).is_some()
    }) else {
        return Some((first.clone(), Vec::new()));
    };

    let samples: Vec<_> =
        surfaces.into_iter().filter_map(|surface| samples(world, surface)).flatten().collect();
    let area: f32 = samples.iter().map(|sample| sample.0).sum();
    let pick = |index: u8| {
        let mut left = area * (f32::from(index) + 0.5) / f32::from(COLORS);
        let found = samples.iter().find(|sample| {
            left -= sample.0;
            left <= 0.
        });
        found.map_or(material.base_color.to_linear() * 0.5, |sample| sample.1).with_alpha(1.)
    };
    Some((first.clone(), (0..COLORS).map(pick).collect()))
}

fn find_surfaces<'a>(
    world: &'a World,
    entity: EntityRef<'a>,
    depth: u8,
    found: &mut Vec<Surface<'a>>,
) {
    let own = entity
        .get::<MeshMaterial3d<StandardMaterial>>()
        .map(|own| (&own.0, entity.get::<Mesh3d>().map(|mesh| &mesh.0)));
    found.extend(
        own.or(entity
            .get::<PieceMesh>()
            .and_then(|own| own.surfaces.first())
            .and_then(|surface| Some((surface.paint.standard()?, Some(&surface.mesh))))),
    );
    for child in entity
        .get::<Children>()
        .into_iter()
        .flatten()
        .filter_map(|&child| world.get_entity(child).ok())
    {
        if depth > 0 && found.len() < 32 {
            find_surfaces(world, child, depth - 1, found);
        }
    }
}

/// The colours of some of a surface's triangles, each with the area that it stands for.
fn samples(world: &World, (material, mesh): Surface) -> Option<Vec<(f32, LinearRgba)>> {
    let material = world.get_resource::<Assets<StandardMaterial>>()?.get(material)?;
    let mesh = mesh.and_then(|mesh| world.get_resource::<Assets<Mesh>>()?.get(mesh));
    let channel = match material.base_color_channel {
        UvChannel::Uv0 => Mesh::ATTRIBUTE_UV_0,
        UvChannel::Uv1 => Mesh::ATTRIBUTE_UV_1,
    };
    let attribute = |id| mesh?.try_attribute(id).ok();
    let (
        Some(VertexAttributeValues::Float32x3(points)),
        Some(VertexAttributeValues::Float32x2(uvs)),
    ) = (attribute(Mesh::ATTRIBUTE_POSITION), attribute(channel))
    else {
        return Some(vec![(1e-9, color_at(world, material, Vec2::splat(0.5))?)]);
    };
    let indices = mesh?.try_indices().ok();
    let index = |corner: usize| match indices {
        Some(bevy::mesh::Indices::U16(all)) => all[corner].into(),
        Some(bevy::mesh::Indices::U32(all)) => all[corner] as usize,
        None => corner,
    };
    let triangles = indices.map_or(points.len(), |all| all.len()) / 3;
    let stride = triangles.div_ceil(SAMPLES).max(1);
    let sample = |triangle: usize| {
        let corner = |at: usize| {
            Some((
                Vec3::from(*points.get(index(3 * triangle + at))?),
                Vec2::from(*uvs.get(index(3 * triangle + at))?),
            ))
        };
        let a = corner(0)?;
        let b = corner(1)?;
        let c = corner(2)?;
        let area = (b.0 - a.0).cross(c.0 - a.0).length() * stride as f32;
        area.is_finite().then_some((area, color_at(world, material, (a.1 + b.1 + c.1) / 3.)?))
    };
    Some((0..triangles).step_by(stride).filter_map(sample).collect())
}

/// A material's colour at `uv`, unless its texture cannot be read.
pub(crate) fn color_at(world: &World, material: &StandardMaterial, uv: Vec2) -> Option<LinearRgba> {
    let Some(texture) = &material.base_color_texture else {
        return Some(material.base_color.into());
    };
    let image = world.get_resource::<Assets<Image>>()?.get(texture)?;
    readable_bytes(image)?;
    let place = material.uv_transform.transform_point2(uv).fract_gl() * image.size_f32();
    let pixel = place.as_uvec2().min(image.size() - 1);
    let texel = image.get_color_at(pixel.x, pixel.y).ok()?.to_linear();
    Some(LinearRgba::from_vec4(material.base_color.to_linear().to_vec4() * texel.to_vec4()))
}
