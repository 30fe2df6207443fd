//! Materials that are known only by reflection: a game's own, and `ColorMaterial`, which needs a
//! renderer to name.

use std::sync::{Arc, Weak};

use bevy::{
    asset::{ReflectAsset, ReflectHandle, StrongHandle, UntypedAssetId},
    platform::collections::HashMap,
    prelude::*,
    reflect::{TypeRegistry, enums::DynamicEnum},
};

use super::shades::bits;
use crate::{looks::markers::Paint, model::shared::Shared};

/// The tinted copies of `ColorMaterial`s that may still be in use.
#[derive(Resource, Default)]
struct TintedCopies(HashMap<(UntypedAssetId, [u32; 4]), Weak<StrongHandle>>);

impl Paint {
    /// The material of `entity`'s `Mesh2d` or `Mesh3d`.
    pub fn of(world: &World, entity: EntityRef, is_flat: bool) -> Option<Self> {
        #[cfg(feature = "pbr")]
        if let Some(MeshMaterial3d::<StandardMaterial>(material)) =
            entity.get().filter(|_| !is_flat)
        {
            return Some(Self::Standard(material.clone()));
        }
        let registry = world.resource::<AppTypeRegistry>().read();
        let name = if is_flat { "MeshMaterial2d" } else { "MeshMaterial3d" };
        entity.archetype().iter_components().find_map(|id| {
            let registration = registry.get(world.components().get_info(id)?.type_id()?)?;
            (registration.type_info().type_path_table().ident() == Some(name)).then_some(())?;
            let copy =
                registration.data::<ReflectComponent>()?.reflect(entity)?.reflect_clone().ok()?;
            Some(Self::Copied(Shared(Some(Arc::new(copy)))))
        })
    }

    /// Whether it can take a colour, and so fade.
    pub(super) fn takes_tint(&self) -> bool {
        !matches!(self, Self::Copied(Shared(Some(it))) if !it.reflect_type_path().ends_with("::color_material::ColorMaterial>"))
    }
}

/// A command that gives `follower` a copied material, in `color` if it takes one.
pub(super) fn paint_copy(
    follower: Entity,
    paint: Paint,
    color: LinearRgba,
) -> impl FnOnce(&mut World) {
    move |world| {
        let is_tinted = paint.takes_tint() && color != LinearRgba::WHITE;
        let Paint::Copied(Shared(Some(component))) = paint else { return };
        let component = &**component;
        let registry = world.resource::<AppTypeRegistry>().clone();
        let registry = registry.read();
        let tinted = is_tinted.then(|| tinted(world, component, color, &registry)).flatten();
        if let (Some(reflect), Ok(mut follower)) = (
            registry.get_type_data::<ReflectComponent>(component.as_any().type_id()),
            world.get_entity_mut(follower),
        ) {
            reflect.insert(
                &mut follower,
                tinted.as_deref().unwrap_or(component).as_partial_reflect(),
                &registry,
            );
        }
    }
}

fn tinted(
    world: &mut World,
    component: &dyn Reflect,
    color: LinearRgba,
    registry: &TypeRegistry,
) -> Option<Box<dyn Reflect>> {
    let mut component = component.reflect_clone().ok()?;
    let handle = component.reflect_path_mut(".0").ok()?.try_as_reflect_mut()?;
    let handles = registry.get_type_data::<ReflectHandle>(handle.as_any().type_id())?;
    let base = handles.downcast_handle_untyped(handle.as_any())?;
    let key = (base.id(), bits(color));
    let known = world.get_resource_or_init::<TintedCopies>().0.get(&key).and_then(Weak::upgrade);
    let copy = known.or_else(|| {
        let assets = registry.get_type_data::<ReflectAsset>(base.type_id())?;
        let mut material = assets.get(world, &base)?.reflect_clone().ok()?;
        let own = material.path_mut::<Color>("color").ok()?;
        *own = LinearRgba::from_vec4(own.to_linear().to_vec4() * color.to_vec4()).into();
        if color.alpha < 1. {
            material
                .reflect_path_mut("alpha_mode")
                .ok()?
                .try_apply(&DynamicEnum::new("Blend", ()))
                .ok()?;
        }
        let UntypedHandle::Strong(copy) = assets.add(world, material.as_partial_reflect()) else {
            return None;
        };
        let copies = &mut world.resource_mut::<TintedCopies>().into_inner().0;
        if copies.len() == copies.capacity() {
            copies.retain(|_, copy| copy.strong_count() > 0);
            copies.reserve(copies.len());
        }
        copies.insert(key, Arc::downgrade(&copy));
        Some(copy)
    })?;
    handle.set(handles.typed(UntypedHandle::Strong(copy))).ok()?;
    Some(component)
}
