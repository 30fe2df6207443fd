//! Makes one picture of several, so that a slice gives two chunks across them all.

use bevy::{math::Affine3A, prelude::*};

use super::{
    parts::{Part, PartArt},
    pixels::{GAMMA, Pixels},
    resampling::{resample, sample, sliced_size},
};

/// The fewest and the most pixels along a collage's longer side.
const SIDES: [f32; 2] = [256., 1024.];

/// One part with some pictures and glyphs. It is turned as the largest is, and is at the z of the
/// hindmost.
pub(super) fn collage(mut members: Vec<Part>) -> Option<Part> {
    members.sort_by(|a, b| a.pose.translation.z.total_cmp(&b.pose.translation.z));
    let largest = members.iter().max_by(|a, b| a.size().total_cmp(&b.size()))?;
    let rotation = largest.upright().0;
    let corners = members
        .iter()
        .flat_map(corners_of)
        .map(|corner| (rotation.inverse() * corner.extend(0.)).xy());
    let bounds = corners.fold(Rect::EMPTY, |bounds, corner| bounds.union_point(corner));
    let middle = (rotation * bounds.center().extend(0.)).with_z(members[0].pose.translation.z);
    let pose =
        Affine3A::from_scale_rotation_translation(bounds.size().extend(1.), rotation, middle);
    let layers = largest.layers.clone();
    for member in &mut members {
        member.pose = pose.inverse() * member.pose;
        member.count = 1;
    }
    Some(Part {
        art: PartArt::Collage(members),
        pose,
        tint: LinearRgba::WHITE,
        layers,
        ..default()
    })
}

fn corners_of(picture: &Part) -> [Vec2; 4] {
    let corners = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE];
    corners.map(|corner| picture.pose.transform_point3((corner - 0.5).extend(0.)).xy())
}

/// A member's own pixels. `None` while its image is loading.
fn pixels_of(
    member: &Part,
    images: &Assets<Image>,
    is_pixel_art: bool,
) -> Option<Result<Pixels, &'static str>> {
    Some(match &member.art {
        PartArt::Picture(picture, slices) => Pixels::read(picture, images.get(&picture.image)?)
            .map(|pixels| {
                if slices.is_empty() {
                    return pixels;
                }
                let size = sliced_size(&pixels, slices).min(Vec2::splat(SIDES[1])).as_uvec2();
                resample(&pixels, slices, size, 0, pixels.is_sharp(is_pixel_art))
            }),
        PartArt::Glyph(glyph) => Ok(glyph
            .shadow
            .map_or_else(|| glyph.pixels(), |shadow| shadow.paint(&glyph.pixels(), 1))),
        _ => return None,
    })
}

/// The picture of a collage's `members`, which is shown at a `size`. `None` while any of their
/// images is loading.
pub(super) fn compose(
    members: &[Part],
    size: Vec2,
    images: &Assets<Image>,
    is_pixel_art: bool,
) -> Option<Result<Pixels, &'static str>> {
    let layers = members.iter().map(|member| pixels_of(member, images, is_pixel_art));
    let layers = match layers.collect::<Option<Result<Vec<_>, _>>>()? {
        Ok(layers) => layers,
        Err(problem) => return Some(Err(problem)),
    };
    let density_of = |(member, own): (&Part, &Pixels)| {
        own.size.x as f32 / (member.pose.x_axis.xy() * size).length()
    };
    let density = members.iter().zip(&layers).map(density_of).fold(0., f32::max);
    let longest = density * size.max_element();
    // A whole number of times as fine, so that pixel art keeps its pixels.
    let zoom = if longest > SIDES[1] { SIDES[1] / longest } else { (SIDES[0] / longest).ceil() };
    let size =
        (size * density * zoom).round().as_uvec2().clamp(UVec2::ONE, UVec2::splat(SIDES[1] as u32));

    let mut light = vec![Vec4::ZERO; size.element_product() as usize];
    for (member, own) in members.iter().zip(&layers) {
        paint(member, own, own.is_sharp(is_pixel_art), &mut light, size);
    }
    let gamma = &*GAMMA;
    let colors = light
        .into_iter()
        .map(|light| gamma.color((light.xyz() / light.w.max(1e-9)).extend(light.w)));
    let sampler = layers.first()?.sampler.clone();
    Some(Ok(Pixels { size, colors: colors.collect(), sampler, levels: 1, is_glyph: false }))
}

/// Lays a member over the `light` so far, whose colours have been multiplied by their alphas.
fn paint(member: &Part, own: &Pixels, is_sharp: bool, light: &mut [Vec4], size: UVec2) {
    /// What a clear pixel weighs. Filtering mixes in its colour, which must not be black.
    const TRACE: f32 = 1e-4;

    let downward = Vec2::new(1., -1.);
    let corners = corners_of(member).map(|corner| (corner * downward + 0.5) * size.as_vec2());
    let bounds = corners.into_iter().fold(Rect::EMPTY, |bounds, corner| bounds.union_point(corner));
    let min = (bounds.min - 1.).as_uvec2();
    let max = (bounds.max + 2.).as_uvec2().min(size);
    let axes = Mat2::from_cols(member.pose.x_axis.xy(), member.pose.y_axis.xy()).inverse();
    let gamma = &*GAMMA;
    for (x, y) in (min.y..max.y).flat_map(|y| (min.x..max.x).map(move |x| (x, y))) {
        let shown = ((UVec2::new(x, y).as_vec2() + 0.5) / size.as_vec2() - 0.5) * downward;
        let within = axes * (shown - member.pose.translation.xy());
        let color = sample(own, (within * downward + 0.5) * own.size.as_vec2(), is_sharp);
        let color = (gamma.light(color) * member.tint.to_vec4()).max(Vec4::ZERO);
        let alpha =
            if within.abs().max_element() <= 0.5 { color.w.clamp(TRACE, 1.) } else { TRACE };
        let under = &mut light[(y * size.x + x) as usize];
        *under = under.lerp(color.with_w(1.), alpha);
    }
}
