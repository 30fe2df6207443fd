//! Notices when art that looks use has loaded, or has been reloaded in another shape.

use core::any::TypeId;

use bevy::{asset::AssetPath, platform::collections::HashMap, prelude::*};

use crate::model::look::Source;

/// What pieces depend on in the art that they were made from.
#[derive(Resource, Default)]
pub struct ArtWatch {
    /// Each image's size, or `None` until it has loaded.
    images: HashMap<AssetId<Image>, Option<UVec2>>,
    layouts: HashMap<AssetId<TextureAtlasLayout>, Option<Vec<URect>>>,
    changed: bool,
    /// The assets that looks have named, which stay loaded.
    by_path: HashMap<(AssetPath<'static>, TypeId), UntypedHandle>,
}

impl ArtWatch {
    /// Whether any of it has changed since the last frame, so that pieces must be made again.
    pub fn has_changed(&self) -> bool {
        self.changed
    }

    /// The files that looks have named.
    #[cfg(feature = "saving")]
    pub(crate) fn files(&self) -> impl Iterator<Item = bevy::asset::UntypedAssetId> {
        self.by_path.values().map(UntypedHandle::id)
    }

    /// The asset that `source` is or names. A name needs a `server`.
    pub(crate) fn handle<A: Asset>(
        &mut self,
        source: &Source<A>,
        server: Option<&AssetServer>,
    ) -> Option<Handle<A>> {
        Some(match source {
            Source::Handle(handle) => handle.clone(),
            Source::Path(path) => {
                let handle = self.by_path.entry((path.clone(), TypeId::of::<A>()));
                let server = server?;
                handle.or_insert_with(|| server.load::<A>(path).untyped()).clone().typed()
            }
        })
    }

    /// The size of `image`, which is watched from now on.
    pub(super) fn image(&mut self, image: &Handle<Image>, images: &Assets<Image>) -> Option<UVec2> {
        *self.images.entry(image.id()).or_insert_with(|| images.get(image).map(Image::size))
    }

    /// The cells of `layout`, which is watched from now on.
    pub(super) fn cells(
        &mut self,
        layout: &Handle<TextureAtlasLayout>,
        layouts: &Assets<TextureAtlasLayout>,
    ) -> Option<&[URect]> {
        let cells = || layouts.get(layout).map(|layout| layout.textures.clone());
        self.layouts.entry(layout.id()).or_insert_with(cells).as_deref()
    }
}

/// Compares shapes, since an asset event comes a frame late, and for every change of a pixel.
pub(super) fn watch_art(
    watch: ResMut<ArtWatch>,
    images: Res<Assets<Image>>,
    layouts: Option<Res<Assets<TextureAtlasLayout>>>,
) {
    let ArtWatch { images: sizes, layouts: cells, changed, .. } = watch.into_inner();
    *changed = false;
    // Art that had loaded and is gone is no longer used, and is forgotten.
    sizes.retain(|&id, known| match images.get(id).map(Image::size) {
        None => known.is_none(),
        now => {
            *changed |= core::mem::replace(known, now) != now;
            true
        }
    });
    cells.retain(|&id, known| match layouts.as_ref().and_then(|layouts| layouts.get(id)) {
        None => known.is_none(),
        Some(now) => {
            if known.as_ref() != Some(&now.textures) {
                *known = Some(now.textures.clone());
                *changed = true;
            }
            true
        }
    });
}
