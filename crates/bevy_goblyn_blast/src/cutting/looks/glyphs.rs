//! A glyph's pixels, and its shadow.

use bevy::{image::ImageSampler, prelude::*};

use super::pixels::{Pixels, pixels};

/// Clear white, which most of a glyph's pixels are near.
const CLEAR: u32 = 0xffff_ff00;

/// It is kept by value, since a font's atlas has no path.
#[derive(Clone, Debug, Default, Hash, Reflect)]
#[reflect(Clone, Default, no_auto_register)]
#[type_path = "bevy_goblyn_blast"]
pub(super) struct Glyph {
    pub size: UVec2,
    /// Each less the bits of [`CLEAR`], so that a saved one is short.
    colors: Vec<u32>,
    /// Whether it is shown without smoothing.
    is_sharp: bool,
    pub shadow: Option<GlyphShadow>,
}

/// A shadow is painted into its glyph's pieces, so that the two stay together.
#[derive(Clone, Copy, Debug, Default, Hash, Reflect)]
#[reflect(Clone, Default, no_auto_register)]
#[type_path = "bevy_goblyn_blast"]
pub(super) struct GlyphShadow {
    /// In pixels, with y downward.
    pub offset: IVec2,
    /// The glyph's own colour and the shadow's, in sRGB.
    pub colors: [[u8; 4]; 2],
}

impl Glyph {
    #[cfg(feature = "text")]
    pub fn new(picture: &Pixels, shadow: Option<GlyphShadow>) -> Self {
        let colors =
            picture.colors.iter().map(|&color| u32::from_be_bytes(color) ^ CLEAR).collect();
        let is_sharp = picture.sampler == ImageSampler::nearest();
        Self { size: picture.size, colors, is_sharp, shadow }
    }

    /// Plain white, for a line or a background.
    #[cfg(feature = "text")]
    pub fn bar() -> Self {
        Self { size: UVec2::ONE, colors: vec![u32::MAX ^ CLEAR], ..default() }
    }

    /// A saved one may have been edited.
    pub fn is_whole(&self) -> bool {
        let is_near = |shadow: GlyphShadow| {
            shadow.offset == shadow.offset.clamp(-GlyphShadow::MOST, GlyphShadow::MOST)
        };
        self.size.as_u64vec2().element_product() == self.colors.len() as u64
            && !self.colors.is_empty()
            && self.shadow.is_none_or(is_near)
    }

    /// Its pixels, without its shadow.
    pub fn pixels(&self) -> Pixels {
        Pixels {
            size: self.size,
            colors: self.colors.iter().map(|color| (color ^ CLEAR).to_be_bytes()).collect(),
            sampler: if self.is_sharp { ImageSampler::nearest() } else { default() },
            levels: 1,
            is_glyph: self.colors.len() > 1,
        }
    }
}

impl GlyphShadow {
    /// The limit of `offset`.
    pub const MOST: IVec2 = IVec2::splat(256);

    /// `glyph` in its colour, over this shadow. It has been magnified by `zoom`.
    pub fn paint(&self, glyph: &Pixels, zoom: u32) -> Pixels {
        let linear = |color| LinearRgba::from(Srgba::from_u8_array(color)).to_vec4();
        let offset = self.offset * zoom as i32;
        let [front, back] = self.colors.map(linear);
        let own: Vec<_> = glyph.colors.iter().copied().map(linear).collect();
        let layer = |at: IVec2, tint: Vec4| {
            let at = Some(at.as_uvec2()).filter(|at| at.cmplt(glyph.size).all());
            let own = at.map_or(Vec4::ZERO, |at| own[(at.y * glyph.size.x + at.x) as usize]) * tint;
            (own.xyz() * own.w).extend(own.w)
        };
        let both = |at: IVec2| {
            let over = layer(at, front);
            over + layer(at - offset, back) * (1. - over.w)
        };
        let pixel = |at: UVec2| {
            let at = at.as_ivec2() + offset.min(IVec2::ZERO);
            // Filtering mixes in the colour of a clear pixel too, so that takes its neighbours'.
            let around =
                || pixels(UVec2::splat(3)).map(|step| both(at + step.as_ivec2() - 1)).sum();
            let own = both(at);
            let light = if own.w > 0. { own } else { around() };
            Srgba::from(LinearRgba::from_vec4((light.xyz() / light.w.max(1e-6)).extend(own.w)))
                .to_u8_array()
        };
        let size = glyph.size + offset.abs().as_uvec2();
        Pixels {
            size,
            colors: pixels(size).map(pixel).collect(),
            sampler: glyph.sampler.clone(),
            ..*glyph
        }
    }
}
