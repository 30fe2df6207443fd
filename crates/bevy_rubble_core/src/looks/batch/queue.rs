//! Cuts each group's sorted pieces into runs, so that whatever lies between them in z is drawn
//! between.

use bevy::{
    camera::visibility::RenderLayers,
    core_pipeline::core_2d::Transparent2d,
    math::FloatOrd,
    prelude::*,
    render::{
        render_phase::{DrawFunctions, PhaseItemExtraIndex, ViewSortedRenderPhases},
        render_resource::{
            PipelineCache, RenderPipelineDescriptor, SpecializedMeshPipeline,
            SpecializedRenderPipeline, TextureFormat,
        },
        sync_world::MainEntity,
        view::ExtractedView,
    },
    shader::ShaderDefVal,
    sprite_render::{
        Mesh2dPipeline, Mesh2dPipelineKey, SpritePipeline, SpritePipelineKey, ViewKeyCache,
    },
};

use super::{
    mirror::Mirrors,
    order::Entry,
    particles::{copy::ParticleCopy, strokes::Viewer},
    pipeline::{BatchPipeline, DrawBatch, Draws, Instances, Run, ViewKey},
};
use crate::law::order::{from_sort_key, sort_key};

/// Pieces of different images that are mixed in z need a draw call at each change of image. Up to
/// this many get them. More are drawn in about half this many calls, each a slab of one image.
const MAX_MIXED: usize = 512;

pub(super) fn queue_batches(
    mut draws: ResMut<Draws>,
    mut phases: ResMut<ViewSortedRenderPhases<Transparent2d>>,
    mut pipelines: ResMut<BatchPipeline>,
    (mirrors, mut particles): (Res<Mirrors>, ResMut<ParticleCopy>),
    (meshes, cache, view_keys): (Res<Mesh2dPipeline>, Res<PipelineCache>, Res<ViewKeyCache>),
    sprites: Res<SpritePipeline>,
    functions: Res<DrawFunctions<Transparent2d>>,
    views: Query<(&MainEntity, &ExtractedView, Option<&RenderLayers>)>,
) {
    let draw_function = functions.read().id::<DrawBatch>();
    for (camera, view, layers) in &views {
        let Some(phase) = phases.get_mut(&view.retained_view_entity) else { continue };
        let Some(&key) = view_keys.get(camera) else { continue };
        let for_meshes = |layout: &_| {
            let pipeline = meshes.specialize(key | Mesh2dPipelineKey::BLEND_ALPHA, layout).ok()?;
            Some(with_view_of(&sprites, pipeline))
        };
        let Some([blending, adding]) = pipelines.for_view(ViewKey::Flat(key), for_meshes, &cache)
        else {
            continue;
        };
        let item = |entity, z, pipeline| Transparent2d {
            sort_key: FloatOrd(from_sort_key(z)),
            entity,
            pipeline,
            draw_function,
            batch_range: 0..1,
            extracted_index: usize::MAX,
            extra_index: PhaseItemExtraIndex::None,
            indexed: false,
        };
        let layers = layers.unwrap_or_default();
        let seen = mirrors
            .order
            .groups()
            .filter(|(_, group)| !group.key.is_3d && group.key.layers.intersects(layers));
        let (numbers, groups): (Vec<_>, Vec<_>) =
            seen.map(|(number, group)| (number, &group.entries[..])).unzip();
        if !particles.is_empty() {
            let mut cuts: Vec<_> =
                phase.items.values().map(|item| sort_key(item.sort_key.0)).collect();
            for entries in &groups {
                let with_own_z = if is_deep(entries) { entries.len() } else { 1 };
                cuts.extend(entries[..with_own_z].iter().map(|entry| entry.z));
            }
            let viewer = Viewer { view, layers, is_flat: true, cuts };
            for stroke in particles.strokes(viewer, draws.sorted.values_mut()) {
                let Some(entity) = draws.add_item([stroke.run]) else { break };
                let pipeline = if stroke.is_additive { adding } else { blending };
                phase.add_transient(item(entity, stroke.z, pipeline));
            }
        }
        let cuts = cuts(&groups, phase.items.values().map(|item| sort_key(item.sort_key.0)));

        let mut runs = Vec::new();
        for (group, entries) in numbers.into_iter().zip(groups) {
            let pipeline =
                if mirrors.order.group(group).key.is_additive { adding } else { blending };
            let mut start = 0;
            let mut cuts = &cuts[..];
            while let Some(&Entry { z, .. }) = entries.get(start) {
                cuts = &cuts[cuts.partition_point(|&cut| cut <= z)..];
                let next_cut = cuts.first();
                let end = next_cut.map_or(entries.len(), |&cut| {
                    start + entries[start..].partition_point(|entry| entry.z < cut)
                });
                let run = Run { of: Instances::Group(group), range: start as u32..end as u32 };
                let gap = is_deep(entries).then_some(cuts.len());
                runs.push((z, pipeline, gap, run));
                start = end;
            }
        }
        runs.sort_by_key(|&(z, ..)| z);
        // Nothing lies between deep runs within the same cuts, so they can be one item.
        for alike in runs.chunk_by(|a, b| a.1 == b.1 && a.2 == b.2 && a.2.is_some()) {
            let (z, pipeline, ..) = alike[0];
            if let Some(entity) = draws.add_item(alike.iter().map(|member| member.3.clone())) {
                phase.add_transient(item(entity, z, pipeline));
            }
        }
    }
}

/// `pipeline`, with the sprites' bindings of the view. Those then stay bound among thousands of
/// interleaved sprites.
fn with_view_of(
    sprites: &SpritePipeline,
    mut pipeline: RenderPipelineDescriptor,
) -> RenderPipelineDescriptor {
    let key = SpritePipelineKey::from_target_format(TextureFormat::Rgba8Unorm);
    let sprites = sprites.specialize(key | SpritePipelineKey::TONEMAP_IN_SHADER);
    pipeline.layout[0] = sprites.layout[0].clone();
    // They number the tone mapping's bindings, and a later definition replaces an earlier one.
    let numbers =
        sprites.vertex.shader_defs.iter().filter(|def| matches!(def, ShaderDefVal::UInt(..)));
    pipeline.vertex.shader_defs.extend(numbers.clone().cloned());
    for fragment in pipeline.fragment.iter_mut() {
        fragment.shader_defs.extend(numbers.clone().cloned());
    }
    pipeline
}

/// The z keys of a group's back and front.
fn span(entries: &[Entry]) -> (u32, u32) {
    (entries[0].z, entries[entries.len() - 1].z)
}

fn is_deep(entries: &[Entry]) -> bool {
    let (back, front) = span(entries);
    back != front
}

/// The sorted z keys that no run may cross. `others` are those of the game's sprites and meshes.
fn cuts(groups: &[&[Entry]], others: impl Iterator<Item = u32>) -> Vec<u32> {
    let (deep, flat): (Vec<&[Entry]>, Vec<_>) = groups.iter().partition(|entries| is_deep(entries));
    let Some((back, front)) =
        deep.iter().map(|entries| span(entries)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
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
            .flat_map(|(group, entries)| entries.iter().map(move |entry| (entry.z, group)));
        let mut pieces: Vec<_> = pieces.collect();
        pieces.sort_unstable();
        cuts.extend(pieces.windows(2).filter(|pair| pair[0].1 != pair[1].1).map(|pair| pair[1].0));
    } else {
        let slabs = MAX_MIXED / 2 / mixed.len();
        let ends = mixed
            .iter()
            .map(|entries| span(entries))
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
