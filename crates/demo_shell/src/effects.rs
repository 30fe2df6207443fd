//! Screen shake and shockwaves.

use bevy::prelude::*;

use crate::InRound;

/// Seconds for which a shockwave shows.
const WAVE_SECONDS: f32 = 0.35;

/// How hard the screen shakes, from 0 to 1. Add to it; it dies down by itself.
#[derive(Resource, Default)]
pub struct Shake(pub f32);

#[derive(Component)]
struct Shockwave {
    age: f32,
}

/// A flash that spreads to `radius` and fades.
pub fn shockwave(server: &AssetServer, at: Vec3, radius: f32, color: Color) -> impl Bundle {
    let sprite = Sprite {
        color,
        custom_size: Some(Vec2::splat(2. * radius)),
        ..server.load("art/shockwave.png").into()
    };
    (
        Shockwave { age: 0. },
        InRound,
        sprite,
        Transform::from_translation(at).with_scale(Vec3::splat(0.3)),
    )
}

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Shake>().add_systems(Update, (shake, spread));
}

/// Moves the projection, and so leaves the camera's `Transform` to the game. `fit_camera` centres the
/// projection again in each frame.
fn shake(time: Res<Time>, mut shake: ResMut<Shake>, mut projection: Single<&mut Projection>) {
    shake.0 = (shake.0 - 2. * time.delta_secs()).clamp(0., 1.);
    if let Projection::Orthographic(projection) = &mut **projection {
        let wobble =
            Vec2::new((time.elapsed_secs() * 71.).sin(), (time.elapsed_secs() * 53.).cos());
        projection.viewport_origin += wobble * shake.0.powi(2) * Vec2::new(0.008, 0.016);
    }
}

fn spread(
    mut commands: Commands,
    time: Res<Time>,
    mut waves: Query<(Entity, &mut Shockwave, &mut Sprite, &mut Transform)>,
) {
    for (entity, mut wave, mut sprite, mut transform) in &mut waves {
        wave.age += time.delta_secs();
        let left = (1. - wave.age / WAVE_SECONDS).max(0.);
        transform.scale = Vec3::splat(1. - 0.7 * left.powi(3));
        sprite.color.set_alpha(left * left);
        if left == 0. {
            commands.entity(entity).try_despawn();
        }
    }
}
