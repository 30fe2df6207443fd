//! What a 3D victim is made of: its material, and the colours that its textures give it.

use bevy::{mesh::VertexAttributeValues, prelude::*};
use bevy_rubble_core::internal::{PieceMesh, Warnings};

/// How many colours a victim's stones choose from.
const COLORS: u8 = 8;
/// The most triangles of each mesh that are looked at.
const SAMPLES: usize = 48;

type Surface<'a> = (&'a Handle<StandardMaterial>, Option<&'a Handle<Mesh>>);

/// The first material among `entity` and its descendants. If that has a texture, some colours too, each as often as
/// it is seen.
pub(super) fn substance_of(
    world: &World,
    entity: EntityRef,
) -> Option<(Handle<StandardMaterial>, Vec<LinearRgba>)> {
    let mut surfaces = Vec::new();
    // Deep enough for the meshes of a loaded scene.
    find_surfaces(world, entity, 6, &mut surfaces);
    let first = surfaces.first()?.0;
    let material = world.get_resource::<Assets<StandardMaterial>>().and_then(|all| all.get(first));
    let Some(material) = material.filter(|it| it.base_color_texture.is_some()) else {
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
        .map(|own| (&own.0, entity.get::<Mesh3d>().map(|it| &it.0)));
    found.extend(
        own.or(entity
            .get::<PieceMesh>()
            .and_then(|it| it.surfaces.first())
            .and_then(|it| Some((it.paint.standard()?, Some(&it.mesh))))),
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
    let attribute = |id| mesh?.try_attribute(id).ok();
    let (
        Some(VertexAttributeValues::Float32x3(points)),
        Some(VertexAttributeValues::Float32x2(uvs)),
    ) = (attribute(Mesh::ATTRIBUTE_POSITION), attribute(Mesh::ATTRIBUTE_UV_0))
    else {
        return Some(vec![(1e-9, color_at(world, material, Vec2::splat(0.5)))]);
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
        area.is_finite().then(|| (area, color_at(world, material, (a.1 + b.1 + c.1) / 3.)))
    };
    Some((0..triangles).step_by(stride).filter_map(sample).collect())
}

/// A material's colour at `uv`.
pub(crate) fn color_at(world: &World, material: &StandardMaterial, uv: Vec2) -> LinearRgba {
    let Some(texture) = &material.base_color_texture else { return material.base_color.into() };
    let image = world.get_resource::<Assets<Image>>().and_then(|images| images.get(texture));
    let texel = image.and_then(|image| {
        let pixel = (material.uv_transform.transform_point2(uv).fract_gl() * image.size_f32()).as_uvec2();
        let color = image.get_color_at(pixel.x.min(image.width().saturating_sub(1)), pixel.y.min(image.height().saturating_sub(1))).ok();
        world.resource::<Warnings>().once_if(
            color.is_none(),
            "A victim's stones and inside faces are grey, since its texture's pixels cannot be read. It must be uncompressed, and kept in the main world.",
        );
        color
    });
    LinearRgba::from_vec4(
        material.base_color.to_linear().to_vec4()
            * texel.map_or(LinearRgba::gray(0.3), LinearRgba::from).to_vec4(),
    )
}
