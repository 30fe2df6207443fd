//! Flat art in 3D. Each camera sorts the pieces from far to near, and cuts them into runs where the image, the
//! blending or one of the game's transparent meshes comes between.

use bevy::{
    camera::visibility::RenderLayers,
    core_pipeline::core_3d::{Transparent3d, TransparentSortingInfo3d},
    pbr::{
        MeshPipeline, MeshPipelineKey, SetMeshViewBindGroup, SetMeshViewBindingArrayBindGroup,
        ViewKeyCache,
    },
    prelude::*,
    render::{
        Render, RenderSystems,
        render_phase::{
            AddRenderCommand, DrawFunctions, PhaseItemExtraIndex, SetItemPipeline,
            ViewSortedRenderPhases, sort_phase_system,
        },
        render_resource::{PipelineCache, SpecializedMeshPipeline},
        view::ExtractedView,
    },
};

use super::{
    mirror::Mirrors,
    order::{Entry, sort},
    pipeline::{BatchPipeline, DrawRun, Draws, Run, ViewKey},
};
use crate::law::order::{from_sort_key, sort_key};

/// The most draw calls that mixed images and blendings get. Past it, pieces are drawn in slabs of depth, a group at a
/// time within each.
const MAX_RUNS: usize = 512;

type DrawBillboards =
    (SetItemPipeline, SetMeshViewBindGroup<0>, SetMeshViewBindingArrayBindGroup<1>, DrawRun<2>);

pub(super) fn add_to(render_app: &mut SubApp) {
    if render_app.world().contains_resource::<DrawFunctions<Transparent3d>>() {
        let queue = queue_billboards
            .run_if(resource_exists::<MeshPipeline>)
            .in_set(RenderSystems::PhaseSort);
        render_app
            .add_render_command::<Transparent3d, DrawBillboards>()
            .add_systems(Render, queue.before(sort_phase_system::<Transparent3d>));
    }
}

/// `entries` is scratch space.
fn queue_billboards(
    mut draws: ResMut<Draws>,
    mut phases: ResMut<ViewSortedRenderPhases<Transparent3d>>,
    mut pipelines: ResMut<BatchPipeline>,
    mirrors: Res<Mirrors>,
    (meshes, cache, view_keys): (Res<MeshPipeline>, Res<PipelineCache>, Res<ViewKeyCache>),
    functions: Res<DrawFunctions<Transparent3d>>,
    views: Query<(&ExtractedView, Option<&RenderLayers>)>,
    mut entries: Local<Vec<Entry>>,
) {
    let order = &mirrors.order;
    let draw_function = functions.read().id::<DrawBillboards>();
    for (view, layers) in &views {
        let (Some(phase), Some(&key)) =
            (phases.get_mut(&view.retained_view_entity), view_keys.get(&view.retained_view_entity))
        else {
            continue;
        };
        let for_meshes =
            |layout: &_| meshes.specialize(key | MeshPipelineKey::BLEND_ALPHA, layout).ok();
        let Some(both) = pipelines.for_view(ViewKey::Deep(key), for_meshes, &cache) else {
            continue;
        };
        let is_seen = |own: &RenderLayers| own.intersects(layers.unwrap_or_default());
        let groups: Vec<_> =
            order.groups().filter(|(_, it)| it.key.is_3d && is_seen(&it.key.layers)).collect();
        if groups.is_empty() {
            continue;
        }

        let rangefinder = view.rangefinder3d();
        let mut runs = Vec::new();
        if phase.items.is_empty() && groups.iter().all(|(_, group)| group.key.is_additive) {
            // Light adds up the same in any order.
            runs.extend(groups.iter().map(|&(group, all)| {
                (0., Run { group, range: 0..all.entries.len() as u32, is_sorted: false })
            }));
        } else {
            entries.clear();
            for (tie, (_, group)) in (0..).zip(&groups) {
                let depth =
                    |slot: u32| sort_key(rangefinder.distance(&order.positions[slot as usize]));
                entries.extend(group.entries.iter().map(|&Entry { slot, .. }| Entry {
                    z: depth(slot),
                    tie,
                    slot,
                }));
            }
            sort(&mut entries);
            let mut cuts: Vec<_> = phase
                .items
                .values()
                .map(|item| sort_key(item.sorting_info.sort_distance(&rangefinder)))
                .collect();
            cuts.sort_unstable();
            for_each_run(&mut entries, &cuts, groups.len(), |z, run| {
                let start = draws.sorted.len() as u32;
                draws.sorted.values_mut().extend(run.iter().map(|entry| entry.slot));
                let group = groups[run[0].tie as usize].0;
                let range = start..start + run.len() as u32;
                runs.push((from_sort_key(z), Run { group, range, is_sorted: true }));
            });
        }
        for (depth_bias, run) in runs {
            let pipeline = both[usize::from(order.group(run.group).key.is_additive)];
            let Some(entity) = draws.add_item([run]) else { break };
            phase.add_transient(Transparent3d {
                sorting_info: TransparentSortingInfo3d::Sorted {
                    mesh_center: view.world_from_view.translation(),
                    depth_bias,
                },
                distance: 0.,
                pipeline,
                entity,
                draw_function,
                batch_range: 0..1,
                extra_index: PhaseItemExtraIndex::None,
                indexed: false,
            });
        }
    }
}

/// Visits each run of sorted `entries` whose ties, which are their groups, are the same, with the z to draw it at.
fn for_each_run(
    mut entries: &mut [Entry],
    cuts: &[u32],
    groups: usize,
    mut visit: impl FnMut(u32, &[Entry]),
) {
    let same_group = |a: &Entry, b: &Entry| a.tie == b.tie;
    let is_exact = groups == 1 || entries.chunk_by(same_group).nth(MAX_RUNS).is_none();
    let longest =
        if is_exact { usize::MAX } else { entries.len().div_ceil((MAX_RUNS / groups).max(1)) };
    while let Some(&Entry { z, .. }) = entries.first() {
        let next_cut = cuts.get(cuts.partition_point(|&cut| cut <= z));
        let length =
            next_cut.map_or(entries.len(), |&cut| entries.partition_point(|entry| entry.z < cut));
        let Some(slab) = entries.split_off_mut(..length.min(longest)) else { break };
        if !is_exact {
            slab.sort_by_key(|entry| entry.tie);
        }
        for run in slab.chunk_by(same_group) {
            visit(z, run);
        }
    }
}
