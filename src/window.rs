//! Opening a window, and what every demo puts in it.

use bevy::{app::PluginGroupBuilder, camera::ScalingMode, prelude::*};

/// `DefaultPlugins` with a window called `title`. With no display, says so and exits.
pub fn window_plugins(title: &str) -> PluginGroupBuilder {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    if cfg!(target_os = "linux")
        && !["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().any(is_set)
    {
        eprintln!("{title} needs a display and found none; try `cargo run --example headless`.");
        std::process::exit(1);
    }
    let window = Window { title: title.into(), ..default() };
    DefaultPlugins.set(WindowPlugin { primary_window: Some(window), ..default() })
}

/// A 2D camera that shows 720 units from top to bottom, whatever the window's size.
pub fn screen_camera() -> impl Bundle {
    let scaling_mode = ScalingMode::FixedVertical { viewport_height: 720. };
    (
        Camera2d,
        Msaa::Off,
        Projection::Orthographic(OrthographicProjection {
            scaling_mode,
            ..OrthographicProjection::default_2d()
        }),
    )
}

/// Text of `size` pixels that can be read against anything.
pub fn caption(text: impl Into<String>, size: f32) -> impl Bundle {
    (
        Text::new(text),
        TextFont { font_size: FontSize::Px(size), ..default() },
        TextShadow { offset: Vec2::splat(size / 12.), color: Color::srgb_u8(29, 22, 48) },
    )
}
