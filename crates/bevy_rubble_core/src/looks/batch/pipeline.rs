//! The render pipeline, and the command that draws runs of pieces.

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
            binding_types::{sampler, texture_2d, texture_2d_array, uniform_buffer},
            *,
        },
        renderer::{RenderDevice, RenderQueue},
        sync_world::MainEntity,
        texture::GpuImage,
    },
    shader::ShaderDefVal,
    sprite_render::{Mesh2dPipelineKey, SetSpriteViewBindGroup},
};

use super::{mirror::Mirrors, quad::Globals};

#[derive(Resource)]
pub(super) struct BatchPipeline {
    layout: BindGroupLayoutDescriptor,
    flat: Handle<Shader>,
    #[cfg(feature = "pbr")]
    billboard: Handle<Shader>,
    by_view_key: HashMap<ViewKey, [CachedRenderPipelineId; 2]>,
}

impl FromWorld for BatchPipeline {
    fn from_world(world: &mut World) -> Self {
        let pieces = texture_2d_array(TextureSampleType::Uint).visibility(ShaderStages::VERTEX);
        let art = texture_2d(TextureSampleType::Float { filterable: true });
        let curves = texture_2d(TextureSampleType::Float { filterable: false })
            .visibility(ShaderStages::VERTEX);
        let globals = uniform_buffer::<Globals>(false).visibility(ShaderStages::VERTEX);
        let entries =
            (pieces, pieces, curves, globals, art, sampler(SamplerBindingType::Filtering));
        let entries = BindGroupLayoutEntries::sequential(ShaderStages::VERTEX_FRAGMENT, entries);
        Self {
            layout: BindGroupLayoutDescriptor::new("rubble_batch", &entries),
            flat: world.load_asset("embedded://bevy_rubble_core/looks/batch/flat.wgsl"),
            #[cfg(feature = "pbr")]
            billboard: world.load_asset("embedded://bevy_rubble_core/looks/batch/billboard.wgsl"),
            by_view_key: default(),
        }
    }
}

/// What a pipeline is made for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum ViewKey {
    Flat(Mesh2dPipelineKey),
    #[cfg(feature = "pbr")]
    Deep(bevy::pbr::MeshPipelineKey),
}

impl BatchPipeline {
    /// The pipelines that blend and that add light: both at once, so that the first explosion does not wait for its own.
    ///
    /// Each is `meshes`, Bevy's pipeline for blended meshes in such a view, with our shader and inputs in place of its
    /// last group. So its target format, multisampling and tone mapping are Bevy's own.
    pub fn for_view(
        &mut self,
        key: ViewKey,
        meshes: impl FnOnce(&MeshVertexBufferLayoutRef) -> Option<RenderPipelineDescriptor>,
        cache: &PipelineCache,
    ) -> Option<[CachedRenderPipelineId; 2]> {
        if let Some(&known) = self.by_view_key.get(&key) {
            return Some(known);
        }
        let no_mesh =
            MeshVertexBufferLayoutRef(Arc::new(MeshVertexBufferLayout::new(Vec::new(), default())));
        let mut pipeline = meshes(&no_mesh)?;
        let group = ShaderDefVal::UInt("PIECES".into(), pipeline.layout.len() as u32 - 1);
        let shader = match key {
            ViewKey::Flat(_) => &self.flat,
            #[cfg(feature = "pbr")]
            ViewKey::Deep(_) => &self.billboard,
        };
        *pipeline.layout.last_mut()? = self.layout.clone();
        pipeline.label = Some("rubble_batch".into());
        pipeline.primitive =
            PrimitiveState { topology: PrimitiveTopology::TriangleStrip, ..default() };
        pipeline.vertex.buffers = vec![VertexBufferLayout::from_vertex_formats(
            VertexStepMode::Instance,
            [VertexFormat::Uint32],
        )];
        pipeline.vertex.shader = shader.clone();
        pipeline.vertex.shader_defs.push(group.clone());
        let mut fragment = pipeline.fragment.take()?;
        fragment.shader = shader.clone();
        fragment.shader_defs.push(group);

        // The shader gives light, and how much that covers of a clear background.
        let add = BlendComponent { dst_factor: BlendFactor::One, ..BlendComponent::OVER };
        let ways = [
            (BlendState::ALPHA_BLENDING, None),
            (BlendState { color: add, alpha: BlendComponent::OVER }, Some("ADDITIVE".into())),
        ];
        let both = ways.map(|(blend, def)| {
            let mut fragment = fragment.clone();
            fragment.shader_defs.extend(def);
            for target in fragment.targets.iter_mut().flatten() {
                target.blend = Some(blend);
            }
            cache.queue_render_pipeline(RenderPipelineDescriptor {
                fragment: Some(fragment),
                ..pipeline.clone()
            })
        });
        Some(*self.by_view_key.entry(key).or_insert(both))
    }
}

/// This frame's draw calls.
#[derive(Resource)]
pub(super) struct Draws {
    runs: Vec<Run>,
    /// The runs of each phase item. An item has no entity of its own, so that entity's index is its place here.
    items: Vec<Range<usize>>,
    /// Slots in the order that a 3D camera draws them in, for each such camera in turn.
    pub sorted: RawBufferVec<u32>,
    bind_groups: HashMap<AssetId<Image>, BindGroup>,
}

impl Default for Draws {
    fn default() -> Self {
        Self {
            runs: Vec::new(),
            items: Vec::new(),
            sorted: RawBufferVec::new(BufferUsages::VERTEX),
            bind_groups: default(),
        }
    }
}

impl Draws {
    /// The key of a phase item that draws `runs`. Bevy hashes only its second half, which must differ from item to
    /// item, and be no entity that has a mesh.
    pub fn add_item(
        &mut self,
        runs: impl IntoIterator<Item = Run>,
    ) -> Option<(Entity, MainEntity)> {
        let item = u32::try_from(self.items.len()).ok()?;
        let first = self.runs.len();
        self.runs.extend(runs);
        self.items.push(first..self.runs.len());
        Some((
            Entity::from_raw_u32(item)?,
            Entity::from_raw_u32((u32::MAX - 2).checked_sub(item)?)?.into(),
        ))
    }
}

/// One draw call.
#[derive(Clone)]
pub(super) struct Run {
    pub group: u32,
    /// Some of that group's entries, or of the `sorted` slots.
    pub range: Range<u32>,
    pub is_sorted: bool,
}

pub(super) fn forget_draws(mut draws: ResMut<Draws>) {
    draws.runs.clear();
    draws.items.clear();
    draws.sorted.clear();
}

/// Bind groups are made anew in each frame, since an image's texture is replaced whenever it is uploaded again.
pub(super) fn prepare_draws(
    mut draws: ResMut<Draws>,
    mirrors: Res<Mirrors>,
    pipeline: Res<BatchPipeline>,
    cache: Res<PipelineCache>,
    (device, queue): (Res<RenderDevice>, Res<RenderQueue>),
    images: Res<RenderAssets<GpuImage>>,
) {
    if !draws.sorted.is_empty() {
        let room = draws.sorted.len().next_power_of_two();
        draws.sorted.reserve(room, &device);
        draws.sorted.write_buffer(&device, &queue);
    }
    draws.bind_groups.clear();
    let (Some(curves), Some(globals)) = (&mirrors.curves.view, mirrors.globals.binding()) else {
        return;
    };
    for id in mirrors.order.groups().map(|(_, group)| group.key.image) {
        let Some(art) = images.get(id) else { continue };
        draws.bind_groups.entry(id).or_insert_with(|| {
            let entries = (
                &mirrors.poses.view,
                &mirrors.styles.view,
                curves,
                globals.clone(),
                &art.texture_view,
                &art.sampler,
            );
            let layout = cache.get_bind_group_layout(&pipeline.layout);
            device.create_bind_group(
                "rubble_batch",
                &layout,
                &BindGroupEntries::sequential(entries),
            )
        });
    }
}

pub(super) type DrawBatch = (SetItemPipeline, SetSpriteViewBindGroup<0>, DrawRun<1>);

pub(super) struct DrawRun<const GROUP: usize>;

impl<P: PhaseItem, const GROUP: usize> RenderCommand<P> for DrawRun<GROUP> {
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
        let order = &mirrors.into_inner().order;
        for run in &draws.runs[draws.items[item.entity().index_u32() as usize].clone()] {
            let group = order.group(run.group);
            let slots = if run.is_sorted { &draws.sorted } else { &group.slots };
            if let (Some(bind_group), Some(slots)) =
                (draws.bind_groups.get(&group.key.image), slots.buffer())
            {
                pass.set_bind_group(GROUP, bind_group, &[]);
                pass.set_vertex_buffer(0, slots.slice(..));
                pass.draw(0..4, run.range.clone());
            }
        }
        RenderCommandResult::Success
    }
}
