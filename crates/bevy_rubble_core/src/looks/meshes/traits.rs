//! The components that change how a mesh is drawn, which its pieces keep.

#[cfg(feature = "pbr")]
use bevy::{
    light::{NotShadowCaster, NotShadowReceiver, TransmittedShadowReceiver},
    pbr::Lightmap,
};
use bevy::{mesh::MeshTag, prelude::*};

use crate::model::shared::Shared;

/// Plain values, so that a saved game has the same fields with any features.
#[derive(Clone, Default, PartialEq, Reflect)]
#[reflect(Clone, Default, PartialEq, no_auto_register)]
#[type_path = "rubble"]
pub struct SurfaceTraits {
    tag: Option<u32>,
    pub(super) casts_no_shadow: bool,
    receives_no_shadow: bool,
    receives_transmitted_shadow: bool,
    lightmap: Option<BakedLight>,
}

#[derive(Clone, Default, PartialEq, Reflect)]
#[reflect(Clone, Default, no_auto_register)]
#[type_path = "rubble"]
struct BakedLight {
    image: Handle<Image>,
    uv_rect: Rect,
    is_bicubic: bool,
}

impl SurfaceTraits {
    /// Those of `entity`. Most have none.
    pub fn of(entity: EntityRef) -> Shared {
        let traits = Self { tag: entity.get::<MeshTag>().map(|tag| tag.0), ..default() };
        #[cfg(feature = "pbr")]
        let traits = Self {
            casts_no_shadow: entity.contains::<NotShadowCaster>(),
            receives_no_shadow: entity.contains::<NotShadowReceiver>(),
            receives_transmitted_shadow: entity.contains::<TransmittedShadowReceiver>(),
            lightmap: entity.get::<Lightmap>().map(|lightmap| BakedLight {
                image: lightmap.image.clone(),
                uv_rect: lightmap.uv_rect,
                is_bicubic: lightmap.bicubic_sampling,
            }),
            ..traits
        };
        traits.shared()
    }

    /// Those of the inside faces under a surface that has these, which were never lit.
    pub fn of_inside(outside: &Shared) -> Shared {
        Self { lightmap: None, ..outside.get().cloned().unwrap_or_default() }.shared()
    }

    fn shared(self) -> Shared {
        if self == default() { default() } else { Shared::new(self) }
    }

    /// Gives them to the `entity` that holds a mesh.
    pub(super) fn give(&self, mut entity: EntityCommands) {
        if let Some(tag) = self.tag {
            entity.insert(MeshTag(tag));
        }
        #[cfg(feature = "pbr")]
        {
            entity
                .insert_if(NotShadowCaster, || self.casts_no_shadow)
                .insert_if(NotShadowReceiver, || self.receives_no_shadow)
                .insert_if(TransmittedShadowReceiver, || self.receives_transmitted_shadow);
            if let Some(BakedLight { image, uv_rect, is_bicubic }) = self.lightmap.clone() {
                entity.insert(Lightmap { image, uv_rect, bicubic_sampling: is_bicubic });
            }
        }
    }
}
