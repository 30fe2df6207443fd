//! What saving knows of art.

use core::any::TypeId;

use bevy::{
    asset::{AssetPath, ReflectHandle, uuid::Uuid},
    prelude::*,
    reflect::{TypeInfo, TypeRegistration, TypeRegistry},
};
use serde::{Deserialize, Serialize};

/// Bevy's components that draw an entity but that Rubble's features may not be able to name. They are saved if
/// the app has them.
const ART: [&str; 11] = [
    "MeshMaterial2d",
    "MeshMaterial3d",
    "Text2d",
    "Text2dShadow",
    "TextSpan",
    "TextFont",
    "TextColor",
    "TextLayout",
    "TextBounds",
    "LineHeight",
    "LetterSpacing",
];

/// A handle. The first two are as Bevy writes them.
#[derive(Serialize, Deserialize)]
pub(super) enum SavedHandle {
    Path(AssetPath<'static>),
    Uuid(Uuid),
    /// An asset that was made in code and is small, such as a material: its place among the shared values.
    Value(usize),
    /// A mesh that was made in code: the corners of a box that stands for it.
    Box(Vec3, Vec3),
    /// Anything else that was made in code.
    Lost,
}

/// Registers the art that is saved beyond the plugins' lists, and returns its types.
pub(super) fn register_art(registry: &mut TypeRegistry) -> Vec<TypeId> {
    registry.register::<Name>();
    registry.register::<WorldAssetRoot>();
    #[cfg(feature = "sprites")]
    register_asset::<TextureAtlasLayout>(registry);
    #[cfg(feature = "batch")]
    register_asset::<ColorMaterial>(registry);
    #[cfg(feature = "pbr")]
    register_asset::<StandardMaterial>(registry);

    let is_art = |registration: &&TypeRegistration| {
        let table = registration.type_info().type_path_table();
        table.ident().is_some_and(|name| ART.contains(&name)) && table.path().starts_with("bevy_")
    };
    let mut found: Vec<_> =
        registry.iter().filter(is_art).map(TypeRegistration::type_info).collect();
    found.sort_by_key(|info| info.type_path());
    let own = [TypeId::of::<Name>(), TypeId::of::<WorldAssetRoot>()];
    own.into_iter().chain(found.into_iter().map(TypeInfo::type_id)).collect()
}

#[cfg(feature = "sprites")]
fn register_asset<A: Asset + FromReflect + bevy::reflect::GetTypeRegistration>(
    registry: &mut TypeRegistry,
) {
    registry.register::<A>();
    registry.register_type_data::<A, bevy::asset::ReflectAsset>();
}

/// The handle that `value` is, if it is one.
pub(super) fn as_handle(value: &dyn Reflect, registry: &TypeRegistry) -> Option<UntypedHandle> {
    // Nearly every value is ruled out here, without a look in the registry.
    if value.reflect_kind() != bevy::reflect::ReflectKind::Enum {
        return None;
    }
    registry
        .get_type_data::<ReflectHandle>(value.as_any().type_id())?
        .downcast_handle_untyped(value.as_any())
}

#[cfg(feature = "sprites")]
pub(super) use with_sprites::*;
#[cfg(not(feature = "sprites"))]
pub(super) use without_sprites::*;

#[cfg(feature = "sprites")]
mod with_sprites {
    use bevy::{camera::primitives::MeshAabb, sprite::Anchor};

    use super::*;
    use crate::{
        looks::{markers::Kept, sprites::LookSprite},
        model::{
            look::{Art, Look, Source},
            picture::LOST_IMAGE,
            piece::Piece,
        },
    };

    /// The components of `entity` that are not saved, since its look will make them again or no longer can.
    pub fn left_out(entity: EntityRef) -> Vec<TypeId> {
        let Some(piece) = entity.get::<Piece>() else { return Vec::new() };
        let mut types = Vec::new();
        let is_kept = entity.contains::<Kept>();
        if is_kept || (piece.size, piece.tint) == (piece.detail.given_size, piece.detail.given_tint)
        {
            types.push(TypeId::of::<Piece>());
        }
        let is_as_written = |(sprite, written): (&Sprite, &LookSprite)| {
            sprite.reflect_partial_eq(&written.sprite) == Some(true)
                && entity.get() == Some(&written.anchor)
        };
        if is_kept {
            types.push(TypeId::of::<LookSprite>());
        } else if entity.get().zip(entity.get()).is_some_and(is_as_written) {
            types.extend([
                TypeId::of::<LookSprite>(),
                TypeId::of::<Sprite>(),
                TypeId::of::<Anchor>(),
            ]);
            types.extend(
                (entity.get() == Some(&Visibility::Inherited)).then(TypeId::of::<Visibility>),
            );
        }
        types
    }

    fn is_made_in_code<A: Asset>(handle: &Handle<A>) -> bool {
        handle.is_strong() && handle.path().is_none()
    }

    /// What to save in place of a look or a sprite whose art was made in code.
    pub fn stand_in(value: &dyn Reflect, world: &World) -> Option<Box<dyn Reflect>> {
        fn is_lost<A: Asset>(source: &Source<A>) -> bool {
            matches!(source, Source::Handle(handle) if is_made_in_code(handle))
        }

        if let Some(sprite) = value.downcast_ref::<Sprite>().filter(|it| is_made_in_code(&it.image))
        {
            let has_size = sprite.rect.is_some() || sprite.texture_atlas.is_some();
            let size =
                world.get_resource::<Assets<Image>>()?.get(&sprite.image).map(Image::size_f32);
            let custom_size = sprite.custom_size.or(size.filter(|_| !has_size));
            return Some(Box::new(Sprite { image: LOST_IMAGE, custom_size, ..sprite.clone() }));
        }
        let look = value.downcast_ref::<Look>().filter(|look| match &look.art {
            Art::Images(images) => images.iter().any(is_lost),
            Art::Atlas(image, _) => is_lost(image),
            Art::Meshes(meshes) => meshes.iter().any(is_lost),
            Art::BuiltIn(_) | Art::Stones3d => false,
        })?;
        Some(Box::new(Look { art: Art::Images(vec![Source::Handle(LOST_IMAGE)]), ..look.clone() }))
    }

    /// How to save an image or a mesh that has no path.
    pub fn pathless(handle: &UntypedHandle, world: &World) -> Option<SavedHandle> {
        if let Ok(image) = handle.clone().try_typed::<Image>() {
            return (image.is_strong() || image == LOST_IMAGE).then_some(SavedHandle::Lost);
        }
        let mesh = handle.clone().try_typed::<Mesh>().ok().filter(Handle::is_strong)?;
        let mesh = world.get_resource::<Assets<Mesh>>().and_then(|meshes| meshes.get(&mesh));
        let bounds = mesh.and_then(MeshAabb::compute_aabb);
        Some(
            bounds
                .map_or(SavedHandle::Lost, |it| SavedHandle::Box(it.min().into(), it.max().into())),
        )
    }

    /// Makes what stands for an image or a mesh that was made in code.
    pub fn make_stand_in(
        saved: &SavedHandle,
        asset: TypeId,
        world: &mut World,
    ) -> Option<UntypedHandle> {
        if let SavedHandle::Box(min, max) = *saved {
            let mesh = Mesh::from(Cuboid::from_corners(min, max)).translated_by(min.midpoint(max));
            let mut meshes = world
                .get_resource_mut::<Assets<Mesh>>()
                .filter(|_| asset == TypeId::of::<Mesh>())?;
            return Some(meshes.add(mesh).untyped());
        }
        if let Some(mut images) = world.get_resource_mut::<Assets<Image>>() {
            images.get_or_insert_with(&LOST_IMAGE, Image::default).ok();
        }
        (asset == TypeId::of::<Image>()).then(|| LOST_IMAGE.untyped())
    }
}

#[cfg(not(feature = "sprites"))]
mod without_sprites {
    use super::*;

    pub fn left_out(_: EntityRef) -> Vec<TypeId> {
        Vec::new()
    }

    pub fn stand_in(_: &dyn Reflect, _: &World) -> Option<Box<dyn Reflect>> {
        None
    }

    pub fn pathless(_: &UntypedHandle, _: &World) -> Option<SavedHandle> {
        None
    }

    pub fn make_stand_in(_: &SavedHandle, _: TypeId, _: &mut World) -> Option<UntypedHandle> {
        None
    }
}
