//! The materials that meshes share. A `StandardMaterial` has no colour for each instance, so tints
//! and fades are rounded, and each takes one copy of the material. Bevy then still draws many
//! meshes in each call.

use core::ops::DerefMut;
use std::sync::Arc;

use bevy::{
    ecs::message::MessageCursor,
    math::Affine2,
    pbr::StandardMaterialKey,
    platform::collections::{HashMap, HashSet},
    prelude::*,
    render::render_resource::Face,
};

use super::shades::bits;
use crate::looks::{
    markers::{MeshSurface, Paint},
    texels::with_hard_alpha,
};

/// The frames for which a material is kept unused, since the next chunk to fade may well need it.
const SPARE_FRAMES: u32 = 60;

type Material = Handle<StandardMaterial>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Purpose {
    /// With the texture and the place in it that it has its colour from, if any.
    Inside {
        is_unlit: bool,
        texel: Option<(AssetId<Image>, [u32; 2])>,
    },
    Plain,
    Solid,
    Sheet,
}

/// The material that one is a copy of, or none for stone; its colour; and what it is for.
type Key = (Option<AssetId<StandardMaterial>>, [u32; 4], Purpose);

#[derive(Resource, Default)]
pub(crate) struct Materials {
    /// Each with the frames since it was used.
    made: HashMap<Key, (Material, u32)>,
    /// Whether copies are out of date, since the game has changed a material.
    pub has_changed: bool,
    /// What Bevy's pipelines depend on, for each sort of material that has been faded, with its
    /// mesh.
    rehearsed: HashSet<(StandardMaterialKey, AssetId<Mesh>)>,
    /// For each material that is not blended and is fading, the texture that it fades with, unless
    /// its own will do.
    hard_textures: HashMap<AssetId<StandardMaterial>, Option<Handle<Image>>>,
}

impl Materials {
    pub(super) fn stone(
        &mut self,
        base_color: Color,
        assets: &mut impl DerefMut<Target = Assets<StandardMaterial>>,
    ) -> Material {
        let stone = || StandardMaterial {
            base_color,
            perceptual_roughness: 0.9,
            reflectance: 0.2,
            ..default()
        };
        let made = self.made.entry((None, bits(base_color.into()), Purpose::Plain));
        made.or_insert_with(|| (assets.add(stone()), 0)).0.clone()
    }

    /// A material with one colour in place of its textures. `None` while it is loading.
    pub(super) fn untextured(
        &mut self,
        base: &Material,
        color: LinearRgba,
        assets: &mut impl DerefMut<Target = Assets<StandardMaterial>>,
    ) -> Option<Material> {
        let key = (Some(base.id()), bits(color), Purpose::Plain);
        if let Some((copy, _)) = self.made.get(&key) {
            return Some(copy.clone());
        }
        let base = assets.get(base)?;
        // With a texture, the two numbers only scale what that holds.
        let (metallic, perceptual_roughness) = if base.metallic_roughness_texture.is_some() {
            (0., 0.8)
        } else {
            (base.metallic, base.perceptual_roughness)
        };
        let plain = StandardMaterial {
            base_color: color.into(),
            metallic,
            perceptual_roughness,
            reflectance: base.reflectance,
            unlit: base.unlit,
            ..default()
        };
        Some(self.made.entry(key).or_insert((assets.add(plain), 0)).0.clone())
    }

    /// A faded copy of a piece's material, the first time that such a one is asked for.
    pub(super) fn rehearsal(
        &mut self,
        surface: &MeshSurface,
        assets: &mut impl DerefMut<Target = Assets<StandardMaterial>>,
        images: &mut ResMut<Assets<Image>>,
    ) -> Option<Material> {
        /// Forgetting them costs only another rehearsal.
        const MOST: usize = 4096;
        if self.rehearsed.len() > MOST {
            self.rehearsed.clear();
        }
        self.rehearsed
            .insert((assets.get(surface.paint.standard()?)?.into(), surface.mesh.id()))
            .then_some(())?;
        self.tinted(&surface.paint, LinearRgba::WHITE.with_alpha(0.5), false, assets, images)
    }

    /// A piece's material in a rounded colour. `None` while it is loading.
    pub(super) fn tinted(
        &mut self,
        paint: &Paint,
        color: LinearRgba,
        is_sheet: bool,
        assets: &mut impl DerefMut<Target = Assets<StandardMaterial>>,
        images: &mut ResMut<Assets<Image>>,
    ) -> Option<Material> {
        let material = paint.standard()?;
        let is_dyed = matches!(paint, Paint::Dyed(_));
        let key = (
            Some(material.id()),
            bits(color),
            if is_sheet { Purpose::Sheet } else { Purpose::Solid },
        );
        if !is_dyed && color == LinearRgba::WHITE {
            return Some(material.clone());
        }
        if let Some((copy, _)) = self.made.get(&key) {
            return Some(copy.clone());
        }
        let base = assets.get(material)?;
        if is_dyed && color == base.base_color.into() {
            return Some(material.clone());
        }
        let under = if is_dyed { Vec4::ONE } else { base.base_color.to_linear().to_vec4() };
        let mut copy =
            copy_in(base, LinearRgba::from_vec4(under * color.to_vec4()), color.alpha, is_sheet);
        if copy.alpha_mode != base.alpha_mode {
            let hard = self
                .hard_textures
                .entry(material.id())
                .or_insert_with(|| hard_texture(base, images));
            copy.base_color_texture = hard.clone().or(copy.base_color_texture);
        }
        Some(self.made.entry(key).or_insert((assets.add(copy), 0)).0.clone())
    }
}

/// A texture that shows what `base` does when it is blended. An opaque material ignores alpha, and
/// a mask rounds it.
fn hard_texture(
    base: &StandardMaterial,
    images: &mut ResMut<Assets<Image>>,
) -> Option<Handle<Image>> {
    let cutoff = match base.alpha_mode {
        AlphaMode::Opaque => 0.,
        AlphaMode::Mask(cutoff) => cutoff / base.base_color.alpha(),
        _ => return None,
    };
    let hard = with_hard_alpha(images.get(base.base_color_texture.as_ref()?)?, cutoff)?;
    Some(images.add(hard))
}

fn copy_in(
    base: &StandardMaterial,
    color: LinearRgba,
    opacity: f32,
    is_sheet: bool,
) -> StandardMaterial {
    let mut copy = StandardMaterial { base_color: color.into(), ..base.clone() };
    match base.alpha_mode {
        AlphaMode::Add | AlphaMode::Multiply | AlphaMode::Blend => {}
        // Its light is not multiplied by its alpha.
        AlphaMode::Premultiplied => {
            copy.base_color = (color * opacity).with_alpha(color.alpha).into();
            copy.emissive = (base.emissive * opacity).with_alpha(base.emissive.alpha);
            copy.reflectance *= opacity.sqrt();
        }
        _ if opacity < 1. => {
            copy.alpha_mode = AlphaMode::Blend;
            copy.base_color.set_alpha(opacity);
            // Blending writes no depth, so a solid's far side would be drawn over its near one.
            copy.cull_mode = base.cull_mode.or((!is_sheet).then_some(Face::Back));
        }
        _ => {}
    }
    copy
}

/// The rough material of a cut piece's inside faces. A `texel`, which is a texture and a place in
/// it, multiplies `color`.
pub fn inside_material(
    world: &mut World,
    color: LinearRgba,
    texel: Option<(Handle<Image>, Vec2)>,
    is_unlit: bool,
) -> Option<Material> {
    let (texture, uv) = texel.unzip();
    let uv = uv.unwrap_or_default();
    let texel = texture.as_ref().map(|texture| (texture.id(), uv.to_array().map(f32::to_bits)));
    let key = (None, bits(color), Purpose::Inside { is_unlit, texel });
    if let Some((made, _)) = world.resource::<Materials>().made.get(&key) {
        return Some(made.clone());
    }
    let rough = StandardMaterial {
        perceptual_roughness: 0.9,
        reflectance: 0.2,
        unlit: is_unlit,
        base_color_texture: texture,
        uv_transform: Affine2::from_mat2_translation(Mat2::ZERO, uv),
        ..Color::from(color).into()
    };
    let made = world.get_resource_mut::<Assets<StandardMaterial>>()?.add(rough);
    world.resource_mut::<Materials>().made.insert(key, (made.clone(), 0));
    Some(made)
}

/// Forgets the materials that nothing has used for a while, and the copies of one that has changed.
pub(super) fn forget_unused(
    materials: ResMut<Materials>,
    events: Option<Res<Messages<AssetEvent<StandardMaterial>>>>,
    mut cursor: Local<MessageCursor<AssetEvent<StandardMaterial>>>,
) {
    let Materials { made, has_changed, hard_textures, .. } = materials.into_inner();
    let events = events.as_ref().map(|events| cursor.read(events)).into_iter().flatten();
    let changed: Vec<_> = events
        .filter_map(|event| if let AssetEvent::Modified { id } = *event { Some(id) } else { None })
        .collect();
    *has_changed = false;
    made.retain(|(base, ..), (copy, unused)| {
        let is_used = matches!(copy, Handle::Strong(shared) if Arc::strong_count(shared) > 1);
        let is_stale = base.is_some_and(|base| changed.contains(&base));
        *unused = if is_used { 0 } else { *unused + 1 };
        *has_changed |= is_stale;
        *unused < SPARE_FRAMES && !is_stale
    });
    if !hard_textures.is_empty() {
        let copied: HashSet<_> = made.keys().filter_map(|&(base, ..)| base).collect();
        hard_textures.retain(|base, _| copied.contains(base));
    }
}
