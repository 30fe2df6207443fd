//! The materials that models share. Fading takes a few steps, each with one material, so that Bevy still
//! draws many models in each call.

use bevy::{ecs::message::MessageCursor, platform::collections::HashMap, prelude::*};

/// The steps from clear to opaque.
pub(super) const OPAQUE: u8 = 16;

#[derive(Resource, Default)]
pub struct Materials {
    /// By colour. Models keep them alive.
    stones: HashMap<[u32; 4], AssetId<StandardMaterial>>,
    faded: HashMap<(AssetId<StandardMaterial>, u8), Handle<StandardMaterial>>,
}

impl Materials {
    pub(super) fn stone(
        &mut self,
        base_color: Color,
        assets: &mut ResMut<Assets<StandardMaterial>>,
    ) -> Handle<StandardMaterial> {
        let key = base_color.to_linear().to_f32_array().map(f32::to_bits);
        self.stones.get(&key).and_then(|&id| assets.get_strong_handle(id)).unwrap_or_else(|| {
            let stone = assets.add(StandardMaterial {
                base_color,
                perceptual_roughness: 0.9,
                reflectance: 0.2,
                ..default()
            });
            self.stones.insert(key, stone.id());
            stone
        })
    }

    /// `base` at a `step` of its fade. `None` while it is loading.
    pub(super) fn faded(
        &mut self,
        base: &Handle<StandardMaterial>,
        step: u8,
        assets: &mut ResMut<Assets<StandardMaterial>>,
    ) -> Option<Handle<StandardMaterial>> {
        if step == OPAQUE {
            return Some(base.clone());
        }
        if !self.faded.contains_key(&(base.id(), step)) {
            let faded = fade(assets.get(base)?, step);
            self.faded.insert((base.id(), step), assets.add(faded));
        }
        self.faded.get(&(base.id(), step)).cloned()
    }
}

fn fade(base: &StandardMaterial, step: u8) -> StandardMaterial {
    let opacity = f32::from(step) / f32::from(OPAQUE);
    StandardMaterial {
        base_color: base.base_color.with_alpha(base.base_color.alpha() * opacity),
        alpha_mode: match base.alpha_mode {
            mode @ (AlphaMode::Add | AlphaMode::Multiply | AlphaMode::Premultiplied) => mode,
            _ => AlphaMode::Blend,
        },
        ..base.clone()
    }
}

/// Forgets the copies of a material that has changed or gone.
pub(super) fn follow_changes(
    mut materials: ResMut<Materials>,
    events: Option<Res<Messages<AssetEvent<StandardMaterial>>>>,
    mut cursor: Local<MessageCursor<AssetEvent<StandardMaterial>>>,
) {
    let Some(events) = events else { return };
    for event in cursor.read(&events) {
        if let AssetEvent::Modified { id } | AssetEvent::Removed { id } = *event {
            (0..OPAQUE).for_each(|step| _ = materials.faded.remove(&(id, step)));
        }
        if let AssetEvent::Removed { id } = *event {
            materials.stones.retain(|_, stone| *stone != id);
        }
    }
}
