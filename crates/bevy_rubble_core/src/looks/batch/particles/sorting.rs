//! Sorts the particles for one camera, and cuts them into draw calls.

use bevy::{platform::collections::HashMap, prelude::*};

use super::{
    copy::ParticleCopy,
    strokes::{Stroke, Viewer, code_of_chunks},
    windows,
};
use crate::{
    law::order::sort_key,
    looks::batch::{
        order::{Entry, for_each_run},
        pipeline::{Instances, Run},
    },
};

impl ParticleCopy {
    pub fn is_empty(&self) -> bool {
        self.groups.is_empty() && self.fields.is_empty()
    }

    /// A camera's draw calls. The addresses of its chunks are added to `sorted`, in the order that
    /// it draws them.
    pub fn strokes(&mut self, mut viewer: Viewer, sorted: &mut Vec<u32>) -> Vec<Stroke> {
        let mut strokes = Vec::new();
        for (field, row) in &self.fields {
            if field.is_flat == viewer.is_flat && field.paint.layers.intersects(viewer.layers) {
                windows::add_strokes(field, row, &viewer, &mut self.table, &mut strokes);
            }
        }
        viewer.cuts.extend(strokes.iter().map(|stroke| stroke.z));
        viewer.cuts.sort_unstable();

        let (mut entries, inks) = self.entries(&viewer);
        for_each_run(&mut entries, &viewer.cuts, inks.len(), |z, run| {
            let start = sorted.len() as u32;
            for entry in run {
                sorted.extend_from_slice(
                    &self.addresses[self.groups[entry.slot as usize].range.clone()],
                );
            }
            let Ink { image, code, is_additive } = inks[run[0].tie as usize];
            let run =
                Run { of: Instances::Chunks { image, code }, range: start..sorted.len() as u32 };
            // Just in front of whatever else is at their z, as their emitter may be.
            strokes.push(Stroke { z: z.saturating_add(1), is_additive, run });
        });
        strokes
    }

    /// Each group that a camera sees, once for each of its inks, from back to front. A tie is an
    /// index of the inks.
    fn entries(&self, viewer: &Viewer) -> (Vec<Entry>, Vec<Ink>) {
        let mut inks = Vec::new();
        let mut ties = HashMap::new();
        let mut entries = Vec::new();
        for (slot, group) in (0..).zip(&self.groups) {
            let Some(row) = &self.rows[group.brush as usize] else { continue };
            if group.is_flat != viewer.is_flat || !row.layers.intersects(viewer.layers) {
                continue;
            }
            let shadow = row.has_shadow.then(|| (sort_key(self.shadows.z(group.place.z)), true));
            for (z, is_shadow) in shadow.into_iter().chain([(viewer.sort_key(group.place), false)])
            {
                for (number, &image) in (0..).zip(&row.images) {
                    let code = code_of_chunks(number, is_shadow);
                    let ink = Ink { image, code, is_additive: row.is_additive };
                    let tie = *ties.entry(ink).or_insert_with(|| {
                        inks.push(ink);
                        inks.len() as u32 - 1
                    });
                    entries.push(Entry { z, tie, slot });
                }
            }
        }
        // At one z light is added last, as it is among pieces.
        entries.sort_by_key(|entry| (entry.z, inks[entry.tie as usize].is_additive));
        (entries, inks)
    }
}

/// What the chunks of one draw call share.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Ink {
    image: AssetId<Image>,
    code: u32,
    is_additive: bool,
}
