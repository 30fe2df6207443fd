//! The render pipeline, and the command that draws a run of one group's pieces.

use core::ops::Range;
use std::sync::Arc;

use bevy::{
    ecs::system::{SystemParamItem, lifetimeless::SRes},
    mesh::{MeshVertexBufferLayout, MeshVertexBufferLayoutRef, VertexBufferLayout},
    platform::collections::HashMap,
    prelude::*,
    render::{
        render_asset::RenderAssets,
        render_phase::{
            PhaseItem, RenderCommand, RenderCommandResult, SetItemPipeline, TrackedRenderPass,
        },
        render_resource::{
            binding_types::{sampler, texture_2d, texture_2d_array},
            *,
        },
        renderer::RenderDevice,
        texture::GpuImage,
    },
    sprite_render::{Mesh2dPipeline, Mesh2dPipelineKey, SetMesh2dViewBindGroup},
};

use super::mirror::Mirrors;

#[derive(Resource)]
pub(super) struct BatchPipeline {
    layout: BindGroupLayoutDescriptor,
    shader: Handle<Shader>,
    by_view_key: HashMap<(Mesh2dPipelineKey, bool), CachedRenderPipelineId>,
}

impl FromWorld for BatchPipeline {
    fn from_world(world: &mut World) -> Self {
        let sheet = texture_2d_array(TextureSampleType::Uint).visibility(ShaderStages::VERTEX);
        let art = texture_2d(TextureSampleType::Float { filterable: true });
        let entries = (sheet, sheet, art, sampler(SamplerBindingType::Filtering));
        let entries = BindGroupLayoutEntries::sequential(ShaderStages::VERTEX_FRAGMENT, entries);
        Self {
            layout: BindGroupLayoutDescriptor::new("rubble_batch", &entries),
            shader: world.load_asset("embedded://bevy_rubble_core/looks/batch/quad.wgsl"),
            by_view_key: default(),
        }
    }
}

impl BatchPipeline {
    /// Bevy's pipeline for blended 2D meshes in such a view, with our shader and inputs. So its
    /// target format, multisampling and tone mapping are Bevy's own.
    pub fn for_view(
        &mut self,
        key: Mesh2dPipelineKey,
        is_additive: bool,
        meshes: &Mesh2dPipeline,
        cache: &PipelineCache,
    ) -> Option<CachedRenderPipelineId> {
        if let Some(&known) = self.by_view_key.get(&(key, is_additive)) {
            return Some(known);
        }
        let no_mesh =
            MeshVertexBufferLayoutRef(Arc::new(MeshVertexBufferLayout::new(Vec::new(), default())));
        let mut pipeline =
            meshes.specialize(key | Mesh2dPipelineKey::BLEND_ALPHA, &no_mesh).ok()?;
        pipeline.label = Some("rubble_batch".into());
        pipeline.layout = vec![meshes.view_layout.clone(), self.layout.clone()];
        pipeline.primitive =
            PrimitiveState { topology: PrimitiveTopology::TriangleStrip, ..default() };
        pipeline.vertex.buffers = vec![VertexBufferLayout::from_vertex_formats(
            VertexStepMode::Instance,
            [VertexFormat::Uint32],
        )];
        pipeline.vertex.shader = self.shader.clone();
        let fragment = pipeline.fragment.as_mut()?;
        fragment.shader = self.shader.clone();
        if is_additive {
            let add = |src_factor| BlendComponent {
                src_factor,
                dst_factor: BlendFactor::One,
                operation: BlendOperation::Add,
            };
            let blend =
                BlendState { color: add(BlendFactor::SrcAlpha), alpha: add(BlendFactor::Zero) };
            fragment.targets.iter_mut().flatten().for_each(|target| target.blend = Some(blend));
        }
        Some(
            *self
                .by_view_key
                .entry((key, is_additive))
                .or_insert(cache.queue_render_pipeline(pipeline)),
        )
    }
}

/// This frame's draw calls. A phase item has no entity of its own, so that entity's index is its
/// place in `runs`.
#[derive(Resource, Default)]
pub(super) struct Draws {
    /// A group's number, and some of its entries.
    pub runs: Vec<(u32, Range<u32>)>,
    bind_groups: HashMap<AssetId<Image>, BindGroup>,
}

/// Made anew in each frame, since an image's texture is replaced whenever it is uploaded again.
pub(super) fn prepare_bind_groups(
    mut draws: ResMut<Draws>,
    mirrors: Res<Mirrors>,
    pipeline: Res<BatchPipeline>,
    cache: Res<PipelineCache>,
    device: Res<RenderDevice>,
    images: Res<RenderAssets<GpuImage>>,
) {
    draws.bind_groups.clear();
    for id in mirrors.order.groups().map(|(_, group)| group.key.image) {
        let Some(art) = images.get(id) else { continue };
        draws.bind_groups.entry(id).or_insert_with(|| {
            let entries =
                (&mirrors.poses.view, &mirrors.styles.view, &art.texture_view, &art.sampler);
            let layout = cache.get_bind_group_layout(&pipeline.layout);
            device.create_bind_group(
                "rubble_batch",
                &layout,
                &BindGroupEntries::sequential(entries),
            )
        });
    }
}

pub(super) type DrawBatch = (SetItemPipeline, SetMesh2dViewBindGroup<0>, DrawRun);

pub(super) struct DrawRun;

impl<P: PhaseItem> RenderCommand<P> for DrawRun {
    type Param = (SRes<Draws>, SRes<Mirrors>);
    type ViewQuery = ();
    type ItemQuery = ();

    fn render<'w>(
        item: &P,
        _: (),
        _: Option<()>,
        (draws, mirrors): SystemParamItem<'w, '_, Self::Param>,
        pass: &mut TrackedRenderPass<'w>,
    ) -> RenderCommandResult {
        let draws = draws.into_inner();
        let (group, run) = &draws.runs[item.entity().index_u32() as usize];
        let group = mirrors.into_inner().order.group(*group);
        let (Some(bind_group), Some(slots)) =
            (draws.bind_groups.get(&group.key.image), group.slots.buffer())
        else {
            return RenderCommandResult::Skip;
        };
        pass.set_bind_group(1, bind_group, &[]);
        pass.set_vertex_buffer(0, slots.slice(..));
        pass.draw(0..4, run.clone());
        RenderCommandResult::Success
    }
}
