//! Snow that falls steadily, and blows about in gusts.

use bevy::prelude::*;
use bevy_rockfield::prelude::*;

/// Makes a field blow about, at up to this many units/s.
#[derive(Component)]
pub struct Gusty(pub f32);

/// Blows every gusty field about.
pub fn plugin(app: &mut App) {
    app.add_systems(Update, blow);
}

/// A layer of snow. Add `Look::glow()`, and more layers with less `parallax` and weaker gusts.
pub fn snow(flakes: u32) -> impl Bundle {
    let falling =
        Rockfield::new(flakes).with_velocity(Vec2::new(-15., -110.), Vec2::new(15., -50.));
    (falling.with_radius(1.5..=4.0).with_density_transition(1.), Gusty(300.))
}

/// Wind carries the whole field, so it can change in every frame and leave no gap.
fn blow(time: Res<Time>, mut fields: Query<(&mut Rockfield, &Gusty)>) {
    let wave = |period: f32| ops::sin(time.elapsed_secs_wrapped() * std::f32::consts::TAU / period);
    for (mut field, gusty) in &mut fields {
        field.wind.x = gusty.0 * (0.6 * wave(9.) + 0.4 * wave(2.5));
    }
}
