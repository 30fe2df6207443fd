//! Searches among rocks.

use std::sync::{PoisonError, RwLock};

use bevy::{
    ecs::{
        change_detection::Tick,
        system::{SystemChangeTick, SystemParam},
    },
    prelude::*,
};
use bevy_rubble_core::internal::{
    checks::{MAX_MAGNITUDE, Warnings},
    determinism::{sort_key, vector_key},
    geometry::Poses,
};

use crate::{
    model::{Drift, Rock, RockPresence, RockfieldState},
    query::{
        law::{Ball, Grid},
        model::{ParentPose, RockHit},
    },
};

/// Finds rocks by their edges, allowing for their [`RockPresence`]. Rocks of a 2D field have any z.
///
/// It reads rocks' `Transform`s, so a query beside it that writes others' needs `Without<Rock>`. It indexes them at its first
/// search in each run of the system, and costs nothing in a run without one.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_rockfield::prelude::*;
/// #[derive(Component)]
/// struct Bullet(Vec3);
///
/// fn fly(mut commands: Commands, time: Res<Time>, rocks: RockQuery, bullets: Query<(Entity, &Bullet, &mut Transform), Without<Rock>>) {
///     for (entity, Bullet(velocity), mut pose) in bullets {
///         let to = pose.translation + velocity * time.delta_secs();
///         if let Some(hit) = rocks.cast(pose.translation, to, 2.) {
///             commands.trigger(SplitRock::new(hit.entity, 2));
///             commands.entity(entity).despawn();
///         }
///         pose.translation = to;
///     }
/// }
/// # bevy::ecs::system::assert_is_system(fly);
/// ```
#[derive(SystemParam)]
pub struct RockQuery<'w, 's> {
    rocks: Query<
        'w,
        's,
        (
            Entity,
            &'static Rock,
            &'static Transform,
            Option<&'static Drift>,
            Option<&'static RockPresence>,
            Option<&'static ChildOf>,
        ),
    >,
    parent_poses: Query<'w, 's, &'static ParentPose>,
    propagated: Query<'w, 's, &'static GlobalTransform>,
    fields: Query<'w, 's, &'static RockfieldState>,
    warnings: Res<'w, Warnings>,
    ticks: SystemChangeTick,
    /// The grid, and the run that it was built in.
    grid: Local<'s, RwLock<(Grid, Option<Tick>)>>,
}

/// A [`RockQuery`] among the rocks of one field.
#[derive(Clone, Copy)]
pub struct FieldRockQuery<'a, 'w, 's> {
    all: &'a RockQuery<'w, 's>,
    field: Option<Entity>,
}

impl<'w, 's> RockQuery<'w, 's> {
    /// The first rock that a ball of `radius` touches as it goes `from` one point `to` another, while the rocks make their
    /// last step. So no speed lets it through one. If it starts touching, the fraction is 0.
    pub fn cast(&self, from: Vec3, to: Vec3, radius: f32) -> Option<RockHit> {
        FieldRockQuery { all: self, field: None }.cast(from, to, radius)
    }

    /// The rocks whose edges are within `radius` of `point`, from the nearest on.
    pub fn within(&self, point: Vec3, radius: f32) -> impl Iterator<Item = Entity> + use<> {
        FieldRockQuery { all: self, field: None }.within(point, radius)
    }

    /// The rock whose edge is nearest to `point`, or that `point` is deepest in.
    pub fn nearest(&self, point: Vec3) -> Option<Entity> {
        FieldRockQuery { all: self, field: None }.nearest(point)
    }

    /// The same searches, among the rocks of one field.
    pub fn in_field(&self, field: Entity) -> FieldRockQuery<'_, 'w, 's> {
        FieldRockQuery { all: self, field: Some(field) }
    }

    /// Calls `search`, unless its `points` or `radius` are bad.
    fn with_grid<R: Default>(
        &self,
        points: [Vec3; 2],
        radius: f32,
        search: impl FnOnce(&Grid) -> R,
    ) -> R {
        if !(radius >= 0.
            && points.iter().all(|point| point.abs().cmple(Vec3::splat(MAX_MAGNITUDE)).all()))
        {
            self.warnings.once("A RockQuery finds nothing, since it was given a NaN, a negative radius or a point beyond ±1e12.");
            return R::default();
        }
        let (run, read) = (Some(self.ticks.this_run()), || {
            self.grid.read().unwrap_or_else(PoisonError::into_inner)
        });
        let mut known = read();
        if known.1 != run {
            drop(known);
            let mut stale = self.grid.write().unwrap_or_else(PoisonError::into_inner);
            if core::mem::replace(&mut stale.1, run) != run {
                self.build(&mut stale.0);
            }
            drop(stale);
            known = read();
        }
        search(&known.0)
    }

    fn build(&self, grid: &mut Grid) {
        grid.balls.clear();
        let mut last = (Entity::PLACEHOLDER, None, false);
        self.rocks.iter().for_each(|(entity, rock, transform, drift, presence, child_of)| {
            if last.0 != rock.field {
                let state = self.fields.get(rock.field).ok();
                last = (
                    rock.field,
                    state.filter(|state| state.running),
                    state.is_some_and(RockfieldState::is_flat),
                );
            }
            let parent = child_of.and_then(|it| {
                self.parent_poses
                    .get(entity)
                    .map(|pose| &pose.0)
                    .or(self.propagated.get(it.parent()))
                    .ok()
            });
            let center = parent
                .map_or(transform.translation, |pose| pose.transform_point(transform.translation));
            let moved = last.1.map_or(Vec3::ZERO, |state| {
                let way = drift.map_or(Vec3::ZERO, |it| it.velocity) * state.dt + state.carry;
                state.turn.as_ref().map_or(way, |turn| turn.came(center.into(), way.into()).into())
            });
            let presence = presence.map_or(1., |it| it.0);
            let radius = rock.radius * presence;
            if presence > 0.
                && radius >= 0.
                && ((center + moved).element_sum() + radius).is_finite()
            {
                grid.balls.push(Ball {
                    entity,
                    field: rock.field,
                    center,
                    radius,
                    moved,
                    flat: last.2,
                });
            }
        });
        grid.build();
    }
}

/// A find, in an order that never depends on that of the tables.
type Find = ((u32, (u64, u32)), Entity);

fn find(ball: &Ball, measure: f32) -> Find {
    ((sort_key(measure), vector_key(ball.center)), ball.entity)
}

impl FieldRockQuery<'_, '_, '_> {
    fn has(&self, ball: &Ball) -> bool {
        self.field.is_none_or(|field| field == ball.field)
    }

    /// See [`RockQuery::cast`].
    pub fn cast(&self, from: Vec3, to: Vec3, radius: f32) -> Option<RockHit> {
        self.all.with_grid([from, to], radius, |grid| {
            let mut first: Option<(Find, f32)> = None;
            grid.visit_near(from, to, radius, |ball| {
                if let Some(fraction) = ball.touch(from, to, radius).filter(|_| self.has(ball))
                    && first.is_none_or(|(first, _)| find(ball, fraction) < first)
                {
                    first = Some((find(ball, fraction), fraction));
                }
            });
            first.map(|((_, entity), fraction)| RockHit { entity, fraction })
        })
    }

    /// See [`RockQuery::within`].
    pub fn within(&self, point: Vec3, radius: f32) -> impl Iterator<Item = Entity> + use<> {
        let mut found = Vec::new();
        self.all.with_grid([point; 2], radius, |grid| {
            grid.visit_near(point, point, radius, |ball| {
                let distance = ball.distance(point);
                found.extend((distance <= radius && self.has(ball)).then(|| find(ball, distance)));
            })
        });
        found.sort_unstable();
        found.dedup();
        found.into_iter().map(|(_, entity)| entity)
    }

    /// See [`RockQuery::nearest`].
    pub fn nearest(&self, point: Vec3) -> Option<Entity> {
        self.all.with_grid([point; 2], 0., |grid| {
            let (mut nearest, mut radius) = (None::<Find>, grid.side);
            loop {
                let saw_all = grid.visit_near(point, point, radius, |ball| {
                    let own = self.has(ball).then(|| find(ball, ball.distance(point)));
                    nearest = nearest.into_iter().chain(own).min();
                });
                if saw_all || nearest.is_some_and(|((distance, _), _)| distance <= sort_key(radius))
                {
                    return nearest.map(|(_, entity)| entity);
                }
                radius *= 2.;
            }
        })
    }
}

pub(crate) fn note_parents(
    mut commands: Commands,
    poses: Poses,
    rocks: Query<(Entity, &ChildOf, Option<&mut ParentPose>), With<Rock>>,
) {
    let mut last = (Entity::PLACEHOLDER, ParentPose::default());
    for (entity, &ChildOf(parent), noted) in rocks {
        if last.0 != parent {
            last = (parent, ParentPose(poses.get(parent).unwrap_or_default()));
        }
        match noted {
            Some(mut noted) => *noted = last.1.clone(),
            None => _ = commands.entity(entity).try_insert(last.1.clone()),
        }
    }
}
