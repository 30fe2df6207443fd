//! Bullets that hit rocks without tunnelling, and rocks that split.

use bevy::{
    math::bounding::{BoundingCircle, RayCast2d},
    prelude::*,
};
use bevy_rockfield::prelude::*;

/// A rock below this radius is destroyed, and does not split.
const SMALLEST: f32 = 12.;

/// Flies at this velocity, in units/s, until it hits a rock.
#[derive(Component)]
#[require(Transform)]
pub struct Bullet(pub Vec2);

/// Moves bullets, and splits the rocks that they hit.
pub fn plugin(app: &mut App) {
    app.add_systems(Update, fly);
}

/// Tests each bullet's whole path in this frame, as the rock sees it. So no speed or frame rate lets it through.
fn fly(
    mut commands: Commands,
    time: Res<Time>,
    mut bullets: Query<(Entity, &Bullet, &mut Transform), Without<Rock>>,
    rocks: Query<(Entity, &Rock, &Drift, &Transform)>,
) {
    let mut split_already = Vec::new();
    for (bullet, &Bullet(velocity), mut pose) in &mut bullets {
        let hits = rocks.iter().filter(|(rock, ..)| !split_already.contains(rock)).filter_map(
            |hit @ (_, rock, drift, at)| {
                let (way, speed) = Dir2::new_and_length(velocity - drift.velocity.xy()).ok()?;
                let path = RayCast2d::new(pose.translation.xy(), way, speed * time.delta_secs());
                let distance = path.circle_intersection_at(&BoundingCircle::new(
                    at.translation.xy(),
                    rock.radius,
                ))?;
                Some((distance / speed, hit))
            },
        );
        if let Some((_, (entity, rock, drift, &at))) = hits.min_by(|a, b| a.0.total_cmp(&b.0)) {
            commands.entity(bullet).despawn();
            split(&mut commands, entity, rock, drift, at, velocity);
            split_already.push(entity);
        }
        pose.translation += velocity.extend(0.) * time.delta_secs();
    }
}

/// Replaces a rock with two of half its area, which part across the `shot` and keep its momentum.
pub fn split(
    commands: &mut Commands,
    entity: Entity,
    rock: &Rock,
    drift: &Drift,
    pose: Transform,
    shot: Vec2,
) {
    commands.entity(entity).despawn();
    let (radius, across) = (
        rock.radius * std::f32::consts::FRAC_1_SQRT_2,
        shot.perp().normalize_or(Vec2::Y).extend(0.),
    );
    for way in [across, -across].into_iter().filter(|_| rock.radius >= SMALLEST) {
        commands.spawn((
            Rock::new(rock.field, radius).with_kind(rock.kind).with_variant(rock.variant),
            Drift::new(drift.velocity + way * 40.).with_spin(drift.spin),
            pose.with_translation(pose.translation + way * radius),
            // Only for a persistent field, where the halves should be there when you come back.
            RememberedRock,
        ));
    }
}
