//! Draws many pieces in each call, with an instanced pipeline that needs only what WebGL2 has.
//!
//! The GPU keeps a copy of every batched piece, in the order of Bevy's tables. Each frame:
//!
//! 1. `extract` reads the tables, and `mirror` uploads the parts that changed into `sheets`.
//! 2. `order` brings each image's list of pieces, sorted by z, up to date.
//! 3. `queue` cuts those lists where the game's own sprites come between, and `pipeline` draws them.

mod extract;
mod mirror;
mod order;
mod pipeline;
mod quad;
mod queue;
mod sheets;
mod sorting;
pub(crate) mod stamps;

use bevy::{
    asset::embedded_asset,
    core_pipeline::core_2d::Transparent2d,
    prelude::*,
    render::{
        GpuResourceAppExt, Render, RenderApp, RenderSystems,
        render_phase::{AddRenderCommand, sort_phase_system},
    },
};

use super::writer::Batching;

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
        crate::internal::add_core(app);
        embedded_asset!(app, "batch/quad.wgsl");
        let Some(render_app) = app.insert_resource(Batching).get_sub_app_mut(RenderApp) else {
            return;
        };
        render_app
            .init_gpu_resource::<mirror::Mirrors>()
            .init_gpu_resource::<pipeline::BatchPipeline>()
            .init_resource::<pipeline::Draws>()
            .add_render_command::<Transparent2d, pipeline::DrawBatch>()
            .add_systems(ExtractSchedule, extract::extract_pieces)
            .add_systems(
                Render,
                (
                    // After `Queue`, so that it sees every sprite and mesh that it must go between.
                    queue::queue_batches
                        .in_set(RenderSystems::PhaseSort)
                        .before(sort_phase_system::<Transparent2d>),
                    pipeline::prepare_bind_groups.in_set(RenderSystems::PrepareBindGroups),
                ),
            );
    }
}
