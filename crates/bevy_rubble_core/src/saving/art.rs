//! How a handle is saved: by the name of its asset, or else with it.

use core::any::TypeId;

use bevy::{
    asset::{ReflectAsset, ReflectHandle},
    prelude::*,
    reflect::TypeRegistry,
};

use super::handles::SavedHandle;
#[cfg(feature = "sprites")]
use super::made;
#[cfg(feature = "sprites")]
pub(super) use super::made::{pack, sized, stand_in};

/// The handle that `value` is, if it is one.
pub(super) fn as_handle(value: &dyn Reflect, registry: &TypeRegistry) -> Option<UntypedHandle> {
    registry
        .get_type_data::<ReflectHandle>(value.as_any().type_id())?
        .downcast_handle_untyped(value.as_any())
}

/// Whether the app has such assets. `ReflectAsset` panics if not.
pub(super) fn has_assets(world: &World, assets: &ReflectAsset) -> bool {
    let id = world.components().get_valid_id(assets.assets_resource_type_id());
    id.is_some_and(|id| world.contains_resource_by_id(id))
}

/// `None` if the asset has no name that it can be loaded by.
pub(super) fn by_name(handle: &UntypedHandle, _world: &World) -> Option<SavedHandle> {
    if let UntypedHandle::Uuid { uuid, .. } = *handle {
        return Some(SavedHandle::Uuid(uuid));
    }
    // glTF's loader makes a mirrored node's material for that scene alone, and does not find it by
    // its label.
    let path = handle
        .path()
        .filter(|path| !path.label().is_some_and(|label| label.contains("(inverted)")))?;
    #[cfg(feature = "sprites")]
    if let Some(settings) = made::loader_settings(handle, _world) {
        return Some(SavedHandle::Image(path.clone(), settings));
    }
    Some(SavedHandle::Path(path.clone()))
}

/// Makes a saved `value` an asset: a new one, or the one that it goes `into`. `None` if it is not
/// of these `assets`.
pub(super) fn store(
    world: &mut World,
    assets: &ReflectAsset,
    asset: TypeId,
    value: &dyn Reflect,
    into: Option<&UntypedHandle>,
) -> Option<UntypedHandle> {
    #[cfg(feature = "sprites")]
    if let Some(handle) = made::store(world, asset, value, into) {
        return Some(handle);
    }
    (value.as_any().type_id() == asset).then_some(())?;
    let value = value.as_partial_reflect();
    let Some(handle) = into else { return Some(assets.add(world, value)) };
    if assets.get(world, handle).is_none_or(|old| old.reflect_partial_eq(value) != Some(true)) {
        assets.insert(world, handle, value).ok()?;
    }
    Some(handle.clone())
}

#[cfg(not(feature = "sprites"))]
pub(super) fn pack(_: &dyn Reflect) -> Result<Option<Box<dyn Reflect>>, ()> {
    Ok(None)
}

#[cfg(not(feature = "sprites"))]
pub(super) fn sized(_: &dyn Reflect, _: &World) -> Option<Box<dyn Reflect>> {
    None
}

#[cfg(not(feature = "sprites"))]
pub(super) fn stand_in(_: &UntypedHandle, _: &World) -> SavedHandle {
    SavedHandle::Lost
}
