//! Meshes, images and materials as they are saved, since reflection leaves out parts of each.

use core::any::TypeId;

use base64::{Engine, prelude::BASE64_STANDARD};
use bevy::{
    asset::{AssetPath, ReflectAsset, RenderAssetUsages},
    camera::primitives::MeshAabb,
    image::{ImageFormat, ImageLoaderSettings, ImageSampler, SerializedImage},
    mesh::{
        Indices, MeshVertexAttribute, MeshVertexAttributeId, PrimitiveTopology,
        VertexAttributeValues,
    },
    prelude::*,
    reflect::{GetTypeRegistration, TypeRegistry},
};
use serde::{Deserialize, Serialize};

use super::handles::{SavedHandle, Sealed};
use crate::{
    law::checks::{Checked, check},
    model::picture::LOST_IMAGE,
    step::registration::{StateList, register_check},
};

/// The most that one mesh or image may take. That is an image of 4,096 by 4,096 pixels.
const MAX_BYTES: usize = 64 << 20;

const ATTRIBUTES: [MeshVertexAttribute; 8] = [
    Mesh::ATTRIBUTE_POSITION,
    Mesh::ATTRIBUTE_NORMAL,
    Mesh::ATTRIBUTE_UV_0,
    Mesh::ATTRIBUTE_UV_1,
    Mesh::ATTRIBUTE_TANGENT,
    Mesh::ATTRIBUTE_COLOR,
    Mesh::ATTRIBUTE_JOINT_WEIGHT,
    Mesh::ATTRIBUTE_JOINT_INDEX,
];

/// As in Bevy.
const MAX_MORPH_TARGETS: usize = 256;

/// Bevy's `SerializedMesh` would drop a game's own attributes.
#[derive(Clone, Reflect, Serialize, Deserialize)]
#[reflect(opaque, Serialize, Deserialize, no_auto_register)]
#[type_path = "rubble"]
struct SavedMesh {
    topology: PrimitiveTopology,
    usage: RenderAssetUsages,
    attributes: Vec<(String, MeshVertexAttributeId, VertexAttributeValues)>,
    indices: Option<Indices>,
    /// How each morph target moves each vertex's position, normal and tangent.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    morphs: Vec<[Vec3; 3]>,
}

impl SavedMesh {
    fn new(mesh: &Mesh) -> Option<Self> {
        let attributes = mesh.try_attributes().ok()?;
        let index_bytes = mesh.get_index_buffer_bytes().map_or(0, <[u8]>::len);
        #[cfg(feature = "pbr")]
        let morphs: Vec<_> = mesh
            .morph_targets()
            .into_iter()
            .flatten()
            .map(|own| [own.position, own.normal, own.tangent])
            .collect();
        #[cfg(not(feature = "pbr"))]
        let morphs = Vec::new();
        if mesh.get_vertex_buffer_size() + index_bytes + size_of_val::<[_]>(&morphs) > MAX_BYTES {
            return None;
        }
        Some(Self {
            topology: mesh.primitive_topology(),
            usage: mesh.asset_usage,
            attributes: attributes
                .map(|(attribute, values)| (attribute.name.into(), attribute.id, values.clone()))
                .collect(),
            indices: mesh.indices().cloned(),
            morphs,
        })
    }

    fn check(&self) -> Checked {
        let vertices = self.attributes.first().map_or(0, |(.., values)| values.len());
        for (name, id, values) in &self.attributes {
            let usual = ATTRIBUTES.iter().find(|usual| usual.id == *id || usual.name == name);
            let fits = usual.is_none_or(|usual| (usual.id, usual.format) == (*id, values.into()));
            check(
                fits && values.len() == vertices,
                "attributes",
                name,
                "of one length, and of their own formats",
            )?;
        }
        let morphs = self.morphs.len();
        let fits = morphs.is_multiple_of(vertices) && morphs <= MAX_MORPH_TARGETS * vertices;
        check(
            fits,
            "morphs",
            morphs,
            format_args!("{vertices} for each of at most {MAX_MORPH_TARGETS} targets"),
        )?;
        let last = self.indices.iter().flat_map(Indices::iter).max();
        last.map_or(Ok(()), |last| {
            check(last < vertices, "indices", last, format_args!("below {vertices}"))
        })
    }

    fn mesh(&self) -> Mesh {
        let mut mesh = Mesh::new(self.topology, self.usage);
        for (name, id, values) in &self.attributes {
            let usual = ATTRIBUTES.iter().find(|usual| usual.name == name);
            let name = usual.map_or_else(|| &*name.clone().leak(), |usual| usual.name);
            mesh.insert_attribute(
                MeshVertexAttribute { name, id: *id, format: values.into() },
                values.clone(),
            );
        }
        #[cfg(feature = "pbr")]
        if !self.morphs.is_empty() {
            mesh.set_morph_targets(self.morphs.iter().map(|&moves| moves.into()).collect());
        }
        match &self.indices {
            Some(indices) => mesh.with_inserted_indices(indices.clone()),
            None => mesh,
        }
    }
}

#[derive(Clone, Reflect, Serialize, Deserialize)]
#[reflect(opaque, Serialize, Deserialize, no_auto_register)]
#[type_path = "rubble"]
struct SavedImage {
    /// An [`ImageForm`].
    form: Sealed,
    /// In Base64.
    data: Option<String>,
}

/// An image without its data, its usage, and the length of that data.
type ImageForm = (SerializedImage, RenderAssetUsages, Option<usize>);

fn can_be_saved(image: &Image) -> bool {
    // Bevy takes the data of one that is kept only on the GPU.
    let is_kept = image.asset_usage.contains(RenderAssetUsages::MAIN_WORLD);
    image.data.as_ref().map_or(is_kept, |data| data.len() <= MAX_BYTES)
}

impl SavedImage {
    fn new(image: &Image) -> Option<Self> {
        let mut image = can_be_saved(image).then(|| image.clone())?;
        let data = image.data.take();
        let usage = image.asset_usage;
        let form: ImageForm =
            (SerializedImage::from_image(image), usage, data.as_ref().map(Vec::len));
        Some(Self {
            form: Sealed::new(&form)?,
            data: data.map(|data| BASE64_STANDARD.encode(data)),
        })
    }

    fn check(&self) -> Checked {
        check(self.image().is_some(), "data", "damaged", "as it was saved")
    }

    fn image(&self) -> Option<Image> {
        let (image, asset_usage, length): ImageForm = self.form.open().ok()?;
        let data = self.data.as_ref().map(|data| BASE64_STANDARD.decode(data)).transpose().ok()?;
        (data.as_ref().map(Vec::len) == length).then(|| Image {
            data,
            asset_usage,
            ..image.into_image()
        })
    }
}

#[cfg(feature = "pbr")]
#[derive(Reflect)]
#[reflect(no_auto_register)]
#[type_path = "rubble"]
struct SavedMaterial {
    material: StandardMaterial,
    /// Whether the face that it culls is the front.
    culls_front: Option<bool>,
}

pub(super) fn plugin(app: &mut App) {
    register_check(app, SavedMesh::check);
    register_check(app, SavedImage::check);
    app.world_mut().resource_mut::<StateList>().shared.push(register);
}

fn register(registry: &mut TypeRegistry) {
    fn register_asset<A: Asset + FromReflect + GetTypeRegistration>(registry: &mut TypeRegistry) {
        registry.register::<A>();
        registry.register_type_data::<A, ReflectAsset>();
    }

    registry.register::<(SavedMesh, SavedImage, super::pieces::KeptPiece)>();
    register_asset::<Mesh>(registry);
    register_asset::<Image>(registry);
    register_asset::<TextureAtlasLayout>(registry);
    #[cfg(feature = "batch")]
    register_asset::<ColorMaterial>(registry);
    #[cfg(feature = "pbr")]
    {
        registry.register::<SavedMaterial>();
        register_asset::<StandardMaterial>(registry);
    }
}

/// What is saved in place of an `asset`, unless that is saved as it is. It fails if the asset
/// cannot be.
pub(super) fn pack(asset: &dyn Reflect) -> Result<Option<Box<dyn Reflect>>, ()> {
    #[cfg(feature = "pbr")]
    if let Some(material) = asset.downcast_ref::<StandardMaterial>() {
        let culls_front =
            material.cull_mode.map(|face| face == bevy::render::render_resource::Face::Front);
        return Ok(Some(Box::new(SavedMaterial { material: material.clone(), culls_front })));
    }
    if let Some(mesh) = asset.downcast_ref() {
        return Ok(Some(Box::new(SavedMesh::new(mesh).ok_or(())?)));
    }
    match asset.downcast_ref() {
        Some(image) => Ok(Some(Box::new(SavedImage::new(image).ok_or(())?))),
        None => Ok(None),
    }
}

/// Undoes [`pack`], into a new asset of the `wanted` type or `into` an old one.
pub(super) fn store(
    world: &mut World,
    wanted: TypeId,
    value: &dyn Reflect,
    into: Option<&UntypedHandle>,
) -> Option<UntypedHandle> {
    let mut shelf = Shelf { world, wanted, into };
    #[cfg(feature = "pbr")]
    if let Some(SavedMaterial { material, culls_front }) = value.downcast_ref() {
        use bevy::render::render_resource::Face;
        let cull_mode = culls_front.map(|front| if front { Face::Front } else { Face::Back });
        return shelf.put(StandardMaterial { cull_mode, ..material.clone() }, |old, new| {
            old.cull_mode == new.cull_mode && old.reflect_partial_eq(new) == Some(true)
        });
    }
    match value.downcast_ref::<SavedMesh>() {
        Some(saved) => shelf.put(saved.mesh(), Mesh::eq),
        None => shelf.put(value.downcast_ref::<SavedImage>()?.image()?, Image::eq),
    }
}

struct Shelf<'a> {
    world: &'a mut World,
    wanted: TypeId,
    into: Option<&'a UntypedHandle>,
}

impl Shelf<'_> {
    /// An old asset is left alone if it `is_same`, or it would be uploaded and cut again.
    fn put<A: Asset>(
        &mut self,
        asset: A,
        is_same: impl Fn(&A, &A) -> bool,
    ) -> Option<UntypedHandle> {
        let mut assets = self
            .world
            .get_resource_mut::<Assets<A>>()
            .filter(|_| self.wanted == TypeId::of::<A>())?;
        let Some(handle) = self.into else { return Some(assets.add(asset).untyped()) };
        let id = handle.id().try_typed::<A>().ok()?;
        if !assets.get(id).is_some_and(|old| is_same(old, &asset)) {
            assets.insert(id, asset).ok()?;
        }
        Some(handle.clone())
    }
}

/// The settings that an image has been loaded from its own file with, unless they are the usual
/// ones.
pub(super) fn loader_settings(handle: &UntypedHandle, world: &World) -> Option<Sealed> {
    let image =
        world.get_resource::<Assets<Image>>()?.get(handle.id().try_typed::<Image>().ok()?)?;
    let path = handle.path().filter(|path| path.label().is_none())?;
    // These have loaders of their own.
    let extension =
        path.get_extension().filter(|&extension| !["hdr", "exr"].contains(&extension))?;
    ImageFormat::from_extension(extension)?;
    let settings =
        (image.texture_descriptor.format.is_srgb(), image.sampler.clone(), image.asset_usage);
    (settings != (true, default(), default())).then(|| Sealed::new(&settings))?
}

pub(super) fn load_image(
    server: &AssetServer,
    path: AssetPath<'static>,
    settings: &Sealed,
) -> Result<UntypedHandle, String> {
    let (is_srgb, sampler, usage): (bool, ImageSampler, RenderAssetUsages) = settings.open()?;
    let builder = server.load_builder().with_settings(move |settings: &mut ImageLoaderSettings| {
        settings.is_srgb = is_srgb;
        settings.sampler = sampler.clone();
        settings.asset_usage = usage;
    });
    Ok(builder.load::<Image>(path).untyped())
}

/// If `value` is a sprite whose size comes from an image that cannot be saved, one that has that
/// size of its own.
pub(super) fn sized(value: &dyn Reflect, world: &World) -> Option<Box<dyn Reflect>> {
    let sprite = value
        .downcast_ref::<Sprite>()
        .filter(|sprite| sprite.image.is_strong() && sprite.image.path().is_none())?;
    let image = world.get_resource::<Assets<Image>>()?.get(&sprite.image)?;
    let has_size =
        sprite.custom_size.is_some() || sprite.rect.is_some() || sprite.texture_atlas.is_some();
    (!has_size && !can_be_saved(image))
        .then(|| Box::new(Sprite { custom_size: Some(image.size_f32()), ..sprite.clone() }) as _)
}

/// What is saved for an asset that cannot be.
pub(super) fn stand_in(handle: &UntypedHandle, world: &World) -> SavedHandle {
    let bounds = || {
        let mesh =
            world.get_resource::<Assets<Mesh>>()?.get(handle.id().try_typed::<Mesh>().ok()?)?;
        mesh.compute_aabb()
    };
    bounds().map_or(SavedHandle::Lost, |bounds| {
        SavedHandle::Box(bounds.min().into(), bounds.max().into())
    })
}

/// Makes what stands for an image or a mesh that could not be saved.
pub(super) fn make_stand_in(
    saved: &SavedHandle,
    wanted: TypeId,
    world: &mut World,
) -> Option<UntypedHandle> {
    if let SavedHandle::Box(min, max) = *saved {
        let mesh = Mesh::from(Cuboid::from_corners(min, max)).translated_by(min.midpoint(max));
        return Shelf { world, wanted, into: None }.put(mesh, Mesh::eq);
    }
    Shelf { world, wanted, into: Some(&LOST_IMAGE.untyped()) }.put(Image::default(), |_, _| true)
}
