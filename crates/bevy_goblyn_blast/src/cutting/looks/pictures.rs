//! Cuts a sprite or a glyph into shards.

use bevy::{
    image::{ImageFilterMode, ImageSampler},
    prelude::*,
};

use super::{
    cache::Job,
    cuts::{Cut, Cuts, PieceArt, glimpse},
    glyphs::GlyphShadow,
    parts::{Part, PartArt},
    pixels::{Pixels, Seams, pixels},
};
use crate::cutting::law::{outline::Outline, shards::share_pixels};

/// The most pixels that are cut. A larger picture is first made smaller.
const MAX_PIXELS: f32 = 1.2e6;

/// All that a picture's cut depends on, but for its pixels.
#[derive(Clone, Copy, Hash)]
struct Style {
    count: u32,
    /// The power of 2 that is nearest to its width over its height.
    aspect: i8,
    lean: i16,
    is_translucent: bool,
}

/// `None` while the image is loading.
pub(super) fn job(world: &World, part: &Part, ahead: bool) -> Option<Job<Cut>> {
    let cuts = world.resource::<Cuts>();
    let (_, size, lean) = part.upright();
    let aspect = ops::log2((size.x / size.y).abs()).round().clamp(-10., 10.) as i8;
    let style = Style { count: part.count, aspect, lean, is_translucent: part.tint.alpha < 1. };
    let is_pixel_art = cuts.is_pixel_art;
    let work = |pixels: Result<Pixels, _>, slices: Vec<_>, shadow| {
        let bytes = pixels.as_ref().map_or(0, |it| {
            12 * it.colors.len() * if it.is_glyph { zoom_of(it, shadow).pow(2) as usize } else { 1 }
        });
        Some((bytes, move || cut(pixels, &slices, shadow, style, is_pixel_art)))
    };
    match &part.art {
        PartArt::Picture(picture, slices) => {
            let image = world.get_resource::<Assets<Image>>()?.get(&picture.image)?;
            let art = vec![picture.image.id().untyped()];
            let corners: Vec<_> = slices
                .as_flattened()
                .iter()
                .map(|it| [it.min.x, it.min.y, it.max.x, it.max.y].map(f32::to_bits))
                .collect();
            let seen =
                (picture.cell, picture.is_share, corners, image.data.as_deref().map(glimpse));
            cuts.parts.job(art, (seen, style), ahead, || {
                work(Pixels::read(picture, image), slices.clone(), None)
            })
        }
        PartArt::Glyph(glyph) if glyph.is_whole() => {
            cuts.parts.job(Vec::new(), (glyph, style), ahead, || {
                work(Ok(glyph.pixels()), Vec::new(), glyph.shadow)
            })
        }
        _ => None,
    }
}

/// How much a smooth glyph is magnified, so that filtering shows neither its cracks nor that its shadow is painted in.
fn zoom_of(glyph: &Pixels, shadow: Option<GlyphShadow>) -> u32 {
    let size = glyph.size + shadow.map_or(UVec2::ZERO, |it| it.offset.abs().as_uvec2());
    128u32.div_ceil(size.max_element()).min(9) | 1
}

fn cut(
    source: Result<Pixels, &'static str>,
    slices: &[[Rect; 2]],
    shadow: Option<GlyphShadow>,
    style: Style,
    is_pixel_art: bool,
) -> Cut {
    let shape = Vec2::new(ops::exp2(style.aspect.into()), 1.);
    let count = style.count as usize;
    let mut source = match source {
        Ok(source) => source,
        Err(problem) => return Cut { problem: Some(problem), ..rectangles(shape, count) },
    };
    let is_sharp = match &source.sampler {
        ImageSampler::Descriptor(own) => own.mag_filter == ImageFilterMode::Nearest,
        ImageSampler::Default => is_pixel_art,
    };
    let whole = [[Rect::new(0., 0., 1., 1.); 2]];
    let is_glyph = source.is_glyph;
    let is_magnified = is_glyph && !is_sharp && (count > 1 || shadow.is_some());
    let zoom = if is_magnified { zoom_of(&source, shadow) } else { 1 };
    if zoom > 1 {
        source = resample(&source, &whole, source.size * zoom, 0, false);
    }
    if let Some(shadow) = shadow {
        source = shadow.paint(&source, zoom);
    }
    let slices = if slices.is_empty() { &whole } else { slices };
    let mut size = slices
        .iter()
        .map(|[from, to]| source.size.as_vec2() * from.size() / to.size())
        .fold(Vec2::ONE, Vec2::max)
        .round();
    // Pixel art and glyphs break along their own pixels. Other small pictures would have blurred edges, or too few pixels to share.
    if count > 1
        && (!is_sharp && !is_glyph
            || size.element_product() < 4. * count as f32
            || size.min_element() < 2.)
        || style.lean != 0
        || slices.len() > 1
    {
        let least = (8. * (count as f32).sqrt()).max(if slices.len() > 1 || style.lean != 0 {
            256.
        } else {
            96.
        });
        // By odd numbers, which leave a pixel at the middle of each old one, so that nothing blurs.
        size *= ((least * shape / shape.max_element() / size).ceil().as_uvec2() | 1).as_vec2();
    }
    size.x *= 1. + f32::from(style.lean.abs()) / 256.;
    size = (size * (MAX_PIXELS / size.element_product()).sqrt().min(1.)).min(Vec2::splat(2000.));
    let seams = if is_sharp || style.is_translucent { Seams::Soft } else { Seams::Overlapping };
    // The shards' boxes overlap, and so may not fit an atlas at first.
    let attempt = |halvings: u32| {
        let size = (size.round().as_uvec2() >> halvings).max(UVec2::ONE);
        let resampled = (size != source.size || slices.len() > 1 || style.lean != 0)
            .then(|| resample(&source, slices, size, style.lean, is_sharp));
        let picture = resampled.as_ref().unwrap_or(&source);
        let (owners, outlines) = share_pixels(
            &picture.colors.iter().map(|it| it[3]).collect::<Vec<_>>(),
            size,
            shape,
            count,
        );
        let art = if outlines.is_empty() {
            default()
        } else {
            PieceArt::Shards(picture.paint(&owners, outlines.len(), seams)?.into())
        };
        Some(Cut { art, outlines, ..default() })
    };
    (0..8).find_map(attempt).unwrap_or_default()
}

/// The picture as it is shown: in its slices, and leaning.
fn resample(
    source: &Pixels,
    slices: &[[Rect; 2]],
    size: UVec2,
    lean: i16,
    is_sharp: bool,
) -> Pixels {
    let linear: Vec<_> =
        (0..=u8::MAX).map(|it| Srgba::gamma_function(f32::from(it) / 255.)).collect();
    let mut colors = vec![[0; 4]; size.element_product() as usize];
    let width = 1. + f32::from(lean.abs()) / 256.;
    let lean = f32::from(lean) / 256.;
    let texel = |at: Vec2| {
        if source.is_glyph && (at.cmplt(Vec2::ZERO) | at.cmpge(source.size.as_vec2())).any() {
            return [0; 4];
        }
        let at = at.as_uvec2().min(source.size - 1);
        source.colors[(at.y * source.size.x + at.x) as usize]
    };
    let smooth = |at: Vec2| {
        let low = (at - 0.5).floor();
        let share = (at - 0.5).fract_gl();
        let [a, b, c, d] = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(|step| texel(low + step));
        let light = |[red, green, blue, alpha]: [u8; 4]| {
            Vec3::from([red, green, blue].map(|it| linear[usize::from(it)]))
                .extend(f32::from(alpha) / 255.)
        };
        let mixed =
            || light(a).lerp(light(b), share.x).lerp(light(c).lerp(light(d), share.x), share.y);
        if [b, c, d] == [a; 3] {
            a
        } else {
            Srgba::from(LinearRgba::from_vec4(mixed())).to_u8_array()
        }
    };
    for [from, to] in slices {
        for y in (to.min.y * size.y as f32).round() as u32
            ..((to.max.y * size.y as f32).round() as u32).min(size.y)
        {
            let down = (y as f32 + 0.5) / size.y as f32;
            let shift = lean * (0.5 - down) + (width - 1.) / 2.;
            let [left, right] = [to.min.x, to.max.x]
                .map(|it| (((it + shift) / width * size.x as f32).round() as u32).min(size.x));
            for x in left..right {
                let shown = Vec2::new((x as f32 + 0.5) / size.x as f32 * width - shift, down);
                let at =
                    (from.min + (shown - to.min) / to.size() * from.size()) * source.size.as_vec2();
                colors[(y * size.x + x) as usize] = if is_sharp { texel(at) } else { smooth(at) };
            }
        }
    }
    Pixels { size, colors, sampler: source.sampler.clone(), is_glyph: false }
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
                .map(|it| Vec3::new(it.x - 0.5, 0.5 - it.y, 0.)),
            true,
        )
    };
    Cut {
        outlines: parts.iter().map(outline).collect(),
        art: PieceArt::Rectangles(parts),
        ..default()
    }
}
