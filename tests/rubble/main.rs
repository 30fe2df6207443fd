//! Both plugins together, in the apps that games put them in.

mod batches;
mod determinism;
mod hosts;
mod layers;
mod memory;
mod pinned;
mod presets;
mod saving;
mod scene;
mod time;

use bevy::prelude::*;
use bevy_goblyn_blast::prelude::*;
use bevy_rockfield::prelude::*;
use rubble_testkit::*;

const SCREEN: Rect = Rect { min: Vec2::new(-640., -360.), max: Vec2::new(640., 360.) };

fn both() -> (RockfieldPlugin, GoblynBlastPlugin) {
    default()
}

fn field(count: u32) -> impl Bundle {
    (Rockfield::new(count), RockfieldView::Rect(SCREEN))
}

/// `DefaultPlugins` with no window or log of its own, and no renderer unless there are `backends`.
fn default_plugins(
    backends: Option<bevy::render::settings::Backends>,
) -> bevy::app::PluginGroupBuilder {
    use bevy::render::{RenderPlugin, pipelined_rendering::PipelinedRenderingPlugin, settings::*};

    // Bevy's stand-in for a browser: wgpu refuses whatever is past these limits.
    let settings = WgpuSettings { backends, priority: WgpuSettingsPriority::WebGL2, ..default() };
    DefaultPlugins
        .set(WindowPlugin {
            primary_window: None,
            exit_condition: bevy::window::ExitCondition::DontExit,
            ..default()
        })
        .set(RenderPlugin {
            render_creation: settings.into(),
            synchronous_pipeline_compilation: true,
            ..default()
        })
        .set(AssetPlugin { watch_for_changes_override: Some(false), ..default() })
        .disable::<bevy::winit::WinitPlugin>()
        .disable::<bevy::log::LogPlugin>()
        .disable::<bevy::app::TerminalCtrlCHandlerPlugin>()
        .disable::<PipelinedRenderingPlugin>()
}
