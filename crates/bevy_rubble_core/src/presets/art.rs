//! Loads the art that presets name, as their dependencies.

use core::any::TypeId;
use std::{
    collections::HashSet,
    sync::{Arc, Mutex, PoisonError},
};

use bevy::{asset::LoadContext, ecs::system::RunSystemOnce, prelude::*};

use crate::model::look::{Art, Look, Source};

/// The types of art that the app has, and the assets that presets have named, which stay loaded.
/// The loaders share it.
#[derive(Resource, Clone, Default)]
pub(super) struct NamedArt(Arc<Mutex<Known>>);

#[derive(Default)]
struct Known {
    types: HashSet<TypeId>,
    named: HashSet<UntypedHandle>,
}

impl NamedArt {
    /// The app's own.
    pub fn of(app: &mut App) -> Self {
        if !app.world().contains_resource::<Self>() {
            app.init_resource::<Self>().add_systems(First, note_types);
            app.world_mut().run_system_once(note_types).ok();
        }
        app.world().resource::<Self>().clone()
    }

    pub fn load(&self, look: &Look, context: &mut LoadContext) {
        match &look.art {
            Art::Images(images) => self.load_all(images, context),
            Art::Atlas(image, _) => self.load_all(core::slice::from_ref(image), context),
            Art::Meshes(meshes) => self.load_all(meshes, context),
            Art::BuiltIn(_) | Art::Stones3d => {}
        }
    }

    fn load_all<A: Asset>(&self, sources: &[Source<A>], context: &mut LoadContext) {
        let Known { types, named } = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        // Bevy panics on a type that the app lacks, as a server may.
        for source in sources.iter().filter(|_| types.contains(&TypeId::of::<A>())) {
            if let Source::Path(path) = source {
                named.insert(context.load::<A>(path).untyped());
            }
        }
    }
}

fn note_types(
    art: Res<NamedArt>,
    images: Option<Res<Assets<Image>>>,
    meshes: Option<Res<Assets<Mesh>>>,
) {
    let types = [images.map(|_| TypeId::of::<Image>()), meshes.map(|_| TypeId::of::<Mesh>())];
    art.0.lock().unwrap_or_else(PoisonError::into_inner).types.extend(types.into_iter().flatten());
}
