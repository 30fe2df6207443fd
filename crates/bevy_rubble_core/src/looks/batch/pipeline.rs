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
    pub layout: BindGroupLayoutDescriptor,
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
    /// The pipelines that blend and that add light: both at once, so that the first explosion does
    /// not wait for its own.
    ///
    /// Each is `meshes`, Bevy's pipeline for blended meshes in such a view, with our shader and
    /// inputs in place of its last group. So its target format, multisampling and tone mapping are
    /// Bevy's own.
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
    /// The runs of each phase item. An item has no entity of its own, so that entity's index is its
    /// place here.
    items: Vec<Range<usize>>,
    /// Particles, and pieces in 3D, in the order that a camera draws them in, for each camera in
    /// turn.
    pub sorted: RawBufferVec<u32>,
    /// A lattice's cells are known by their numbers, but the pipeline wants a buffer as long.
    blank: Option<Buffer>,
    /// By image, and by whether they are for particles.
    bind_groups: HashMap<(AssetId<Image>, bool), BindGroup>,
}

impl Default for Draws {
    fn default() -> Self {
        Self {
            runs: Vec::new(),
            items: Vec::new(),
            sorted: RawBufferVec::new(BufferUsages::VERTEX),
            blank: None,
            bind_groups: default(),
        }
    }
}

impl Draws {
    /// The key of a phase item that draws `runs`. Bevy hashes only its second half, which must
    /// differ from item to item, and be no entity that has a mesh.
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
pub(crate) struct Run {
    pub of: Instances,
    pub range: Range<u32>,
}

/// What a run's range counts. The shader finds a `code` in the numbers of the vertices.
#[derive(Clone, Copy)]
pub(crate) enum Instances {
    /// The entries of the group of pieces with this number.
    Group(u32),
    /// The `sorted` slots of pieces with this image.
    #[cfg(feature = "pbr")]
    Sorted(AssetId<Image>),
    /// The `sorted` addresses of particles.
    Chunks { image: AssetId<Image>, code: u32 },
    /// The cells of some lattices.
    Cells { image: AssetId<Image>, code: u32 },
}

impl Instances {
    /// Their image and their code, which is 0 for pieces.
    fn ink(self, mirrors: &Mirrors) -> (AssetId<Image>, u32) {
        match self {
            Self::Group(group) => (mirrors.order.group(group).key.image, 0),
            #[cfg(feature = "pbr")]
            Self::Sorted(image) => (image, 0),
            Self::Chunks { image, code } | Self::Cells { image, code } => (image, code),
        }
    }
}

pub(super) fn forget_draws(mut draws: ResMut<Draws>) {
    draws.runs.clear();
    draws.items.clear();
    draws.sorted.clear();
}

impl Draws {
    /// Uploads the instances, and binds the textures of the pieces and of the `particles` with each
    /// image that they show.
    ///
    /// Bind groups are made anew in each frame, since an image's texture is replaced whenever it is
    /// uploaded again.
    pub fn prepare(
        &mut self,
        mirrors: &Mirrors,
        particles: Option<[&TextureView; 3]>,
        layout: &BindGroupLayout,
        (device, queue): (&RenderDevice, &RenderQueue),
        images: &RenderAssets<GpuImage>,
    ) {
        if !self.sorted.is_empty() {
            self.sorted.reserve(self.sorted.len().next_power_of_two(), device);
            self.sorted.write_buffer(device, queue);
        }
        self.fit_blank(device);

        self.bind_groups.clear();
        let pieces = mirrors
            .curves
            .view
            .as_ref()
            .map(|curves| [&mirrors.poses.view, &mirrors.styles.view, curves]);
        for (image, code) in self.runs.iter().map(|run| run.of.ink(mirrors)) {
            if let Some([poses, styles, curves]) = if code == 0 { pieces } else { particles }
                && let Some(globals) = mirrors.globals.binding()
                && let Some(art) = images.get(image)
            {
                self.bind_groups.entry((image, code != 0)).or_insert_with(|| {
                    let entries = (poses, styles, curves, globals, &art.texture_view, &art.sampler);
                    device.create_bind_group(
                        "rubble_batch",
                        layout,
                        &BindGroupEntries::sequential(entries),
                    )
                });
            }
        }
    }

    fn fit_blank(&mut self, device: &RenderDevice) {
        let of_cells = self.runs.iter().filter(|run| matches!(run.of, Instances::Cells { .. }));
        let size = of_cells.map(|run| 4 * u64::from(run.range.end)).max().unwrap_or(0);
        if size > self.blank.as_ref().map_or(0, |buffer| buffer.size()) {
            self.blank = Some(device.create_buffer(&BufferDescriptor {
                label: Some("rubble_cells"),
                size: size.next_power_of_two(),
                usage: BufferUsages::VERTEX,
                mapped_at_creation: false,
            }));
        }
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
        let mirrors = mirrors.into_inner();
        for run in &draws.runs[draws.items[item.entity().index_u32() as usize].clone()] {
            let (image, code) = run.of.ink(mirrors);
            let slots = match run.of {
                Instances::Group(group) => mirrors.order.group(group).slots.buffer(),
                Instances::Cells { .. } => draws.blank.as_ref(),
                _ => draws.sorted.buffer(),
            };
            if let (Some(bind_group), Some(slots)) =
                (draws.bind_groups.get(&(image, code != 0)), slots)
            {
                pass.set_bind_group(GROUP, bind_group, &[]);
                pass.set_vertex_buffer(0, slots.slice(..));
                pass.draw(4 * code..4 * code + 4, run.range.clone());
            }
        }
        RenderCommandResult::Success
    }
}
