//! Smooths a fixed-step simulation with `bevy_transform_interpolation`.

use bevy::prelude::*;
use bevy_goblyn_blast::prelude::*;
use bevy_rockfield::prelude::*;
use bevy_transform_interpolation::prelude::*;

/// Simulates in `FixedUpdate`, and draws rocks and chunks between their last two steps.
pub fn plugin(app: &mut App) {
    app.add_plugins((RockfieldPlugin::new(FixedUpdate), GoblynBlastPlugin::new(FixedUpdate)))
        .add_plugins(TransformInterpolationPlugin::default())
        .register_required_components::<Rock, TransformInterpolation>()
        .register_required_components::<Chunk, TransformInterpolation>();
}
