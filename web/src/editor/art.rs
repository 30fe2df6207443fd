//! What breaks: the visitor's picture or model, or else one of ours.

use std::path::Path;

use bevy::{
    asset::RecursiveDependencyLoadState, camera::primitives::Aabb, gltf::GltfLoaderSettings,
    mesh::skinning::SkinnedMesh, prelude::*, reflect::TypeRegistry,
};

use super::{Folder, files::Scene, page};

/// The share of the view that our own art takes.
const SIZE: f32 = 0.3;

#[derive(Resource)]
pub struct Art {
    /// The visitor's, with its height.
    picture: Option<(Handle<Image>, f32)>,
    /// The same, with the middle of its underside.
    model: Option<(Handle<WorldAsset>, Vec3)>,
    /// The longest side of each of those.
    sizes: [f32; 2],
    ship: Handle<Image>,
    lighthouse: Vec<(Mesh3d, MeshMaterial3d<StandardMaterial>, Transform)>,
}

#[derive(Resource)]
struct Loading(UntypedHandle);

pub fn plugin(app: &mut App) {
    app.register_type::<Transform>()
        .register_type::<Visibility>()
        .register_type::<Name>()
        .register_type::<Aabb>()
        .register_type::<Mesh3d>()
        .register_type::<MeshMaterial3d<StandardMaterial>>()
        .register_type::<SkinnedMesh>()
        .add_systems(Startup, build)
        .add_systems(Update, finish.run_if(resource_exists::<Loading>));
}

impl Art {
    /// Whether `scene` is framed for the visitor's art.
    pub fn is_framed_by(&self, scene: &Scene) -> bool {
        (self.sizes[usize::from(scene.is_3d())] / (SIZE * scene.scale) - 1.).abs() < 0.1
    }

    /// Makes `victim` a figure that stands on y = 0.
    pub fn dress(&self, victim: &mut EntityCommands, scene: &Scene) {
        let size = SIZE * scene.scale;
        let at = |height: f32| Transform::from_xyz(0., height / 2., 0.);
        match (scene.is_3d(), &self.picture, &self.model) {
            (false, Some((image, height)), _) => {
                victim.insert((Sprite::from(image.clone()), at(*height)))
            }
            (false, None, _) => victim.insert((
                Sprite { custom_size: Some(Vec2::splat(size)), ..self.ship.clone().into() },
                at(size),
            )),
            (true, _, Some((model, foot))) => {
                victim.insert((at(size), Visibility::default())).with_child((
                    WorldAssetRoot(model.clone()),
                    Transform::from_translation(-foot - at(size).translation),
                ))
            }
            (true, _, None) => victim.insert((
                at(size).with_scale(Vec3::splat(size)),
                Visibility::default(),
                Children::spawn(self.lighthouse.clone()),
            )),
        };
    }
}

fn build(
    mut commands: Commands,
    (folder, server): (Res<Folder>, Res<AssetServer>),
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    folder.insert_asset(Path::new("ours/ship.png"), include_bytes!("../../../assets/art/ship.png"));
    let white = 0xf2ece0;
    let red = 0xd8443c;
    let dark = 0x3c4460;
    // From the ground up: each drum's lower and upper radius, height and colour.
    let drums = [
        (0.3, 0.27, 0.08, dark),
        (0.23, 0.2, 0.2, white),
        (0.2, 0.17, 0.2, red),
        (0.17, 0.14, 0.2, white),
        (0.21, 0.21, 0.04, dark),
        (0.11, 0.11, 0.13, 0xffd860),
        (0.17, 0.005, 0.15, red),
    ];
    let mut top = -0.5;
    let lighthouse = drums.map(|(radius_bottom, radius_top, height, hex)| {
        top += height;
        let mesh =
            ConicalFrustum { radius_top, radius_bottom, height }.mesh().resolution(12).build();
        let material =
            StandardMaterial { perceptual_roughness: 0.9, ..Color::srgb_u32(hex).into() };
        (
            Mesh3d(meshes.add(mesh.with_duplicated_vertices().with_computed_flat_normals())),
            MeshMaterial3d(materials.add(material)),
            Transform::from_xyz(0., top - height / 2., 0.),
        )
    });
    commands.insert_resource(Art {
        picture: None,
        model: None,
        sizes: [0.; 2],
        ship: server.load("ours/ship.png"),
        lighthouse: lighthouse.into(),
    });
}

/// Puts `files` in a new folder, and loads the first. Looks can name that one too. The page has made each a plain path.
pub fn load(
    In(files): In<Vec<(String, Vec<u8>)>>,
    mut commands: Commands,
    (folder, server): (Res<Folder>, Res<AssetServer>),
    mut drops: Local<u32>,
) {
    let Some((name, bytes)) = files.first().cloned() else { return };
    folder.remove_dir(Path::new(&format!("drop{}", *drops)));
    *drops += 1;
    let path = |name: &str| format!("drop{}/{name}", *drops);
    for (name, bytes) in files {
        folder.insert_asset(Path::new(&path(&name)), bytes);
    }
    folder.insert_asset(Path::new(&name), bytes);
    let only_meshes = |settings: &mut GltfLoaderSettings| {
        (settings.load_cameras, settings.load_lights) = (false, false)
    };
    commands.insert_resource(Loading(match name.ends_with(".png") {
        true => server.load::<Image>(path(&name)).untyped(),
        false => {
            server.load_builder().with_settings(only_meshes).load::<Gltf>(path(&name)).untyped()
        }
    }));
    server.reload(name);
}

fn finish(
    mut commands: Commands,
    (loading, server, mut art): (Res<Loading>, Res<AssetServer>, ResMut<Art>),
    images: Res<Assets<Image>>,
    files: Res<Assets<Gltf>>,
    mut worlds: ResMut<Assets<WorldAsset>>,
    registry: Res<AppTypeRegistry>,
) {
    let outcome = match server.recursive_dependency_load_state(&loading.0) {
        RecursiveDependencyLoadState::Failed(error) => Err(error.to_string()),
        RecursiveDependencyLoadState::Loaded => match loading.0.clone().try_typed::<Image>() {
            Ok(image) => {
                let size = images.get(&image).map_or(Vec2::ONE, Image::size_f32);
                art.picture = Some((image, size.y));
                Ok(size.max_element())
            }
            Err(_) => {
                let file = files.get(loading.0.id().typed::<Gltf>());
                let model =
                    file.and_then(|file| file.default_scene.as_ref().or(file.scenes.first()));
                let found = model.and_then(|model| {
                    let world = &mut worlds.get_mut(model)?.world;
                    drop_unregistered(world, &registry.read());
                    Some((model, corners(world)?))
                });
                found.ok_or("it has no scene with a mesh of any size".into()).map(
                    |(model, (low, high))| {
                        art.model = Some((model.clone(), low.midpoint(high).with_y(low.y)));
                        (high - low).max_element()
                    },
                )
            }
        },
        _ => return,
    };
    commands.remove_resource::<Loading>();
    match outcome {
        Ok(size) => {
            art.sizes[usize::from(loading.0.type_id() == core::any::TypeId::of::<Gltf>())] = size;
            page::art_is_ready(size);
        }
        Err(cause) => page::art_has_failed(&cause),
    }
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
    let boxes = world.iter_entities().filter_map(|mesh| {
        let lineage =
            std::iter::successors(Some(mesh.id()), |&it| world.get(it).map(ChildOf::parent));
        let pose = lineage
            .filter_map(|it| world.get::<Transform>(it))
            .fold(GlobalTransform::IDENTITY, |pose, &own| own * pose);
        let own = mesh.get::<Aabb>()?;
        let pose = pose.affine();
        let center = pose.transform_point3a(own.center);
        let half = pose.matrix3.abs() * own.half_extents;
        Some((Vec3::from(center - half), Vec3::from(center + half)))
    });
    boxes
        .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
        .filter(|(low, high)| (1e-6..1e9).contains(&(high - low).max_element()))
}
