//! Cuts a sprite or a glyph into shards.

use core::hash::Hash;

use bevy::prelude::*;

use super::{
    atlas::{Atlas, Seams},
    cache::{Job, Need, Origin, lone_job},
    collage::compose,
    cuts::{Cut, Cuts, PieceArt},
    glyphs::GlyphShadow,
    parts::{Part, PartArt},
    pixels::{Pixels, origin, pixels},
    resampling::{magnified_alphas, resample, sliced_size},
};
use crate::cutting::law::{
    outline::Outline,
    pattern::Pattern,
    shards::{ShardRecipe, Shards, share_pixels},
};

/// The most pixels that are cut. A larger picture is first made smaller.
const MAX_PIXELS: f32 = 1.2e6;

/// The fewest pixels across at which shards are outlined, at which they are painted, and at which a
/// picture is both if it leans or is sliced. Painting is most of the work, and all of the memory.
const OUTLINED: f32 = 96.;
const PAINTED: f32 = 64.;
const WARPED: f32 = 256.;

/// All that a picture's cut depends on, but for its pixels.
#[derive(Clone)]
struct Style {
    count: u32,
    /// The power of 2 that is nearest to its width over its height.
    aspect: i8,
    lean: i16,
    is_translucent: bool,
    is_pixel_art: bool,
    pattern: Pattern,
    sites: Vec<Vec2>,
}

impl Style {
    /// What tells it apart in a cache, unless it is for one hit only.
    fn key(&self) -> Option<impl Hash + use<>> {
        let sites: Vec<_> =
            self.sites.iter().map(|site| site.to_array().map(f32::to_bits)).collect();
        Some((self.count, self.aspect, self.lean, self.is_translucent, self.pattern.key()?, sites))
    }
}

/// `None` while the image is loading.
pub(super) fn job(world: &World, part: &Part, need: Need) -> Option<Job<Cut>> {
    let cuts = world.resource::<Cuts>();
    let (_, size, lean) = part.upright();
    let style = Style {
        count: part.count,
        aspect: ops::log2((size.x / size.y).abs()).round().clamp(-10., 10.) as i8,
        lean,
        is_translucent: part.tint.alpha < 1.,
        is_pixel_art: cuts.is_pixel_art,
        pattern: part.pattern.clone(),
        sites: part.pin.iter().flat_map(|pin| &pin.sites).map(|site| site * part.flips()).collect(),
    };
    let key = style.key();
    let bytes = |size: UVec2| 12 * size.element_product() as usize;
    match &part.art {
        PartArt::Picture(picture, slices) => {
            let images = world.get_resource_ref::<Assets<Image>>()?;
            let image = images.get(&picture.image)?;
            let prepare = || {
                let pixels = Pixels::read(picture, image);
                let slices = slices.clone();
                move || cut(pixels, &slices, None, &style)
            };
            let Some(key) = key else { return Some(lone_job(prepare())) };
            let bits =
                |rect: &Rect| [rect.min.x, rect.min.y, rect.max.x, rect.max.y].map(f32::to_bits);
            let corners: Vec<_> = slices.as_flattened().iter().map(bits).collect();
            let key = (picture.cell, picture.is_share, corners, key);
            let origin = origin(picture, image, images.last_changed());
            cuts.parts.job(origin, key, need, bytes(Pixels::size_of(picture, image)), prepare)
        }
        PartArt::Glyph(glyph) if glyph.is_whole() => {
            let shadow = glyph.shadow;
            let prepare = || {
                let pixels = glyph.pixels();
                move || cut(Ok(pixels), &[], shadow, &style)
            };
            let Some(key) = key else { return Some(lone_job(prepare())) };
            let origin = Origin { assets: Vec::new(), changed: default(), digest: || 0 };
            let bytes = bytes(glyph.size * zoom_of(glyph.size, shadow));
            cuts.parts.job(origin, (glyph, key), need, bytes, prepare)
        }
        PartArt::Collage(members) => {
            let pixels = compose(members, size.abs(), world.get_resource()?, style.is_pixel_art)?;
            Some(lone_job(move || match pixels {
                Ok(pixels) => cut(Ok(pixels), &[], None, &style),
                Err(problem) => Cut { problem: Some(problem), ..default() },
            }))
        }
        _ => None,
    }
}

/// How much a smooth glyph is magnified, so that filtering shows neither its cracks nor that its
/// shadow is painted in.
fn zoom_of(glyph: UVec2, shadow: Option<GlyphShadow>) -> u32 {
    let size = glyph + shadow.map_or(UVec2::ZERO, |shadow| shadow.offset.abs().as_uvec2());
    128u32.div_ceil(size.max_element()).min(9) | 1
}

fn cut(
    source: Result<Pixels, &'static str>,
    slices: &[[Rect; 2]],
    shadow: Option<GlyphShadow>,
    style: &Style,
) -> Cut {
    let shape = Vec2::new(ops::exp2(style.aspect.into()), 1.);
    let count = style.count as usize;
    let mut source = match source {
        Ok(source) => source,
        Err(problem) => return Cut { problem: Some(problem), ..rectangles(shape, count) },
    };
    let recipe = ShardRecipe { shape, count, pattern: &style.pattern, sites: &style.sites };
    let is_sharp = source.is_sharp(style.is_pixel_art);
    let whole = [[Rect::new(0., 0., 1., 1.); 2]];
    let is_glyph = source.is_glyph;
    let is_magnified = is_glyph && !is_sharp && (count > 1 || shadow.is_some());
    let zoom = if is_magnified { zoom_of(source.size, shadow) } else { 1 };
    if zoom > 1 {
        source = resample(&source, &whole, source.size * zoom, 0, false);
    }
    if let Some(shadow) = shadow {
        source = shadow.paint(&source, zoom);
    }
    let slices = if slices.is_empty() { &whole } else { slices };
    let mut size = sliced_size(&source, slices);
    let is_warped = slices.len() > 1 || style.lean != 0;
    let is_smooth = !is_sharp && !is_glyph;
    let zoom_for = |least: f32| {
        let least = least.max(8. * (count as f32).sqrt());
        // Odd numbers leave a pixel at the middle of each old one, so that nothing blurs.
        (least * shape / shape.max_element() / size).ceil().as_uvec2() | 1
    };
    let seams = if is_sharp || style.is_translucent { Seams::Soft } else { Seams::Overlapping };
    if count > 1
        && is_smooth
        && !is_warped
        && size == source.size.as_vec2()
        && zoom_for(PAINTED) == UVec2::ONE
        && (size * zoom_for(OUTLINED).as_vec2()).cmple(Vec2::splat(MAX_PIXELS.sqrt())).all()
        && let Some(cut) = cut_finely(&source, zoom_for(OUTLINED), recipe, seams)
    {
        return cut;
    }

    // Pixel art and glyphs break along their own pixels. Other small pictures would have blurred
    // edges, or too few pixels to share.
    let has_too_few = size.element_product() < 4. * count as f32 || size.min_element() < 2.;
    if is_warped || count > 1 && (is_smooth || has_too_few) {
        size *= zoom_for(if is_warped { WARPED } else { OUTLINED }).as_vec2();
    }
    size.x *= 1. + f32::from(style.lean.abs()) / 256.;
    size = (size * (MAX_PIXELS / size.element_product()).sqrt().min(1.)).min(Vec2::splat(2000.));
    // The shards' boxes overlap, and so may not fit an atlas at first.
    let attempt = |halvings: u32| {
        let size = (size.round().as_uvec2() >> halvings).max(UVec2::ONE);
        let resampled = (size != source.size || is_warped)
            .then(|| resample(&source, slices, size, style.lean, is_sharp));
        cut_finely(resampled.as_ref().unwrap_or(&source), UVec2::ONE, recipe, seams)
    };
    (0..8).find_map(attempt).unwrap_or_default()
}

/// Cuts a `picture` at its own size, with outlines that are `zoom` times as fine. `None` if it
/// would not fit an atlas.
fn cut_finely(picture: &Pixels, zoom: UVec2, recipe: ShardRecipe, seams: Seams) -> Option<Cut> {
    let size = picture.size * zoom;
    let alphas = match zoom {
        UVec2::ONE => picture.colors.iter().map(|color| color[3]).collect(),
        _ => magnified_alphas(picture, zoom),
    };
    let Shards { mut owners, outlines, sites } = share_pixels(&alphas, size, recipe);
    if outlines.is_empty() {
        return Some(default());
    }
    if zoom != UVec2::ONE {
        let middles = pixels(picture.size).map(|pixel| pixel * zoom + zoom / 2);
        owners = middles.map(|middle| owners[(middle.y * size.x + middle.x) as usize]).collect();
    }
    let atlas = Atlas::paint(picture, &owners, outlines.len(), seams)?;
    Some(Cut { art: PieceArt::Shards(atlas.into()), outlines, sites, ..default() })
}

/// About `count` rectangles, for a picture whose pixels cannot be read.
fn rectangles(shape: Vec2, count: usize) -> Cut {
    let rows = (count as f32 * shape.y / shape.x).sqrt().round().clamp(1., count as f32);
    let cells = Vec2::new((count as f32 / rows).round(), rows);
    let parts: Vec<_> = pixels(cells.as_uvec2())
        .map(|cell| Rect { min: cell.as_vec2() / cells, max: (cell + 1).as_vec2() / cells })
        .collect();
    let outline = |Rect { min, max }: &Rect| {
        Outline::new(
            &[*min, *max, min.with_x(max.x), min.with_y(max.y)]
                .map(|corner| Vec3::new(corner.x - 0.5, 0.5 - corner.y, 0.)),
            true,
        )
    };
    Cut {
        outlines: parts.iter().map(outline).collect(),
        art: PieceArt::Rectangles(parts),
        ..default()
    }
}
