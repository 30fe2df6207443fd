//! Gives particles the paint that entities of theirs would be drawn with.

use bevy::prelude::*;
use bevy_rubble_core::internal::{Brush, Drawable, Painter, Particles};

use super::chunks::ChunkStyles;
use crate::model::{BlastState, Chunk, ChunkArt};

pub(super) fn paint_particles(
    mut particles: ResMut<Particles>,
    state: Res<BlastState>,
    mut styles: ChunkStyles,
    mut painter: Painter,
) {
    particles.keep_at(state.clock);
    let is_restyled = Chunk::notice_restyling(&mut styles) || painter.art_has_changed();
    for brush in particles.brushes().filter(|brush| is_restyled || brush.paint.is_none()) {
        let Brush { key, look, appearance, .. } = brush;
        let chunk = Chunk { kind: key.kind, radius: 1., ..default() };
        let art = ChunkArt {
            look: look.clone(),
            victim: appearance.clone(),
            emission: ChunkArt::EMITTED,
        };
        let row = (&chunk, Some(&art), None, None, &Transform::IDENTITY);
        let thing = Chunk::describe(&styles, &row).filter(|thing| thing.is_flat == key.is_flat);
        brush.paint = thing.and_then(|thing| painter.paint(&thing));
    }
}
