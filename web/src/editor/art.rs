//! The visitor's pictures and models.

use std::{collections::HashMap, path::Path};

use bevy::{
    asset::RecursiveDependencyLoadState, camera::primitives::Aabb, ecs::system::SystemParam,
    gltf::GltfLoaderSettings, mesh::skinning::SkinnedMesh, prelude::*, reflect::TypeRegistry,
    render::render_resource::TextureFormat,
};

use super::{Folder, page};

/// What nearly every WebGL2 device has room for. `site/editor/art.ts` has the same.
const MAX_PIXELS: u32 = 4096;

/// Each file that has loaded, by its name.
#[derive(Resource, Default, Deref)]
pub struct OwnArt(HashMap<String, Art>);

pub struct Art {
    drawing: Drawing,
    low: Vec3,
    high: Vec3,
}

enum Drawing {
    Picture(Handle<Image>),
    /// With the number of the scene in its file.
    Model(Handle<WorldAsset>, usize),
}

#[derive(Resource)]
struct Loading {
    name: String,
    bytes: Vec<u8>,
    handle: UntypedHandle,
    /// Why one of its images cannot be drawn.
    refusal: Option<String>,
}

pub fn plugin(app: &mut App) {
    app.register_type::<Transform>()
        .register_type::<Visibility>()
        .register_type::<Name>()
        .register_type::<Aabb>()
        .register_type::<Mesh3d>()
        .register_type::<MeshMaterial3d<StandardMaterial>>()
        .register_type::<SkinnedMesh>()
        .init_resource::<OwnArt>()
        .add_systems(Update, (refuse_images, finish.run_if(resource_exists::<Loading>)).chain());
}

impl Art {
    /// Makes `victim` a figure that stands on y = 0.
    pub fn dress(&self, victim: &mut EntityCommands) {
        victim.insert(Transform::from_xyz(0., (self.high.y - self.low.y) / 2., 0.));
        match &self.drawing {
            Drawing::Picture(image) => victim.insert(Sprite::from(image.clone())),
            Drawing::Model(model, _) => victim.insert(Visibility::default()).with_child((
                WorldAssetRoot(model.clone()),
                Transform::from_translation(-self.low.midpoint(self.high)),
            )),
        };
    }
}

/// Puts `files` in a new folder, and loads the first. The page has made each a plain path.
pub fn load(
    In(files): In<Vec<(String, Vec<u8>)>>,
    mut commands: Commands,
    folder: Res<Folder>,
    server: Res<AssetServer>,
    mut drops: Local<u32>,
) {
    let Some((name, bytes)) = files.first().cloned() else { return };
    folder.remove_dir(Path::new(&format!("drop{}", *drops)));
    *drops += 1;
    let path = |name: &str| format!("drop{}/{name}", *drops);
    for (name, bytes) in files {
        folder.insert_asset(Path::new(&path(&name)), bytes);
    }
    let only_meshes = |settings: &mut GltfLoaderSettings| {
        settings.load_cameras = false;
        settings.load_lights = false;
    };
    let handle = if name.ends_with(".png") {
        server.load::<Image>(path(&name)).untyped()
    } else {
        server.load_builder().with_settings(only_meshes).load::<Gltf>(path(&name)).untyped()
    };
    commands.insert_resource(Loading { name, bytes, handle, refusal: None });
}

/// Replaces each image that would stop the renderer, before the renderer sees it.
fn refuse_images(mut images: ResMut<Assets<Image>>, mut loading: Option<ResMut<Loading>>) {
    let refused: Vec<_> =
        images.iter().filter_map(|(id, image)| Some((id, refusal_of(image)?))).collect();
    for (id, refusal) in refused {
        images.insert(id, Image::default()).ok();
        if let Some(loading) = &mut loading {
            loading.refusal = Some(refusal);
        }
    }
}

fn refusal_of(image: &Image) -> Option<String> {
    use TextureFormat::{R16Uint, Rg16Uint, Rgba16Unorm};

    if matches!(image.texture_descriptor.format, R16Uint | Rg16Uint | Rgba16Unorm) {
        Some("has 16 bits a channel, which Bevy cannot draw in a browser: save it with 8".into())
    } else if image.size().max_element() > MAX_PIXELS {
        Some(format!("has too large a texture: the limit is {MAX_PIXELS} pixels across"))
    } else {
        None
    }
}

#[derive(SystemParam)]
struct Loaded<'w> {
    images: Res<'w, Assets<Image>>,
    files: Res<'w, Assets<Gltf>>,
    worlds: ResMut<'w, Assets<WorldAsset>>,
    registry: Res<'w, AppTypeRegistry>,
}

impl Loaded<'_> {
    fn art(&mut self, handle: UntypedHandle) -> Option<Art> {
        if let Ok(image) = handle.clone().try_typed::<Image>() {
            let high = self.images.get(&image)?.size_f32().extend(0.);
            return Some(Art { drawing: Drawing::Picture(image), low: Vec3::ZERO, high });
        }
        let file = self.files.get(&handle.typed::<Gltf>())?;
        let is_default = |scene| file.default_scene.as_ref() == Some(scene);
        let number = file.scenes.iter().position(is_default).unwrap_or(0);
        let model = file.scenes.get(number)?;
        let world = &mut self.worlds.get_mut(model)?.world;
        drop_unregistered(world, &self.registry.read());
        let (low, high) = corners(world)?;
        Some(Art { drawing: Drawing::Model(model.clone(), number), low, high })
    }
}

fn finish(
    mut commands: Commands,
    mut loading: ResMut<Loading>,
    folder: Res<Folder>,
    server: Res<AssetServer>,
    mut loaded: Loaded,
    mut own: ResMut<OwnArt>,
) {
    let outcome = match server.recursive_dependency_load_state(&loading.handle) {
        RecursiveDependencyLoadState::Failed(error) => {
            Err(format!("is damaged, or of a sort that Bevy does not read: {error}"))
        }
        RecursiveDependencyLoadState::Loaded => match loading.refusal.take() {
            Some(refusal) => Err(refusal),
            None => loaded.art(loading.handle.clone()).ok_or("has no scene with a mesh".into()),
        },
        _ => return,
    };
    commands.remove_resource::<Loading>();
    let art = match outcome {
        Ok(art) => art,
        Err(cause) => return page::art_has_failed(&cause),
    };
    // Looks can name it there.
    let bytes = core::mem::take(&mut loading.bytes);
    folder.insert_asset(Path::new(&loading.name), bytes);
    server.reload(loading.name.clone());
    let scene = if let Drawing::Model(_, number) = art.drawing { number } else { 0 };
    page::art_is_ready((art.high - art.low).max_element(), scene);
    own.0.insert(loading.name.clone(), art);
}

/// Bevy panics on a scene with a type that is not registered, and registering every type would add megabytes.
fn drop_unregistered(world: &mut World, registry: &TypeRegistry) {
    let all = world.components().iter_registered();
    let unknown: Vec<_> = all
        .filter(|info| !info.type_id().is_some_and(|id| registry.contains(id)))
        .map(|info| info.id())
        .collect();
    for entity in world.query_filtered::<Entity, With<Transform>>().iter(world).collect::<Vec<_>>()
    {
        world.entity_mut(entity).remove_by_ids(&unknown);
    }
}

/// The lowest and the highest corner of a model.
fn corners(world: &World) -> Option<(Vec3, Vec3)> {
    let mut low = Vec3A::INFINITY;
    let mut high = Vec3A::NEG_INFINITY;
    for mesh in world.iter_entities() {
        let Some(bounds) = mesh.get::<Aabb>() else { continue };
        let parent_of = |&child: &Entity| world.get(child).map(ChildOf::parent);
        let pose = std::iter::successors(Some(mesh.id()), parent_of)
            .filter_map(|ancestor| world.get::<Transform>(ancestor))
            .fold(GlobalTransform::IDENTITY, |pose, &own| own * pose)
            .affine();
        let center = pose.transform_point3a(bounds.center);
        let half = pose.matrix3.abs() * bounds.half_extents;
        low = low.min(center - half);
        high = high.max(center + half);
    }
    (1e-6..1e9).contains(&(high - low).max_element()).then_some((low.into(), high.into()))
}
