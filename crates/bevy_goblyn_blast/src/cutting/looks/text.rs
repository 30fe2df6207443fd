//! The parts of a `Text2d`, placed as Bevy draws them.

use bevy::{
    image::ImageSampler,
    math::Affine3A,
    prelude::*,
    sprite::{Anchor, Text2dShadow},
    text::{ComputedTextBlock, GlyphAtlasInfo, TextBounds, TextLayoutInfo},
};
use bevy_rubble_core::internal::looks::Picture;

use super::parts::{CLEAR, Part, PartArt};
use crate::looks::pixels::{Pixels, pixels};

/// Adds a part for each glyph, background and line. `own` has the entity's pose and layers.
pub(super) fn add_glyphs(
    world: &World,
    entity: EntityRef,
    own: &Part,
    parts: &mut Vec<Part>,
) -> Option<()> {
    let (layout, block, bounds, anchor, _) = entity
        .get_components::<(&TextLayoutInfo, &ComputedTextBlock, &TextBounds, &Anchor, &Text2d)>()
        .ok()?;
    let size =
        Vec2::new(bounds.width.unwrap_or(layout.size.x), bounds.height.unwrap_or(layout.size.y));
    let (top_left, down) = ((Anchor::TOP_LEFT.0 - anchor.as_vec()) * size, Vec2::new(1., -1.));
    let mut add = |art, middle: Vec2, z, size: Vec2, tint: Color| {
        let (middle, size) =
            (top_left + middle * down / layout.scale_factor, size / layout.scale_factor);
        let pose = own.pose
            * Affine3A::from_translation(middle.extend(z))
            * Affine3A::from_scale(size.extend(1.));
        parts.extend((size.min_element() > 0.).then(|| Part {
            art,
            pose,
            tint: tint.into(),
            ..own.clone()
        }));
    };
    let span = |index: usize| world.get_entity(block.entities().get(index)?.entity).ok();
    let color_of = |span: EntityRef| span.get::<TextColor>().map_or(Color::WHITE, |it| it.0);
    for (run, span) in
        layout.run_geometry.iter().filter_map(|run| Some((run, span(run.section_index)?)))
    {
        let line = |own: Option<Color>| own.unwrap_or(color_of(span));
        let bars = [
            span.get::<TextBackgroundColor>()
                .map(|it| (run.bounds.center(), -1e-3, run.bounds.size(), it.0)),
            span.get::<Underline>().map(|_| {
                (
                    run.underline_position(),
                    1e-3,
                    run.underline_size(),
                    line(span.get::<UnderlineColor>().map(|it| it.0)),
                )
            }),
            span.get::<Strikethrough>().map(|_| {
                (
                    run.strikethrough_position(),
                    1e-3,
                    run.strikethrough_size(),
                    line(span.get::<StrikethroughColor>().map(|it| it.0)),
                )
            }),
        ];
        bars.into_iter().flatten().for_each(|(middle, z, size, color)| {
            add(PartArt::Pixels(UVec2::ONE, vec![255], false), middle, z, size, color)
        });
    }
    for glyph in &layout.glyphs {
        let Some((mut picture, span)) =
            read(world, &glyph.atlas_info).zip(span(glyph.section_index))
        else {
            continue;
        };
        let (mut middle, mut color) = (glyph.position, color_of(span));
        if let Some(shadow) = entity.get::<Text2dShadow>() {
            let offset = (shadow.offset * down * layout.scale_factor)
                .round()
                .as_ivec2()
                .clamp(IVec2::splat(-256), IVec2::splat(256));
            picture = with_shadow(&picture, color.into(), offset, shadow.color.into());
            (middle, color) = (middle + offset.as_vec2() / 2., Color::WHITE);
        }
        let colors = picture.colors.iter().map(|&it| u32::from_be_bytes(it) ^ CLEAR).collect();
        add(
            PartArt::Pixels(picture.size, colors, picture.sampler == ImageSampler::nearest()),
            middle,
            0.,
            picture.size.as_vec2(),
            color,
        );
    }
    Some(())
}

fn read(world: &World, glyph: &GlyphAtlasInfo) -> Option<Pixels> {
    let atlas = world
        .get_resource::<Assets<Image>>()?
        .get(glyph.texture)
        .filter(|_| !glyph.rect.is_empty())?;
    Pixels::read(&Picture::new(default(), Some(glyph.rect)), atlas).ok()
}

/// A glyph in its colour, over its shadow, so that the two stay together.
fn with_shadow(glyph: &Pixels, color: LinearRgba, offset: IVec2, shadow: LinearRgba) -> Pixels {
    let size = glyph.size + offset.abs().as_uvec2();
    let layer = |at: IVec2, tint: LinearRgba| {
        let at = Some(at.as_uvec2()).filter(|at| at.cmplt(glyph.size).all());
        let own = at.map_or(Srgba::NONE, |at| {
            Srgba::from_u8_array(glyph.colors[(at.y * glyph.size.x + at.x) as usize])
        });
        let own = LinearRgba::from(own).to_vec4() * tint.to_vec4();
        (own.xyz() * own.w).extend(own.w)
    };
    let both =
        |at: IVec2| layer(at, color) + layer(at - offset, shadow) * (1. - layer(at, color).w);
    let pixel = |at: UVec2| {
        let at = at.as_ivec2() + offset.min(IVec2::ZERO);
        // Filtering mixes in the colour of a clear pixel too, so that takes its neighbours'.
        let around = || pixels(UVec2::splat(3)).map(|step| both(at + step.as_ivec2() - 1)).sum();
        let (own, light) = (both(at), Some(both(at)).filter(|it| it.w > 0.).unwrap_or_else(around));
        Srgba::from(LinearRgba::from_vec4((light.xyz() / light.w.max(1e-6)).extend(own.w)))
            .to_u8_array()
    };
    Pixels {
        size,
        colors: pixels(size).map(pixel).collect(),
        sampler: glyph.sampler.clone(),
        is_glyph: true,
    }
}
