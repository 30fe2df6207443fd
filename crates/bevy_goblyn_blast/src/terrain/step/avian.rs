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
                math::{DVec3, bounding::Aabb3d},
                prelude::*,
            };

            use crate::terrain::{
                law::Shape,
                model::{SolidPlace, TerrainBox},
                step::{
                    solids::{Form, Surveyor},
                    source::Colliders,
                },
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
                    let note = app.register_system(note_colliders.with_input(self.layers));
                    app.world_mut().get_resource_or_init::<Colliders>().0.push(note);
                }
            }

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
                    let (start, step) = (Pose::from_translation(TO_OWN(from)), TO_OWN(to - from));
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

                fn address(&self) -> *const () {
                    Arc::as_ptr(&self.0).cast()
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

            type Wanted = (
                Without<Sensor>,
                Without<ColliderDisabled>,
                Without<TerrainBox>,
                Without<crate::model::Chunk>,
            );

            fn note_colliders(
                InMut(layers): InMut<LayerMask>,
                mut commands: Commands,
                mut surveyor: Surveyor,
                members: Query<
                    (Entity, Has<ChildOf>, Option<&CollisionLayers>),
                    (With<Collider>, With<Transform>, Wanted),
                >,
                mut colliders: Query<
                    (
                        Entity,
                        Ref<Collider>,
                        Option<&CollisionLayers>,
                        Option<&ColliderOf>,
                        &Transform,
                        Option<Ref<ChildOf>>,
                        Option<&mut SolidPlace>,
                    ),
                    Wanted,
                >,
                bodies: Query<
                    (
                        &RigidBody,
                        &LinearVelocity,
                        &AngularVelocity,
                        &Position,
                        &Rotation,
                        &ComputedCenterOfMass,
                    ),
                    Without<Sleeping>,
                >,
                positions: Query<&Position>,
            ) {
                let is_wanted = |own: Option<&CollisionLayers>| {
                    own.copied().unwrap_or_default().memberships & *layers != LayerMask::NONE
                };
                let notes_all = surveyor
                    .begin(|| members.iter().filter(|it| is_wanted(it.2)).map(|it| (it.0, it.1)));
                for (entity, collider, _, of, transform, child_of, place) in
                    colliders.iter_mut().filter(|it| is_wanted(it.2))
                {
                    // A frame between two physics steps shows no motion, and one with two shows double.
                    let body = of
                        .and_then(|of| bodies.get(of.body).ok())
                        .filter(|(kind, ..)| !kind.is_static());
                    let velocity = body.map(|(_, linear, angular, position, rotation, center)| {
                        let arm = positions.get(entity).unwrap_or(position).0
                            - (position.0 + *rotation * center.0);
                        (TO_WORLD(linear.0) + SPIN(angular).cross(TO_WORLD(arm)), SPIN(angular))
                    });
                    let velocity = velocity
                        .filter(|it| *it != default() && it.0.is_finite() && it.1.is_finite());
                    let (shape, mut first) = (collider.shape_scaled(), SolidPlace::default());
                    let (is_first, place) =
                        (place.is_none(), place.map_or(&mut first, Mut::into_inner));
                    let is_new =
                        is_first || collider.is_changed() && surveyor.is_reshaped(entity, shape);
                    if surveyor.has_moved(place, transform, child_of)
                        || is_new
                        || velocity.is_some()
                        || notes_all
                    {
                        surveyor.note(entity, transform, place, |_, _| {
                            Some(Form { shape: Arc::new(shape.clone()), is_new, velocity })
                        });
                    }
                    if is_first {
                        commands.entity(entity).try_insert(first);
                    }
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
    |it| it.truncate().as_vec2(),
    |it| it.extend(0.),
    |it| Vec3::Z * it.0
);
#[cfg(feature = "avian3d")]
terrain_plugin!(avian3d, Avian3dTerrainPlugin, |it| it.as_vec3(), |it| it, |it| it.0);
