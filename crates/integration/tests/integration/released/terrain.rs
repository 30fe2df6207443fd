//! Makes avian2d's static colliders the terrain. Chunks bounce off them, but are not bodies, so cost
//! far less and push nothing.

use avian2d::prelude::*;
use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_goblyn_blast::prelude::*;

/// Add it with `PhysicsPlugins`.
pub fn plugin(app: &mut App) {
    app.add_plugins(TerrainPlugin::<Colliders>::default())
        .init_resource::<Edited>()
        .add_systems(FixedPostUpdate, note_edits.after(PhysicsSystems::StepSimulation));
}

/// Marked as changed when a physics step has seen a wall come, go or move.
#[derive(Resource, Default)]
struct Edited;

/// The static colliders that are not sensors.
#[derive(SystemParam)]
struct Walls<'w, 's> {
    colliders: Query<
        'w,
        's,
        (
            &'static ColliderOf,
            Ref<'static, Position>,
            Ref<'static, Rotation>,
            Ref<'static, Collider>,
        ),
        Without<Sensor>,
    >,
    bodies: Query<'w, 's, &'static RigidBody>,
}

impl Walls<'_, '_> {
    fn is_static(&self, of: &ColliderOf) -> bool {
        self.bodies.get(of.body).is_ok_and(RigidBody::is_static)
    }

    fn contains(&self, entity: Entity) -> bool {
        self.colliders.get(entity).is_ok_and(|(of, ..)| self.is_static(of))
    }
}

fn note_edits(walls: Walls, mut edited: ResMut<Edited>, mut last_count: Local<usize>) {
    let (mut count, mut any_changed) = (0, false);
    for (_, position, rotation, shape) in
        walls.colliders.iter().filter(|(of, ..)| walls.is_static(of))
    {
        count += 1;
        any_changed |= position.is_changed() || rotation.is_changed() || shape.is_changed();
    }
    if std::mem::replace(&mut *last_count, count) != count || any_changed {
        edited.set_changed();
    }
}

#[derive(SystemParam)]
struct Colliders<'w, 's> {
    space: SpatialQuery<'w, 's>,
    walls: Walls<'w, 's>,
    edited: Res<'w, Edited>,
}

impl Terrain for Colliders<'_, '_> {
    fn sweep(&self, from: Vec3, to: Vec3, radius: f32) -> Option<TerrainHit> {
        let (way, length) = Dir2::new_and_length((to - from).xy()).ok()?;
        let config = ShapeCastConfig {
            ignore_origin_penetration: true,
            ..ShapeCastConfig::from_max_distance(length)
        };
        let (ball, is_wall) = (Collider::circle(radius), |entity| self.walls.contains(entity));
        let hit = self.space.cast_shape_predicate(
            &ball,
            from.xy(),
            0.,
            way,
            &config,
            &default(),
            &is_wall,
        )?;
        Some(TerrainHit::new(hit.distance / length, hit.normal1.extend(0.)))
    }

    fn push_out(&self, center: Vec3, radius: f32) -> Option<Vec3> {
        let is_wall = |entity| self.walls.contains(entity);
        let nearest =
            self.space.project_point_predicate(center.xy(), false, &default(), &is_wall)?;
        let out = (center.xy() - nearest.point) * if nearest.is_inside { -1. } else { 1. };
        (nearest.is_inside || out.length() < radius)
            .then(|| (nearest.point + out.normalize_or(Vec2::Y) * radius).extend(0.))
    }

    fn change(&self) -> TerrainChange {
        if self.edited.is_changed() { TerrainChange::Everywhere } else { TerrainChange::Nowhere }
    }
}
