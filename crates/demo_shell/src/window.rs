//! Opening a window, and what every demo puts in it.

use bevy::{app::PluginGroupBuilder, asset::AssetMetaCheck, camera::ScalingMode, prelude::*};

use crate::Covered;

/// `DefaultPlugins` with a window called `title`, whose UI grows and shrinks with it.
/// With no display, says so and exits.
pub fn window_plugins(title: &str) -> PluginGroupBuilder {
    // Only winit knows whether a display answers, and Bevy turns its "no" into a panic.
    let (name, usual_hook) = (title.to_owned(), std::panic::take_hook());
    std::panic::set_hook(Box::new(move |panic| {
        if panic.payload_as_str().is_some_and(|text| text.starts_with("Failed to build event loop"))
        {
            eprintln!("{name} needs a display and found none; try `cargo run --example headless`.");
            std::process::exit(1);
        }
        usual_hook(panic);
    }));
    let window = Window { title: title.into(), ..default() };
    DefaultPlugins
        .set(WindowPlugin { primary_window: Some(window), ..default() })
        // Or a browser would ask its server for a `.meta` file beside each asset.
        .set(AssetPlugin { meta_check: AssetMetaCheck::Never, ..default() })
        .add(|app: &mut App| {
            _ = app
                .add_systems(PreUpdate, (fit_ui, fit_camera))
                .add_plugins(crate::controls::plugin)
        })
}

/// The UI is laid out for 1280 by 720, and shrinks only so far as it can still be read.
fn fit_ui(window: Single<&Window>, scale: ResMut<UiScale>) {
    let fit = (window.size() / Vec2::new(1280., 720.)).min_element();
    scale.map_unchanged(|scale| &mut scale.0).set_if_neq(fit.max(0.7));
}

/// The units that a camera must show where nothing covers the window.
#[derive(Component)]
struct LeastView(Vec2);

/// A 2D camera that shows at least 720 units from top to bottom, and `min_width` across, whatever the window's shape.
pub fn screen_camera(min_width: f32) -> impl Bundle {
    (Camera2d, Msaa::Off, LeastView(vec2(min_width, 720.)))
}

fn fit_camera(window: Single<&Window>, camera: Single<(&LeastView, &mut Projection)>) {
    let (least, mut projection) = camera.into_inner();
    let Projection::Orthographic(projection) = &mut *projection else { return };
    let clear = Covered::clear_part_of(&window);
    let whole = least.0 / clear.size();
    projection.scaling_mode = ScalingMode::AutoMin { min_width: whole.x, min_height: whole.y };
    projection.viewport_origin = clear.center();
}

/// Text of `size` pixels that can be read against anything.
pub fn caption(text: impl Into<String>, size: f32) -> impl Bundle {
    (
        Text::new(text),
        TextFont { font_size: FontSize::Px(size), ..default() },
        TextShadow { offset: Vec2::splat(size / 12.), color: Color::srgb_u8(29, 22, 48) },
    )
}
