//! Both plugins together, in the apps that games put them in.

mod batches;
#[cfg(feature = "pbr")]
mod billboards;
mod chips;
#[cfg(feature = "pbr")]
mod chips_3d;
mod cutting;
#[cfg(feature = "pbr")]
mod cutting_3d;
#[cfg(feature = "pbr")]
mod cutting_3d_art;
mod cutting_ahead;
mod defaults;
mod determinism;
mod direct_motion;
mod effects;
mod emitters;
mod files;
mod formats;
mod hits;
#[cfg(feature = "pbr")]
mod hits_3d;
mod hosts;
mod layers;
mod levels;
mod memory;
#[cfg(feature = "pbr")]
mod meshes;
mod particle_fields;
mod particles;
#[cfg(feature = "pbr")]
mod particles_3d;
mod pictures;
mod pinned;
mod presets;
mod rock_victims;
mod saved_art;
mod saved_damage;
mod saved_entities;
mod saved_games;
mod saved_scenes;
mod saved_steps;
mod saved_twins;
mod saving;
mod scene;
mod stored;
mod studio;
mod templates;
mod time;

use bevy::{
    prelude::*,
    render::{
        RenderPlugin,
        pipelined_rendering::PipelinedRenderingPlugin,
        settings::{Backends, WgpuLimits, WgpuSettings, WgpuSettingsPriority},
    },
};
use bevy_goblyn_blast::prelude::*;
use bevy_rockfield::prelude::*;
use rubble_testkit::*;
use scene::{SCREEN, both, field};

/// A renderer, if there are `backends`. wgpu refuses whatever is past `limits`.
fn renderer(backends: Option<Backends>, limits: WgpuLimits) -> RenderPlugin {
    let settings =
        WgpuSettings { backends, limits, priority: WgpuSettingsPriority::WebGL2, ..default() };
    RenderPlugin {
        render_creation: settings.into(),
        synchronous_pipeline_compilation: true,
        ..default()
    }
}

/// `DefaultPlugins` with no window or log of its own, and a renderer with a browser's limits.
fn default_plugins(backends: Option<Backends>) -> bevy::app::PluginGroupBuilder {
    DefaultPlugins
        .set(WindowPlugin {
            primary_window: None,
            exit_condition: bevy::window::ExitCondition::DontExit,
            ..default()
        })
        .set(renderer(backends, WgpuLimits::downlevel_webgl2_defaults()))
        .set(AssetPlugin { watch_for_changes_override: Some(false), ..default() })
        .disable::<bevy::winit::WinitPlugin>()
        .disable::<bevy::log::LogPlugin>()
        .disable::<bevy::app::TerminalCtrlCHandlerPlugin>()
        .disable::<PipelinedRenderingPlugin>()
}
