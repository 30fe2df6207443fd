//! Stamps chunks that leave the simulation into static geometry.

use core::mem::take;
use std::collections::{BTreeMap, VecDeque};

use bevy::prelude::*;
use bevy_rubble_core::{
    Piece, ShiftOrigin,
    internal::{
        batches::{Canvas, Painter, Quad},
        looks::{Batching, LookStep},
    },
};

use super::{batch::gather, settings::ChunkLooks};
use crate::model::{BlastState, Chunk, Resting, Retiring};

/// Pieces in one draw call. Only the newest and oldest pages change, so this bounds a frame's upload.
const PAGE: usize = 8192;
/// The z between pages, which keeps newer pieces on top.
const PAGE_STEP: f32 = 1e-4;

/// Insert it, and resting chunks that expire or lose their place in the budget stay on the
/// ground as pictures, at almost no cost. Those that shrink or fade away leave nothing.
///
/// Remains are only a look: they are not entities and are not saved. They need
/// [`BatchPlugin`](crate::BatchPlugin).
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_goblyn_blast::prelude::*;
/// // Up to 200,000 pieces, behind everything at z = 0.
/// App::new().insert_resource(Remains::new(200_000, -1.));
/// ```
#[derive(Resource)]
pub struct Remains {
    /// The budget. Over it, the oldest pieces go. Each takes 48 bytes, and as much on the GPU.
    pub max_pieces: u32,
    /// The z that they are drawn at, plus 0.0001 for each 8,192 pieces.
    pub z: f32,
    pages: VecDeque<Page>,
    /// The id of the next page.
    next_id: u64,
}

struct Page {
    id: u64,
    art: Handle<Image>,
    quads: VecDeque<Quad>,
    /// Where the quads' origin has been shifted to.
    origin: Vec2,
    changed: bool,
}

impl Remains {
    /// Keeps up to `max_pieces`, drawn at `z`.
    pub fn new(max_pieces: u32, z: f32) -> Self {
        Self { max_pieces, z, pages: default(), next_id: 0 }
    }

    /// How many pieces lie on the ground.
    pub fn count(&self) -> usize {
        self.pages.iter().map(|page| page.quads.len()).sum()
    }

    /// Removes every piece.
    pub fn clear(&mut self) {
        self.pages.clear();
    }

    fn stamp(&mut self, piece: &Piece, mut transform: Transform) {
        let newest = self.pages.iter().rposition(|page| page.art == piece.detail.image);
        let index =
            newest.filter(|&index| self.pages[index].quads.len() < PAGE).unwrap_or_else(|| {
                self.pages.push_back(Page {
                    id: self.next_id,
                    art: piece.detail.image.clone(),
                    quads: default(),
                    origin: Vec2::ZERO,
                    changed: true,
                });
                self.next_id += 1;
                self.pages.len() - 1
            });
        let page = &mut self.pages[index];
        transform.translation -= page.origin.extend(0.);
        page.quads.push_back(Quad::new(piece, &transform));
        page.changed = true;
    }

    fn trim(&mut self) {
        let mut excess = self.count().saturating_sub(self.max_pieces as usize);
        while let Some(oldest) = self.pages.front_mut().filter(|_| excess > 0) {
            excess -= oldest.quads.drain(..excess.min(oldest.quads.len())).len();
            oldest.changed = true;
            if oldest.quads.is_empty() {
                self.pages.pop_front();
            }
        }
    }
}

pub(crate) fn plugin(app: &mut App) {
    let unbatched = resource_added::<Remains>.and_then(not(resource_exists::<Batching>));
    let report =
        || error!("Remains are not drawn without BatchPlugin: add it after DefaultPlugins.");
    app.add_observer(stamp).add_observer(shift).add_systems(
        PostUpdate,
        (report.run_if(unbatched), draw.run_if(resource_exists::<Batching>))
            .after(gather)
            .in_set(LookStep::Chunks),
    );
}

fn stamp(
    retiring: On<Retiring>,
    remains: Option<ResMut<Remains>>,
    state: Res<BlastState>,
    chunks: Query<(&Chunk, &Piece, &Transform), With<Resting>>,
) {
    let Some(mut remains) = remains else { return };
    for (chunk, piece, transform) in retiring.0.iter().filter_map(|&entity| chunks.get(entity).ok())
    {
        if chunk.shrink.max(chunk.fade) == 0. || state.clock < chunk.ending_starts() {
            remains.stamp(piece, *transform);
        }
    }
    remains.trim();
}

fn shift(shift: On<ShiftOrigin>, remains: Option<ResMut<Remains>>) {
    if let (Some(mut remains), Ok(())) = (remains, shift.validate()) {
        remains.pages.iter_mut().for_each(|page| page.origin += shift.offset.xy());
    }
}

/// The canvases live here, so that they are erased even if the game removes or replaces `Remains`.
fn draw(
    remains: Option<ResMut<Remains>>,
    looks: Res<ChunkLooks>,
    mut painter: Painter,
    mut canvases: Local<BTreeMap<u64, Canvas>>,
) {
    let Some(remains) = remains.map(ResMut::into_inner) else {
        return take(&mut *canvases).values_mut().for_each(|canvas| painter.erase(canvas));
    };
    remains.trim();
    canvases.retain(|id, canvas| {
        let is_open = remains.pages.binary_search_by_key(id, |page| page.id).is_ok();
        if !is_open {
            painter.erase(canvas);
        }
        is_open
    });
    let z = if remains.z.is_finite() { remains.z } else { 0. };
    for (index, page) in remains.pages.iter_mut().enumerate() {
        let canvas = canvases.entry(page.id).or_default();
        if take(&mut page.changed) || !painter.shows(canvas) {
            painter.paint(canvas, &page.art, page.quads.len(), page.quads.iter());
        }
        painter.place(
            canvas,
            page.origin.extend(z + index as f32 * PAGE_STEP),
            &looks.render_layers,
        );
    }
}
