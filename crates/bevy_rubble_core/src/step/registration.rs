//! Registers the types in a plugin's list of state.

use core::any::TypeId;

use bevy::{
    ecs::reflect::ReflectComponentFns,
    prelude::*,
    reflect::{GetTypeRegistration, TypeRegistry},
    utils::TypeIdMap,
};

use crate::{
    law::checks::Checked,
    model::state::{StateRole, StateType, StateVisitor},
};

/// One type of the state.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(feature = "saving"), expect(dead_code, reason = "only saving reads it"))]
pub(crate) struct Listed {
    pub id: TypeId,
    pub role: StateRole,
    pub is_resource: bool,
    pub register: fn(&mut TypeRegistry),
}

/// The state of the app's plugins.
#[derive(Resource, Default)]
pub(crate) struct StateList {
    pub types: Vec<Listed>,
    /// Registers each type that a `Shared` may hold.
    pub shared: Vec<fn(&mut TypeRegistry)>,
    /// The checks that loaded values of each type must pass.
    pub checks: TypeIdMap<Check>,
}

type Check = Box<dyn Fn(&dyn Reflect) -> Checked + Send + Sync>;

/// Has `RubbleSave` refuse damaged text in which a `T` fails `check`.
pub fn register_check<T: Reflect>(app: &mut App, check: fn(&T) -> Checked) {
    let check = move |value: &dyn Reflect| value.downcast_ref().map_or(Ok(()), check);
    app.world_mut()
        .get_resource_or_init::<StateList>()
        .checks
        .insert(TypeId::of::<T>(), Box::new(check));
}

/// Lets `RubbleSave` write a `Shared` that holds a `T`.
pub fn register_shared<T: GetTypeRegistration>(app: &mut App) {
    app.world_mut().get_resource_or_init::<StateList>().shared.push(TypeRegistry::register::<T>);
}

/// The visitor that a plugin shows its state to when it is built.
pub struct Register<'a>(pub &'a mut App);

impl Register<'_> {
    fn add<T: StateType>(&mut self, role: StateRole, is_resource: bool) {
        let id = TypeId::of::<T>();
        let register = TypeRegistry::register::<T>;
        let world = self.0.world_mut();
        world.get_resource_or_init::<StateList>().types.push(Listed {
            id,
            role,
            is_resource,
            register,
        });
        // Art is left to `RubbleSave`. A game that saves all that is registered could not write it.
        if role != StateRole::Art {
            let mut registry = world.resource::<AppTypeRegistry>().write();
            register(&mut registry);
            if let Some(registration) = registry.get_mut(id) {
                registration.insert(replaced_on_load::<T>());
            }
        }
    }
}

impl StateVisitor for Register<'_> {
    fn component<C: StateType>(&mut self, role: StateRole) {
        self.add::<C>(role, false);
    }

    fn resource<R: StateType + Resource>(&mut self, role: StateRole) {
        self.add::<R>(role, true);
    }
}

/// Makes Bevy's loading replace the value that is there. By itself it writes the saved value over
/// that field by field, and never shortens a list.
fn replaced_on_load<T: StateType>() -> ReflectComponent {
    ReflectComponent::new(ReflectComponentFns {
        apply_or_insert_mapped: |entity, saved, registry, mut mapper, hooks| {
            if let Some(mut present) = entity.get_mut::<T>()
                && let Some(saved) = T::from_reflect(saved)
            {
                *present = saved;
                return T::map_entities(&mut present, &mut mapper);
            }
            let load = ReflectComponentFns::new::<T>().apply_or_insert_mapped;
            load(entity, saved, registry, mapper, hooks);
        },
        ..ReflectComponentFns::new::<T>()
    })
}
