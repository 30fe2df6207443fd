//! The recipes, at work.

mod interpolation;
mod physics;
mod rollback;
mod saving;
mod snow;
mod stains;
mod terrain;
mod walls;

use bevy::prelude::*;
use bevy_goblyn_blast::prelude::*;
use bevy_rockfield::prelude::*;
use rubble_testkit::*;

fn screen_at(x: f32) -> Rect {
    Rect::from_center_size(Vec2::X * x, Vec2::new(1280., 720.))
}
