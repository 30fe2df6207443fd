//! Changes the size of pictures.

use bevy::prelude::*;

use super::pixels::{GAMMA, Pixels};

/// The colour at a point, in pixels from the top left.
#[inline]
pub(super) fn sample(source: &Pixels, at: Vec2, is_sharp: bool) -> [u8; 4] {
    let texel = |at: Vec2| {
        if source.is_glyph && (at.cmplt(Vec2::ZERO) | at.cmpge(source.size.as_vec2())).any() {
            return [0; 4];
        }
        source.colors[source.index_near(at.as_ivec2())]
    };
    if is_sharp {
        return texel(at);
    }
    let low = (at - 0.5).floor();
    let share = (at - 0.5).fract_gl();
    let [a, b, c, d] = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(|step| texel(low + step));
    if [b, c, d] == [a; 3] {
        return a;
    }
    let gamma = &*GAMMA;
    let [a, b, c, d] = [a, b, c, d].map(|color| gamma.light(color));
    gamma.color(a.lerp(b, share.x).lerp(c.lerp(d, share.x), share.y))
}

/// The picture as it is shown: in its slices, and leaning.
pub(super) fn resample(
    source: &Pixels,
    slices: &[[Rect; 2]],
    size: UVec2,
    lean: i16,
    is_sharp: bool,
) -> Pixels {
    let mut colors = vec![[0; 4]; size.element_product() as usize];
    let width = 1. + f32::from(lean.abs()) / 256.;
    let lean = f32::from(lean) / 256.;
    for [from, to] in slices {
        for y in (to.min.y * size.y as f32).round() as u32
            ..((to.max.y * size.y as f32).round() as u32).min(size.y)
        {
            let down = (y as f32 + 0.5) / size.y as f32;
            let shift = lean * (0.5 - down) + (width - 1.) / 2.;
            let [left, right] = [to.min.x, to.max.x]
                .map(|x| (((x + shift) / width * size.x as f32).round() as u32).min(size.x));
            for x in left..right {
                let shown = Vec2::new((x as f32 + 0.5) / size.x as f32 * width - shift, down);
                let at =
                    (from.min + (shown - to.min) / to.size() * from.size()) * source.size.as_vec2();
                colors[(y * size.x + x) as usize] = sample(source, at, is_sharp);
            }
        }
    }
    Pixels { size, colors, sampler: source.sampler.clone(), is_glyph: false, ..*source }
}

/// The size at which a picture in some `slices` has all its pixels.
pub(super) fn sliced_size(source: &Pixels, slices: &[[Rect; 2]]) -> Vec2 {
    let sizes = slices.iter().map(|[from, to]| source.size.as_vec2() * from.size() / to.size());
    sizes.fold(Vec2::ONE, Vec2::max).round()
}

/// The alphas of a smooth picture, magnified by an odd `zoom` on each axis.
pub(super) fn magnified_alphas(source: &Pixels, zoom: UVec2) -> Vec<u8> {
    /// For each new pixel along an axis: the old ones before and after it, and the share that it
    /// has of the second.
    fn taps(length: u32, zoom: u32) -> impl Iterator<Item = (usize, usize, f32)> {
        (0..length * zoom).map(move |pixel| {
            let from_first = pixel.saturating_sub(zoom / 2);
            let before = from_first / zoom;
            (
                before as usize,
                (before + 1).min(length - 1) as usize,
                (from_first % zoom) as f32 / zoom as f32,
            )
        })
    }

    let columns: Vec<_> = taps(source.size.x, zoom.x).collect();
    let widened = |row: &[[u8; 4]]| -> Vec<f32> {
        let alpha = |x: usize| f32::from(row[x][3]);
        columns.iter().map(|&(left, right, share)| alpha(left).lerp(alpha(right), share)).collect()
    };
    let rows: Vec<_> = source.colors.chunks(source.size.x as usize).map(widened).collect();
    let mut alphas = Vec::with_capacity((source.size * zoom).element_product() as usize);
    for (above, below, share) in taps(source.size.y, zoom.y) {
        alphas.extend(
            rows[above].iter().zip(&rows[below]).map(|(a, &b)| (a.lerp(b, share) + 0.5) as u8),
        );
    }
    alphas
}
