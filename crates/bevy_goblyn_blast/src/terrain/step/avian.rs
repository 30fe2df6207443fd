//! avian's colliders as solids. The two dimensions differ only in their types, so one macro writes both.

macro_rules! terrain_plugin {
    ($avian:ident, $plugin:ident, $to_own:expr, $to_world:expr, $spin:expr) => {
        mod $avian {
            use std::sync::Arc;

            use ::$avian::{
                math::Vector,
                parry::{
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

            /// Makes avian's colliders the terrain, in place of the floor: those of static, kinematic and dynamic bodies,
            /// but not sensors, disabled colliders, or chunks' own. Chunks push nothing back. Add it in any order.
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
                    let nearest = self.project_local_point(TO_OWN(center), false);
                    let offset = center - TO_WORLD(nearest.point).as_dvec3();
                    let out =
                        (if nearest.is_inside { -offset } else { offset }).normalize_or(DVec3::Y);
                    let overlaps = nearest.is_inside || offset.length() < radius * (1. - 1e-4);
                    Vec::from_iter(overlaps.then_some(out * radius - offset))
                }
            }

            type Wanted =
                (Without<Sensor>, Without<ColliderDisabled>, Without<TerrainBox>, Without<Chunk>);

            #[derive(QueryData)]
            #[query_data(mutable)]
            struct ColliderRow {
                entity: Entity,
                collider: Ref<'static, Collider>,
                layers: Option<&'static CollisionLayers>,
                of: Option<&'static ColliderOf>,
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
            }

            /// The motion of a collider at `position` on `body`, if that moves.
            fn motion_on(body: BodyRowItem, position: Option<&Position>) -> Option<Motion> {
                let center = body.position.0 + *body.rotation * body.center.0;
                let arm = position.unwrap_or(body.position).0 - center;
                let spin = SPIN(body.angular);
                let velocity = TO_WORLD(body.linear.0) + spin.cross(TO_WORLD(arm));
                let moves = !body.kind.is_static() && [velocity, spin] != [Vec3::ZERO; 2];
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
                bodies: Query<BodyRow, Without<Sleeping>>,
            ) {
                for ColliderRowItem { entity, collider, layers: own, of, position, tracker } in
                    &mut colliders
                {
                    if own.copied().unwrap_or_default().memberships & layers.0 == LayerMask::NONE {
                        continue;
                    }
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
                    let body = of.and_then(|of| bodies.get(of.body).ok());
                    let motion = body.and_then(|body| motion_on(body, position));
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
