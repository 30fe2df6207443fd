//! Draws many pieces in each call, with an instanced pipeline that needs only what WebGL2 has.
//!
//! The GPU keeps a copy of every batched piece, in the order of Bevy's tables. Each frame:
//!
//! 1. `extract` reads the tables, and `mirror` uploads the parts that changed into a `texture`.
//! 2. `order` brings each image's list of pieces, sorted by z, up to date.
//! 3. `queue` cuts those lists where the game's own sprites come between, and `pipeline` draws them.
//!    In 3D, `billboards` sorts and cuts them for each camera.
//!
//! `particles` go through the same pipeline.

#[cfg(feature = "pbr")]
mod billboards;
mod curves;
mod extract;
mod mirror;
mod order;
mod particles;
mod pipeline;
mod quad;
mod queue;
pub(crate) mod stamps;
mod texture;

use bevy::{
    asset::embedded_asset,
    core_pipeline::core_2d::Transparent2d,
    prelude::*,
    render::{
        GpuResourceAppExt, Render, RenderApp, RenderSystems,
        render_asset::RenderAssets,
        render_phase::{AddRenderCommand, DrawFunctions, sort_phase_system},
        render_resource::PipelineCache,
        renderer::{RenderDevice, RenderQueue},
        texture::GpuImage,
    },
    shader::load_shader_library,
    sprite_render::Mesh2dPipeline,
};

use super::{markers::Batching, shadow::ShadowStyle};
use crate::model::{lattices::ParticleFields, over_life::LookClock, particles::Particles};
use particles::copy::{ParticleCopy, extract_particles};

/// Draws every [`Look`](crate::Look) in about one call for each image, in place of a `Sprite` for
/// each entity. Add it once, after `DefaultPlugins`; it serves rocks and chunks.
///
/// The picture is the one that sprites give: pieces keep their z among the game's own sprites, and
/// follow parents, `Visibility` and `RenderLayers`.
///
/// ```no_run
/// # use bevy::prelude::*;
/// # use bevy_rubble_core::BatchPlugin;
/// App::new().add_plugins((DefaultPlugins, BatchPlugin));
/// ```
#[derive(Clone, Debug, Default)]
pub struct BatchPlugin;

impl Plugin for BatchPlugin {
    fn build(&self, app: &mut App) {
        let world = app.world();
        if !(world.contains_resource::<Assets<Mesh>>()
            && world.contains_resource::<Assets<Image>>())
        {
            error!(
                "BatchPlugin needs Bevy's renderer: add it after DefaultPlugins. Nothing is batched."
            );
            return;
        }
        add_renderer(app.insert_resource(Batching));
    }
}

/// Adds the pipeline, once. Additive looks, remains and flat art in 3D need it even without
/// [`BatchPlugin`].
pub(crate) fn add_renderer(app: &mut App) {
    if !app.is_plugin_added::<RendererPlugin>() {
        // Either plugin may come later.
        app.init_resource::<ShadowStyle>().init_resource::<LookClock>().add_plugins(RendererPlugin);
    }
}

struct RendererPlugin;

impl Plugin for RendererPlugin {
    fn build(&self, _: &mut App) {}

    /// Not in `build`, since the plugins may come before Bevy's renderer.
    fn finish(&self, app: &mut App) {
        if app.get_sub_app(RenderApp).is_none() {
            return;
        }
        load_shader_library!(app, "batch/quad.wgsl");
        load_shader_library!(app, "batch/particle.wgsl");
        embedded_asset!(app, "batch/flat.wgsl");
        #[cfg(feature = "pbr")]
        embedded_asset!(app, "batch/billboard.wgsl");
        app.init_resource::<Particles>().init_resource::<ParticleFields>();
        let render_app = app.sub_app_mut(RenderApp);
        render_app
            .init_gpu_resource::<mirror::Mirrors>()
            .init_gpu_resource::<pipeline::BatchPipeline>()
            .init_gpu_resource::<pipeline::Draws>()
            .init_gpu_resource::<ParticleCopy>()
            .add_systems(ExtractSchedule, (extract::extract_pieces, extract_particles))
            .add_systems(
                Render,
                (
                    pipeline::forget_draws.in_set(RenderSystems::Queue),
                    prepare_draws.in_set(RenderSystems::PrepareBindGroups),
                ),
            );
        // After `Queue`, so that they see every sprite and mesh that they must go between.
        if render_app.world().contains_resource::<DrawFunctions<Transparent2d>>() {
            let queue = queue::queue_batches
                .run_if(resource_exists::<Mesh2dPipeline>)
                .in_set(RenderSystems::PhaseSort);
            render_app
                .add_render_command::<Transparent2d, pipeline::DrawBatch>()
                .add_systems(Render, queue.before(sort_phase_system::<Transparent2d>));
        }
        #[cfg(feature = "pbr")]
        billboards::add_to(render_app);
    }
}

fn prepare_draws(
    mut draws: ResMut<pipeline::Draws>,
    (mirrors, mut particles): (Res<mirror::Mirrors>, ResMut<ParticleCopy>),
    (pipeline, cache): (Res<pipeline::BatchPipeline>, Res<PipelineCache>),
    (device, queue): (Res<RenderDevice>, Res<RenderQueue>),
    images: Res<RenderAssets<GpuImage>>,
) {
    let particles = particles.finish(&device, &queue);
    let layout = cache.get_bind_group_layout(&pipeline.layout);
    draws.prepare(&mirrors, particles, &layout, (&device, &queue), &images);
}
