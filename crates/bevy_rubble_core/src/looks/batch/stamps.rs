//! Pictures that lie still and are not entities.

use core::{
    hash::BuildHasher,
    ops::Range,
    sync::atomic::{AtomicUsize, Ordering},
};
use std::collections::VecDeque;

use bevy::{camera::visibility::RenderLayers, platform::hash::FixedHasher, prelude::*};

use super::{
    mirror::{Change, Mirrors, RowStyle, Rows, Source},
    quad::{POSITION, Pose, Style, pack_pose, pack_style},
};
use crate::model::piece::{Piece, shown_at};

/// The most stamps on a page. Only an image's newest and oldest pages change, so this bounds a
/// frame's work.
const PAGE: usize = 8192;

/// Insert it, and resting chunks that expire or lose their place in the budget stay on the
/// ground as pictures, at almost no cost. Those that shrink or fade away leave nothing.
///
/// Remains are only a look: they are not entities and are not saved.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_rubble_core::Remains;
/// // Up to 200,000 pieces, behind everything at z = 0.
/// App::new().insert_resource(Remains::new(200_000, -1.));
/// ```
#[derive(Resource)]
pub struct Remains {
    /// The budget. Over it, the oldest pieces go. Each takes about 180 bytes, and 110 on the GPU.
    pub max_pieces: u32,
    /// The z that they are drawn at.
    pub z: f32,
    #[doc(hidden)]
    pub stamps: Stamps,
}

impl Remains {
    /// Keeps up to `max_pieces`, drawn at `z`.
    pub fn new(max_pieces: u32, z: f32) -> Self {
        Self { max_pieces, z, stamps: default() }
    }

    /// How many pieces lie on the ground.
    pub fn count(&self) -> usize {
        self.stamps.history.len()
    }

    /// Removes every piece.
    pub fn clear(&mut self) {
        self.stamps = default();
    }
}

/// Stamps, from the oldest to the newest.
#[derive(Default)]
pub struct Stamps {
    /// The layers that they are all on, in place of their own.
    pub layers: Option<RenderLayers>,
    /// In order of id.
    pages: Vec<Page>,
    /// The page of each stamp, from the oldest.
    history: VecDeque<u64>,
    shifts: u32,
}

/// Stamps of one image.
struct Page {
    id: u64,
    image: Handle<Image>,
    layers: RenderLayers,
    /// Each one's pose and style.
    stamps: Vec<(Pose, Style)>,
    /// How many of the first have been removed.
    removed: usize,
}

impl Stamps {
    /// Adds `piece`, as an entity at `pose` shows it at a time.
    pub fn push(
        &mut self,
        piece: &Piece,
        clock: f64,
        pose: &GlobalTransform,
        layers: &RenderLayers,
    ) {
        /// Unique among all `Stamps`, since the game may replace one with another.
        static NEXT_ID: AtomicUsize = AtomicUsize::new(0);

        let newest = self
            .pages
            .iter()
            .rposition(|page| page.image == piece.detail.picture.image && page.layers == *layers);
        let index =
            newest.filter(|&index| self.pages[index].stamps.len() < PAGE).unwrap_or_else(|| {
                let id = NEXT_ID.fetch_add(1, Ordering::Relaxed) as u64;
                let image = piece.detail.picture.image.clone();
                self.pages.push(Page {
                    id,
                    image,
                    layers: layers.clone(),
                    stamps: Vec::new(),
                    removed: 0,
                });
                self.pages.len() - 1
            });
        let page = &mut self.pages[index];
        let (color, size) = shown_at(piece, clock);
        page.stamps.push((pack_pose(pose, 0.), pack_style(&piece.detail.picture, size, color)));
        self.history.push_back(page.id);
    }

    /// Removes the oldest, until at most `count` are left.
    pub fn keep_newest(&mut self, count: usize) {
        while self.history.len() > count
            && let Some(id) = self.history.pop_front()
            && let Ok(index) = self.pages.binary_search_by_key(&id, |page| page.id)
        {
            let page = &mut self.pages[index];
            page.removed += 1;
            if page.removed == page.stamps.len() {
                self.pages.remove(index);
            }
        }
    }

    /// Has them drawn at `z`.
    pub(super) fn copy_to(&self, mirrors: &mut Mirrors, z: f32) {
        let z = if z.is_finite() { z } else { 0. };
        let layers = self.layers.as_ref();
        let style =
            FixedHasher.hash_one((self.shifts, z.to_bits(), layers.map(RenderLayers::bits)));
        for page in &self.pages {
            mirrors.copy(Source::Page(page.id), &PageRows { page, z, layers, style });
        }
    }

    /// Moves them all.
    pub fn shift(&mut self, offset: Vec2) {
        self.shifts = self.shifts.wrapping_add(1);
        for (pose, _) in self.pages.iter_mut().flat_map(|page| &mut page.stamps) {
            for (word, offset) in pose[POSITION..].iter_mut().zip(offset.to_array()) {
                *word = (f32::from_bits(*word) + offset).to_bits();
            }
        }
    }
}

struct PageRows<'a> {
    page: &'a Page,
    z: f32,
    layers: Option<&'a RenderLayers>,
    /// Differs whenever all stamps have been moved, or given another z or other layers.
    style: u64,
}

impl Rows for PageRows<'_> {
    fn count(&self) -> usize {
        self.page.stamps.len()
    }

    fn ids(&self, rows: Range<usize>) -> impl Iterator<Item = u64> {
        rows.map(|row| if row < self.page.removed { 1 } else { self.style | 2 })
    }

    fn change(&self, _: Range<usize>) -> Change {
        Change::Nothing
    }

    fn is_restyled(&self, _: usize) -> bool {
        false
    }

    fn poses(&self, rows: Range<usize>) -> impl Iterator<Item = Pose> {
        self.page.stamps[rows].iter().map(|&(mut pose, _)| {
            pose[POSITION + 2] = self.z.to_bits();
            pose
        })
    }

    fn style(&self, row: usize) -> Option<RowStyle<'_>> {
        (row >= self.page.removed).then(|| RowStyle {
            packed: self.page.stamps[row].1,
            image: self.page.image.id(),
            is_additive: false,
            layers: self.layers.unwrap_or(&self.page.layers),
            tie: row as u32,
            aging: None,
        })
    }
}
