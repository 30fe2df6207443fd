//! Has Bevy prepare to draw a model's pieces before it breaks. They have no joints or morph
//! targets, and so need other pipelines than the model, which take some frames to compile.

use core::hash::BuildHasher;

use bevy::{
    mesh::{Indices, PrimitiveTopology},
    pbr::StandardMaterialKey,
    platform::{collections::HashSet, hash::FixedHasher},
    prelude::*,
    render::renderer::RenderDevice,
};
use bevy_rubble_core::internal::{MeshSurface, Paint, inside_material, spawn_rehearsal};

use super::{
    fills::material_of,
    insides::{awaits_colors, new_inside_mesh},
    parts::{Part, PartArt},
    vertices::is_skinning,
};

/// Hashes of all that the pipelines which have been asked for depend on.
#[derive(Resource, Default)]
struct Rehearsed(HashSet<u64>);

pub(super) fn rehearse(world: &mut World, parts: &[Part]) {
    if !world.contains_resource::<RenderDevice>() {
        return;
    }
    for part in parts {
        if let PartArt::Model(model) = &part.art
            && !model.is_flat
            && !awaits_colors(world, &model.surfaces)
        {
            for surface in &model.surfaces {
                rehearse_surface(world, part, surface);
            }
        }
    }
}

fn rehearse_surface(world: &mut World, part: &Part, surface: &MeshSurface) -> Option<()> {
    let key = pipeline_key(world, part, surface)?;
    world.get_resource_or_init::<Rehearsed>().0.insert(key).then_some(())?;

    let mut outside = Mesh::new(PrimitiveTopology::TriangleList, default());
    for (&attribute, values) in world.resource::<Assets<Mesh>>().get(&surface.mesh)?.attributes() {
        if !is_skinning(&attribute) && !values.is_empty() {
            outside.insert_attribute(attribute, values.clone());
        }
    }
    let outside =
        outside.with_inserted_indices(Indices::U16(vec![0; 3])).with_duplicated_vertices();
    let inside = new_inside_mesh(vec![Vec3::ZERO; 3], vec![Vec3::Y; 3], vec![0, 1, 2]);
    let mut meshes = world.resource_mut::<Assets<Mesh>>();
    let outside = MeshSurface { mesh: meshes.add(outside), ..surface.clone() };
    let inside = meshes.add(inside);
    spawn_rehearsal(world, &outside, part.layers.clone());
    let paint = Paint::Standard(inside_material(world, LinearRgba::WHITE, None, false)?);
    spawn_rehearsal(world, &MeshSurface { mesh: inside, paint, ..default() }, part.layers.clone());
    Some(())
}

/// `None` unless the mesh can be read.
fn pipeline_key(world: &World, part: &Part, surface: &MeshSurface) -> Option<u64> {
    let mesh = world.get_resource::<Assets<Mesh>>()?.get(&surface.mesh)?;
    let attributes: Vec<_> =
        mesh.try_attributes().ok()?.map(|(attribute, _)| attribute.id).collect();
    let standard = material_of(world, surface).map(|material| {
        (StandardMaterialKey::from(material), core::mem::discriminant(&material.alpha_mode))
    });
    // Nothing is known of another material, but one mesh seldom has several.
    let other = standard.is_none().then(|| surface.mesh.id());
    // A camera's components, such as fog or a prepass, are in its pipelines too.
    let camera = world.component_id::<Camera3d>()?;
    let cameras = world
        .archetypes()
        .iter()
        .filter(|archetype| !archetype.is_empty() && archetype.contains(camera));
    let cameras: Vec<_> = cameras.map(|archetype| archetype.id()).collect();
    let layers = part.layers.as_ref().map(|layers| layers.bits());
    Some(FixedHasher.hash_one((
        attributes,
        standard,
        other,
        surface.traits.is_empty(),
        cameras,
        layers,
    )))
}
