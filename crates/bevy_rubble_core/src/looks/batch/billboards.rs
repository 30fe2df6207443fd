//! Flat art in 3D. Each camera sorts the pieces from far to near, and cuts them into runs where the
//! image, the blending or one of the game's transparent meshes comes between.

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
            SortedRenderPhase, ViewSortedRenderPhases, sort_phase_system,
        },
        render_resource::{PipelineCache, SpecializedMeshPipeline},
        view::ExtractedView,
    },
};

use super::{
    mirror::Mirrors,
    order::{Entry, for_each_run, sort},
    particles::{copy::ParticleCopy, strokes::Viewer},
    pipeline::{BatchPipeline, DrawRun, Draws, Instances, Run, ViewKey},
};
use crate::law::order::{from_sort_key, sort_key};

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
    (mirrors, mut particles): (Res<Mirrors>, ResMut<ParticleCopy>),
    (meshes, cache, view_keys): (Res<MeshPipeline>, Res<PipelineCache>, Res<ViewKeyCache>),
    functions: Res<DrawFunctions<Transparent3d>>,
    views: Query<(&ExtractedView, Option<&RenderLayers>)>,
    mut entries: Local<Vec<Entry>>,
) {
    let order = &mirrors.order;
    let draw_function = functions.read().id::<DrawBillboards>();
    for (view, layers) in &views {
        let Some(phase) = phases.get_mut(&view.retained_view_entity) else { continue };
        let Some(&key) = view_keys.get(&view.retained_view_entity) else { continue };
        let for_meshes =
            |layout: &_| meshes.specialize(key | MeshPipelineKey::BLEND_ALPHA, layout).ok();
        let Some(both) = pipelines.for_view(ViewKey::Deep(key), for_meshes, &cache) else {
            continue;
        };
        let rangefinder = view.rangefinder3d();
        let cuts_of = |phase: &SortedRenderPhase<Transparent3d>| -> Vec<_> {
            let distances =
                phase.items.values().map(|item| item.sorting_info.sort_distance(&rangefinder));
            distances.map(sort_key).collect()
        };
        let item = |entity, depth_bias, is_additive: bool| Transparent3d {
            sorting_info: TransparentSortingInfo3d::Sorted {
                mesh_center: view.world_from_view.translation(),
                depth_bias,
            },
            distance: 0.,
            pipeline: both[usize::from(is_additive)],
            entity,
            draw_function,
            batch_range: 0..1,
            extra_index: PhaseItemExtraIndex::None,
            indexed: false,
        };
        let layers = layers.unwrap_or_default();
        if !particles.is_empty() {
            let viewer = Viewer { view, layers, is_flat: false, cuts: cuts_of(phase) };
            for stroke in particles.strokes(viewer, draws.sorted.values_mut()) {
                let Some(entity) = draws.add_item([stroke.run]) else { break };
                phase.add_transient(item(entity, from_sort_key(stroke.z), stroke.is_additive));
            }
        }

        let is_seen = |own: &RenderLayers| own.intersects(layers);
        let groups: Vec<_> = order
            .groups()
            .filter(|(_, group)| group.key.is_3d && is_seen(&group.key.layers))
            .collect();
        if groups.is_empty() {
            continue;
        }

        let mut runs = Vec::new();
        if phase.items.is_empty() && groups.iter().all(|(_, group)| group.key.is_additive) {
            // Light adds up the same in any order.
            runs.extend(groups.iter().map(|&(group, all)| {
                (0., true, Run { of: Instances::Group(group), range: 0..all.entries.len() as u32 })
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
            let mut cuts = cuts_of(phase);
            cuts.sort_unstable();
            for_each_run(&mut entries, &cuts, groups.len(), |z, run| {
                let start = draws.sorted.len() as u32;
                draws.sorted.values_mut().extend(run.iter().map(|entry| entry.slot));
                let key = &groups[run[0].tie as usize].1.key;
                let range = start..start + run.len() as u32;
                let run = Run { of: Instances::Sorted(key.image), range };
                runs.push((from_sort_key(z), key.is_additive, run));
            });
        }
        for (depth_bias, is_additive, run) in runs {
            let Some(entity) = draws.add_item([run]) else { break };
            phase.add_transient(item(entity, depth_bias, is_additive));
        }
    }
}
