//! Pictures that lie still and are not entities.

use core::{
    ops::Range,
    sync::atomic::{AtomicUsize, Ordering},
};
use std::collections::VecDeque;

use bevy::{camera::visibility::RenderLayers, prelude::*};

use super::{
    mirror::{Change, Mirrors, RowStyle, Rows, Source},
    quad::{POSITION, Packed, pack_pose, pack_style},
};
use crate::looks::piece::Piece;

/// The most stamps on a page. Only an image's newest and oldest pages change, so this bounds a frame's work.
const PAGE: usize = 8192;

/// Stamps, from the oldest to the newest.
#[derive(Default)]
pub struct Stamps {
    /// In order of id.
    pages: Vec<Page>,
    /// The page of each stamp in turn, as runs of an id and a count.
    history: VecDeque<(u64, usize)>,
    count: usize,
    shifts: u32,
}

/// Stamps of one image.
struct Page {
    id: u64,
    image: Handle<Image>,
    layers: RenderLayers,
    /// Each one's pose and style.
    stamps: Vec<[Packed; 2]>,
    /// How many of the first have been removed.
    removed: usize,
}

impl Stamps {
    /// How many there are.
    pub fn count(&self) -> usize {
        self.count
    }

    /// Adds `piece`, as an entity at `pose` shows it.
    pub fn push(&mut self, piece: &Piece, pose: &GlobalTransform, layers: &RenderLayers) {
        /// Unique among all `Stamps`, since the game may replace one with another.
        static NEXT_ID: AtomicUsize = AtomicUsize::new(0);

        let newest = self
            .pages
            .iter()
            .rposition(|page| page.image == piece.detail.image && page.layers == *layers);
        let index =
            newest.filter(|&index| self.pages[index].stamps.len() < PAGE).unwrap_or_else(|| {
                let id = NEXT_ID.fetch_add(1, Ordering::Relaxed) as u64;
                let (image, layers) = (piece.detail.image.clone(), layers.clone());
                self.pages.push(Page { id, image, layers, stamps: Vec::new(), removed: 0 });
                self.pages.len() - 1
            });
        let page = &mut self.pages[index];
        page.stamps.push([pack_pose(pose, pose.translation()), pack_style(piece, piece.color())]);
        match self.history.back_mut() {
            Some((id, run)) if *id == page.id => *run += 1,
            _ => self.history.push_back((page.id, 1)),
        }
        self.count += 1;
    }

    /// Removes the oldest, until at most `count` are left.
    pub fn keep_newest(&mut self, count: usize) {
        while self.count > count
            && let Some((id, run)) = self.history.front_mut()
            && let Ok(index) = self.pages.binary_search_by_key(id, |page| page.id)
        {
            let (page, going) = (&mut self.pages[index], (self.count - count).min(*run));
            (page.removed, *run, self.count) =
                (page.removed + going, *run - going, self.count - going);
            if page.removed == page.stamps.len() {
                self.pages.remove(index);
            }
            if *run == 0 {
                self.history.pop_front();
            }
        }
    }

    /// Moves them all.
    pub fn shift(&mut self, offset: Vec2) {
        self.shifts = self.shifts.wrapping_add(1);
        for [pose, _] in self.pages.iter_mut().flat_map(|page| &mut page.stamps) {
            for (word, offset) in pose[POSITION..].iter_mut().zip(offset.to_array()) {
                *word = (f32::from_bits(*word) + offset).to_bits();
            }
        }
    }
}

/// Tells the renderer where to find the stamps, which are inside a plugin's own resource.
#[derive(Resource)]
pub struct StampSource(pub fn(&World) -> Option<StampsToDraw>);

/// Stamps, and how to draw them.
pub struct StampsToDraw<'a> {
    /// The stamps.
    pub stamps: &'a Stamps,
    /// The z of them all.
    pub z: f32,
    /// Render layers in place of each one's own.
    pub layers: Option<&'a RenderLayers>,
}

impl StampsToDraw<'_> {
    /// `restyled` is whether `z` or `layers` has changed since the last frame.
    pub(super) fn copy_to(&self, mirrors: &mut Mirrors, restyled: bool) {
        for page in &self.stamps.pages {
            mirrors.copy(Source::Page(page.id), &PageRows { page, all: self, restyled });
        }
    }
}

struct PageRows<'a> {
    page: &'a Page,
    all: &'a StampsToDraw<'a>,
    restyled: bool,
}

impl Rows for PageRows<'_> {
    fn len(&self) -> usize {
        self.page.stamps.len()
    }

    fn version(&self) -> Option<u64> {
        // Both counts only rise.
        let edits = (self.len() + self.page.removed) as u64;
        (!self.restyled).then_some(u64::from(self.all.stamps.shifts) << 32 | edits)
    }

    fn ids(&self, rows: Range<usize>) -> impl Iterator<Item = u64> {
        rows.map(
            |row| if row < self.page.removed { 1 } else { 2 + u64::from(self.all.stamps.shifts) },
        )
    }

    fn change(&self, _: Range<usize>) -> Change {
        if self.restyled { Change::Anything } else { Change::Nothing }
    }

    fn poses(&self, rows: Range<usize>) -> impl Iterator<Item = Packed> {
        self.page.stamps[rows].iter().map(|&[mut pose, _]| {
            pose[POSITION + 2] = self.all.z.to_bits();
            pose
        })
    }

    fn style(&self, row: usize) -> Option<RowStyle<'_>> {
        (row >= self.page.removed).then(|| RowStyle {
            packed: self.page.stamps[row][1],
            image: self.page.image.id(),
            is_additive: false,
            layers: self.all.layers.unwrap_or(&self.page.layers),
            tie: row as u32,
        })
    }
}
