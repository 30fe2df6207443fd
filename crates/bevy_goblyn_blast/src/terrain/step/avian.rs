//! avian's colliders as solids. The two dimensions differ only in their types, so one macro writes
//! both.

macro_rules! terrain_plugin {
    ($avian:ident, $plugin:ident, $to_own:expr, $to_world:expr, $spin:expr) => {
        mod $avian {
            use std::sync::Arc;

            use ::$avian::{
                math::Vector,
                parry::{
                    bounding_volume::Aabb,
                    math::Pose,
                    query::{ShapeCastOptions, cast_shapes},
                    shape::{Ball, SharedShape},
                },
                prelude::*,
            };
            use bevy::{
                ecs::query::QueryData,
                math::{DVec3, bounding::Aabb3d},
                prelude::*,
            };
            use bevy_rubble_core::internal::Poses;

            use crate::model::{BlastState, Chunk, Tracker};
            use crate::terrain::{
                law::{Motion, Shape},
                model::TerrainBox,
                step::{solids::Surveyor, survey::Colliders},
            };

            /// Makes avian's colliders the terrain, in place of the floor: those of static,
            /// kinematic and dynamic bodies, but not what avian's bodies pass through, nor chunks'
            /// own colliders. Chunks push nothing back. Add it in any order.
            #[derive(Clone, Debug)]
            pub struct $plugin {
                layers: LayerMask,
            }

            impl Default for $plugin {
                /// Colliders on any layer.
                fn default() -> Self {
                    Self { layers: LayerMask::ALL }
                }
            }

            impl $plugin {
                /// Takes only the colliders that are members of one of these `layers`.
                #[must_use]
                pub fn with_layers(self, layers: impl Into<LayerMask>) -> Self {
                    Self { layers: layers.into() }
                }
            }

            impl Plugin for $plugin {
                fn build(&self, app: &mut App) {
                    app.insert_resource(Colliders).insert_resource(Layers(self.layers));
                    app.add_observer(note_colliders);
                }
            }

            #[derive(Resource)]
            struct Layers(LayerMask);

            const TO_OWN: fn(DVec3) -> Vector = $to_own;
            const TO_WORLD: fn(Vector) -> Vec3 = $to_world;
            const SPIN: fn(&AngularVelocity) -> Vec3 = $spin;

            impl Shape for SharedShape {
                fn bounds(&self) -> Aabb3d {
                    let own = self.compute_local_aabb();
                    // A half-space has no end.
                    let limit = |corner| {
                        TO_WORLD(corner).clamp(Vec3::splat(-1e12), Vec3::splat(1e12)).into()
                    };
                    Aabb3d { min: limit(own.mins), max: limit(own.maxs) }
                }

                fn sweep(
                    &self,
                    from: DVec3,
                    to: DVec3,
                    radius: f64,
                    _: bool,
                ) -> Option<(f64, DVec3)> {
                    let start = Pose::from_translation(TO_OWN(from));
                    let step = TO_OWN(to - from);
                    let options = ShapeCastOptions {
                        max_time_of_impact: 1.,
                        stop_at_penetration: false,
                        ..default()
                    };
                    let ball = Ball::new((radius as f32).max(1e-5 * step.length()));
                    let hit = cast_shapes(
                        &Pose::IDENTITY,
                        Vector::ZERO,
                        &*self.0,
                        &start,
                        step,
                        &ball,
                        options,
                    )
                    .ok()??;
                    (hit.normal1.dot(step) < 0.)
                        .then(|| (hit.time_of_impact.into(), TO_WORLD(hit.normal1).as_dvec3()))
                }

                fn ways_out(&self, center: DVec3, radius: f64) -> Vec<DVec3> {
                    let point = TO_OWN(center);
                    let Some(compound) = self.as_compound() else {
                        return Vec::from_iter(way_out(self, &Pose::IDENTITY, point, radius));
                    };
                    // The surface that is nearest may be that of one part, within another.
                    let near = Aabb::from_half_extents(point, Vector::splat(radius as f32));
                    let parts = compound.bvh().intersect_aabb(&near);
                    parts
                        .map(|index| &compound.shapes()[index as usize])
                        .filter_map(|(pose, part)| way_out(part, pose, point, radius))
                        .collect()
                }
            }

            /// The shortest move that frees a ball from a `shape` at `pose`, if they overlap.
            fn way_out(
                shape: &SharedShape,
                pose: &Pose,
                center: Vector,
                radius: f64,
            ) -> Option<DVec3> {
                // A heightfield has no inside, and without a limit every triangle of it is tried.
                let limit = if shape.as_heightfield().is_some() { radius as f32 } else { f32::MAX };
                let nearest = shape.project_point_with_max_dist(pose, center, false, limit)?;
                let offset = TO_WORLD(center - nearest.point).as_dvec3();
                let out = (if nearest.is_inside { -offset } else { offset }).normalize_or(DVec3::Y);
                let overlaps = nearest.is_inside || offset.length() < radius * (1. - 1e-4);
                overlaps.then_some(out * radius - offset)
            }

            type Wanted =
                (Without<Sensor>, Without<ColliderDisabled>, Without<TerrainBox>, Without<Chunk>);

            #[derive(QueryData)]
            #[query_data(mutable)]
            struct ColliderRow {
                entity: Entity,
                collider: Ref<'static, Collider>,
                layers: Option<&'static CollisionLayers>,
                of: &'static ColliderOf,
                position: Option<&'static Position>,
                tracker: Option<&'static mut Tracker>,
            }

            #[derive(QueryData)]
            struct BodyRow {
                kind: &'static RigidBody,
                linear: &'static LinearVelocity,
                angular: &'static AngularVelocity,
                position: &'static Position,
                rotation: &'static Rotation,
                center: &'static ComputedCenterOfMass,
                is_asleep: Has<Sleeping>,
            }

            /// The motion of a collider at `position` on `body`, if that moves. avian's clock runs
            /// at `pace` times the chunks'.
            fn motion_on(
                body: BodyRowItem,
                position: Option<&Position>,
                pace: f32,
            ) -> Option<Motion> {
                let center = body.position.0 + *body.rotation * body.center.0;
                let arm = position.unwrap_or(body.position).0 - center;
                let spin = SPIN(body.angular) * pace;
                let velocity = TO_WORLD(body.linear.0) * pace + spin.cross(TO_WORLD(arm));
                let is_free = !body.kind.is_static() && !body.is_asleep;
                let moves = is_free && [velocity, spin] != [Vec3::ZERO; 2];
                (moves && velocity.is_finite()).then_some(Motion::Moves { velocity, spin })
            }

            fn note_colliders(
                _: On<Colliders>,
                mut commands: Commands,
                mut surveyor: Surveyor,
                state: Res<BlastState>,
                layers: Res<Layers>,
                poses: Poses,
                mut colliders: Query<ColliderRow, Wanted>,
                bodies: Query<BodyRow, Without<RigidBodyDisabled>>,
                clock: Option<Res<Time<Physics>>>,
            ) {
                let running = clock.filter(|clock| !clock.is_paused());
                let pace =
                    running.map_or(0., |clock| clock.relative_speed()) / state.settings.time_scale;
                for ColliderRowItem { entity, collider, layers: own, of, position, tracker } in
                    &mut colliders
                {
                    if own.copied().unwrap_or_default().memberships & layers.0 == LayerMask::NONE {
                        continue;
                    }
                    // To avian, a collider with no body that is enabled is a sensor.
                    let Ok(body) = bodies.get(of.body) else { continue };
                    let mut first;
                    let tracker = match tracker {
                        Some(tracker) => tracker.into_inner(),
                        None => {
                            let Some(pose) = poses.get(entity) else { continue };
                            first = Tracker::new(pose.into(), state.steps);
                            commands.entity(entity).try_insert(first.clone());
                            &mut first
                        }
                    };

                    // A rollback inserts the same shape again.
                    let shape = collider.shape_scaled();
                    let form = Arc::as_ptr(&shape.0).addr() as u64;
                    let listed = || surveyor.solids.get(entity);
                    if collider.is_changed() && listed().is_some_and(|solid| solid.form != form) {
                        tracker.jump();
                    }
                    let motion = motion_on(body, position, pace);
                    surveyor.note(entity, tracker, motion, form, |_| Arc::new(shape.clone()));
                }
            }
        }
        pub use self::$avian::$plugin;
    };
}

#[cfg(feature = "avian2d")]
terrain_plugin!(
    avian2d,
    Avian2dTerrainPlugin,
    |point| point.truncate().as_vec2(),
    |point| point.extend(0.),
    |spin| Vec3::Z * spin.0
);
#[cfg(feature = "avian3d")]
terrain_plugin!(avian3d, Avian3dTerrainPlugin, |point| point.as_vec3(), |point| point, |spin| spin
    .0);
