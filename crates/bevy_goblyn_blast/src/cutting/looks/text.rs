//! The parts of a `Text2d`, placed as Bevy draws them.

use bevy::{
    math::Affine3A,
    prelude::*,
    sprite::{Anchor, Text2dShadow},
    text::{ComputedTextBlock, GlyphAtlasInfo, TextBackgroundColor, TextBounds, TextLayoutInfo},
};
use bevy_rubble_core::internal::Picture;

use super::{
    glyphs::{Glyph, GlyphShadow},
    parts::{Part, PartArt},
    pixels::Pixels,
};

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
    let top_left = (Anchor::TOP_LEFT.0 - anchor.as_vec()) * size;
    let down = Vec2::new(1., -1.);
    let mut add = |glyph, middle: Vec2, z, size: Vec2, tint: Color| {
        let middle = top_left + middle * down / layout.scale_factor;
        let size = size / layout.scale_factor;
        let pose = own.pose
            * Affine3A::from_translation(middle.extend(z))
            * Affine3A::from_scale(size.extend(1.));
        if size.min_element() > 0. {
            parts.push(Part { art: PartArt::Glyph(glyph), pose, tint: tint.into(), ..own.clone() });
        }
    };
    let span = |index: usize| world.get_entity(block.entities().get(index)?.entity).ok();
    let color_of = |span: EntityRef| span.get::<TextColor>().map_or(Color::WHITE, |own| own.0);
    for (run, span) in
        layout.run_geometry.iter().filter_map(|run| Some((run, span(run.section_index)?)))
    {
        let line = |own: Option<Color>| own.unwrap_or(color_of(span));
        let bars = [
            span.get::<TextBackgroundColor>()
                .map(|own| (run.bounds.center(), -1e-3, run.bounds.size(), own.0)),
            span.get::<Underline>().map(|_| {
                (
                    run.underline_position(),
                    1e-3,
                    run.underline_size(),
                    line(span.get::<UnderlineColor>().map(|own| own.0)),
                )
            }),
            span.get::<Strikethrough>().map(|_| {
                (
                    run.strikethrough_position(),
                    1e-3,
                    run.strikethrough_size(),
                    line(span.get::<StrikethroughColor>().map(|own| own.0)),
                )
            }),
        ];
        for (middle, z, size, color) in bars.into_iter().flatten() {
            add(Glyph::bar(), middle, z, size, color);
        }
    }
    for (index, glyph) in layout.glyphs.iter().enumerate() {
        let Some((picture, span)) = read(world, &glyph.atlas_info).zip(span(glyph.section_index))
        else {
            continue;
        };
        let middle = glyph.position;
        let size = picture.size.as_vec2();
        let color = color_of(span);
        let Some(shadow) = entity.get::<Text2dShadow>() else {
            add(Glyph::new(&picture, None), middle, 0., size, color);
            continue;
        };
        let offset = (shadow.offset * down * layout.scale_factor).round().as_ivec2();
        let offset = offset.clamp(-GlyphShadow::MOST, GlyphShadow::MOST);
        let colors = [color, shadow.color].map(|color| color.to_srgba().to_u8_array());
        let art = Glyph::new(&picture, Some(GlyphShadow { offset, colors }));
        let offset = offset.as_vec2();
        // Its shadow must stay behind the neighbour that it falls on.
        let z = 5e-4 * offset.x.signum() * index as f32 / layout.glyphs.len() as f32;
        add(art, middle + offset / 2., z, size + offset.abs(), Color::WHITE);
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
