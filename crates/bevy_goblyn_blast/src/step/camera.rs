//! Gives a 3D game that has set nothing the settings that suit it.

use bevy::{camera::RenderTarget, prelude::*};
use bevy_rubble_core::internal::Loaded;

use crate::{law::BlastSpace, model::BlastSettings};

/// In m/s².
const EARTH_GRAVITY: f32 = 9.8;

/// Present until a 3D camera or a load has chosen the settings.
#[derive(Resource)]
pub(super) struct AwaitsCamera;

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(AwaitsCamera).add_observer(|_: On<Loaded>, mut commands: Commands| {
        commands.remove_resource::<AwaitsCamera>();
    });
}

type ShowsWorld = Or<(With<Camera2d>, With<Camera3d>)>;

/// The main camera is the first to draw, to a window if any does. A HUD's comes after it.
pub(super) fn suit_main_camera(
    mut commands: Commands,
    mut settings: ResMut<BlastSettings>,
    cameras: Query<(&Camera, &RenderTarget, Has<Camera3d>), ShowsWorld>,
) {
    let active = cameras.iter().filter(|(camera, ..)| camera.is_active);
    let main = active.min_by_key(|&(camera, target, is_3d)| {
        let is_in_window = matches!(target, RenderTarget::Window(_));
        (!is_in_window, camera.order, is_3d)
    });
    if main.is_some_and(|(.., is_3d)| is_3d) && *settings == default() {
        settings.space = BlastSpace::YUp;
        settings.gravity = EARTH_GRAVITY;
        commands.remove_resource::<AwaitsCamera>();
    }
}
