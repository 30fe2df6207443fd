//! Cuts each group's sorted pieces into runs, so that whatever lies between them in z is drawn between.

use bevy::{
    camera::visibility::RenderLayers,
    core_pipeline::core_2d::Transparent2d,
    math::FloatOrd,
    prelude::*,
    render::{
        render_phase::{DrawFunctions, PhaseItemExtraIndex, ViewSortedRenderPhases},
        render_resource::{PipelineCache, SpecializedMeshPipeline},
        sync_world::MainEntity,
        view::ExtractedView,
    },
    sprite_render::{Mesh2dPipeline, Mesh2dPipelineKey, ViewKeyCache},
};

use super::{
    mirror::Mirrors,
    pipeline::{BatchPipeline, DrawBatch, Draws, Run, ViewKey, item_key},
    sorting::Entry,
};
use crate::law::order::{from_sort_key, sort_key};

/// Pieces of different images that are mixed in z need a draw call at each change of image. Up to
/// this many get them. More are drawn in about half this many calls, each a slab of one image.
const MAX_MIXED: usize = 512;

pub(super) fn queue_batches(
    mut draws: ResMut<Draws>,
    mut phases: ResMut<ViewSortedRenderPhases<Transparent2d>>,
    mut pipelines: ResMut<BatchPipeline>,
    mirrors: Res<Mirrors>,
    (meshes, cache, view_keys): (Res<Mesh2dPipeline>, Res<PipelineCache>, Res<ViewKeyCache>),
    functions: Res<DrawFunctions<Transparent2d>>,
    views: Query<(&MainEntity, &ExtractedView, Option<&RenderLayers>)>,
) {
    let draw_function = functions.read().id::<DrawBatch>();
    for (camera, view, layers) in &views {
        let (Some(phase), Some(&key)) =
            (phases.get_mut(&view.retained_view_entity), view_keys.get(camera))
        else {
            continue;
        };
        let for_meshes =
            |layout: &_| meshes.specialize(key | Mesh2dPipelineKey::BLEND_ALPHA, layout).ok();
        let Some([blending, adding]) = pipelines.for_view(ViewKey::Flat(key), for_meshes, &cache)
        else {
            continue;
        };
        let seen = mirrors.order.groups().filter(|(_, group)| {
            !group.key.is_3d && group.key.layers.intersects(layers.unwrap_or_default())
        });
        let (numbers, groups): (Vec<_>, Vec<_>) =
            seen.map(|(number, group)| (number, &group.entries[..])).unzip();
        let cuts = cuts(&groups, phase.items.values().map(|item| sort_key(item.sort_key.0)));

        for (number, entries) in numbers.into_iter().zip(groups) {
            let pipeline =
                if mirrors.order.group(number).key.is_additive { adding } else { blending };
            let mut start = 0;
            while let Some(&Entry { z, .. }) = entries.get(start)
                && let Some(entity) = item_key(draws.runs.len())
            {
                let next_cut = cuts.get(cuts.partition_point(|&cut| cut <= z));
                let end = next_cut
                    .map_or(entries.len(), |&cut| entries.partition_point(|entry| entry.z < cut));
                draws.runs.push(Run {
                    group: number,
                    range: start as u32..end as u32,
                    is_sorted: false,
                });
                phase.add_transient(Transparent2d {
                    sort_key: FloatOrd(from_sort_key(z)),
                    entity,
                    pipeline,
                    draw_function,
                    batch_range: 0..1,
                    extracted_index: usize::MAX,
                    extra_index: PhaseItemExtraIndex::None,
                    indexed: false,
                });
                start = end;
            }
        }
    }
}

/// The sorted z keys that no run may cross. `others` are those of the game's sprites and meshes.
fn cuts(groups: &[&[Entry]], others: impl Iterator<Item = u32>) -> Vec<u32> {
    let span = |entries: &[Entry]| (entries[0].z, entries[entries.len() - 1].z);
    let (flat, deep): (Vec<&[Entry]>, Vec<_>) =
        groups.iter().partition(|entries| span(entries).0 == span(entries).1);
    let Some((back, front)) =
        deep.iter().map(|it| span(it)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
    else {
        return Vec::new();
    };
    let others = others.chain(flat.iter().map(|entries| entries[0].z));
    let mut cuts: Vec<_> = others.filter(|z| (back..=front).contains(z)).collect();

    let overlap = |a: (u32, u32), b: (u32, u32)| a.0 < b.1 && b.0 < a.1;
    let is_mixed = |own: &&[Entry]| {
        deep.iter().filter(|other| overlap(span(own), span(other))).nth(1).is_some()
    };
    let mixed: Vec<_> = deep.iter().copied().filter(is_mixed).collect();
    if mixed.iter().map(|entries| entries.len()).sum::<usize>() <= MAX_MIXED {
        let pieces = mixed
            .iter()
            .enumerate()
            .flat_map(|(group, entries)| entries.iter().map(move |it| (it.z, group)));
        let mut pieces: Vec<_> = pieces.collect();
        pieces.sort_unstable();
        cuts.extend(pieces.windows(2).filter(|pair| pair[0].1 != pair[1].1).map(|pair| pair[1].0));
    } else {
        let slabs = MAX_MIXED / 2 / mixed.len();
        let ends = mixed
            .iter()
            .map(|it| span(it))
            .fold((u32::MAX, 0), |a, b| (a.0.min(b.0), a.1.max(b.1)));
        let [back, front] = [ends.0, ends.1].map(from_sort_key);
        // A power of two, so that the slabs stay put while pieces come and go.
        let thickness = ops::exp2(ops::log2((front - back) / slabs as f32).ceil());
        let first = (back / thickness).ceil();
        cuts.extend((0..slabs).map(|slab| sort_key((first + slab as f32) * thickness)));
    }
    cuts.sort_unstable();
    cuts
}
