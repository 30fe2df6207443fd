//! Searches among rocks.

use std::sync::{PoisonError, RwLock};

use bevy::{
    ecs::{
        change_detection::Tick,
        query::QueryData,
        system::{SystemChangeTick, SystemParam},
    },
    prelude::*,
};
use bevy_rubble_core::internal::{LastLookup, Poses, Warnings, from_sort_key, is_in_range};

use crate::{
    model::{Drift, Rock, RockPresence, RockfieldState},
    query::{
        law::{Ball, Balls},
        model::{ParentPose, RockHit},
    },
};

#[derive(QueryData)]
struct SearchedRock {
    entity: Entity,
    rock: &'static Rock,
    transform: &'static Transform,
    drift: Option<&'static Drift>,
    presence: Option<&'static RockPresence>,
    child_of: Option<&'static ChildOf>,
    parent_pose: Option<&'static ParentPose>,
}

/// The rocks, as one run of a system finds them.
#[derive(Default)]
struct Index {
    run: Option<Tick>,
    /// Those of 2D fields, and those of 3D ones.
    balls: [Balls; 2],
}

/// Finds rocks by their edges, allowing for their [`RockPresence`]. Rocks of a 2D field have any z.
///
/// It reads rocks' `Transform`s, so a query beside it that writes others' needs `Without<Rock>`. It
/// indexes them at its first search in each run of the system, and costs nothing in a run without
/// one.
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
    rocks: Query<'w, 's, SearchedRock>,
    propagated: Query<'w, 's, &'static GlobalTransform>,
    fields: Query<'w, 's, &'static RockfieldState>,
    warnings: Res<'w, Warnings>,
    ticks: SystemChangeTick,
    index: Local<'s, RwLock<Index>>,
}

/// A [`RockQuery`] among the rocks of one field.
#[derive(Clone, Copy)]
pub struct FieldRockQuery<'a, 'w, 's> {
    all: &'a RockQuery<'w, 's>,
    field: Option<Entity>,
}

impl<'w, 's> RockQuery<'w, 's> {
    /// The first rock that a ball of `radius` touches as it goes `from` one point `to` another,
    /// while the rocks make their last step. So no speed lets it through one. If it starts
    /// touching, the fraction is 0.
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
    fn with_index<R>(
        &self,
        points: &[Vec3],
        radius: f32,
        search: impl FnOnce(&[Balls]) -> Option<R>,
    ) -> Option<R> {
        if !(radius >= 0. && points.iter().copied().all(is_in_range)) {
            self.warnings.once("A RockQuery finds nothing, since it was given a NaN, a negative radius or a point beyond ±1e12.");
            return None;
        }
        let run = Some(self.ticks.this_run());
        let read = || self.index.read().unwrap_or_else(PoisonError::into_inner);
        if read().run != run {
            let mut index = self.index.write().unwrap_or_else(PoisonError::into_inner);
            // Another thread may have come first.
            if index.run != run {
                *index = Index { run, balls: self.read_rocks() };
            }
        }
        search(&read().balls)
    }

    fn read_rocks(&self) -> [Balls; 2] {
        let mut flat = Vec::new();
        let mut deep = Vec::new();
        let mut last_field = LastLookup::default();
        for row in &self.rocks {
            let field = *last_field.get(row.rock.field, |field| self.fields.get(field).ok());
            let mut center = row.transform.translation;
            if let Some(child_of) = row.child_of
                && let Some(parent) = row
                    .parent_pose
                    .map(|pose| &pose.0)
                    .or(self.propagated.get(child_of.parent()).ok())
            {
                center = parent.transform_point(center);
            }
            let moved = field.filter(|field| field.running).map_or(Vec3::ZERO, |field| {
                let way =
                    row.drift.map_or(Vec3::ZERO, |drift| drift.velocity) * field.dt + field.carry;
                field.turn.as_ref().map_or(way, |turn| turn.came(center.into(), way.into()).into())
            });

            let presence = row.presence.map_or(1., |presence| presence.0);
            let radius = row.rock.radius * presence;
            if presence > 0.
                && radius >= 0.
                && ((center + moved).element_sum() + radius).is_finite()
            {
                let balls =
                    if field.is_some_and(RockfieldState::is_flat) { &mut flat } else { &mut deep };
                balls.push(Ball {
                    entity: row.entity,
                    field: row.rock.field,
                    center,
                    radius,
                    moved,
                });
            }
        }
        [Balls::new(flat, Vec3::ONE.with_z(0.)), Balls::new(deep, Vec3::ONE)]
    }
}

impl FieldRockQuery<'_, '_, '_> {
    /// See [`RockQuery::cast`].
    pub fn cast(&self, from: Vec3, to: Vec3, radius: f32) -> Option<RockHit> {
        let first = self.all.with_index(&[from, to], radius, |all| {
            all.iter().filter_map(|balls| balls.cast(from, to, radius, self.field)).min()
        })?;
        Some(RockHit { entity: first.entity, fraction: from_sort_key(first.measure) })
    }

    /// See [`RockQuery::within`].
    pub fn within(&self, point: Vec3, radius: f32) -> impl Iterator<Item = Entity> + use<> {
        let found = self.all.with_index(&[point], radius, |all| {
            let mut found = Vec::new();
            for balls in all {
                balls.within(point, radius, self.field, &mut found);
            }
            found.sort_unstable();
            Some(found)
        });
        found.into_iter().flatten().map(|find| find.entity)
    }

    /// See [`RockQuery::nearest`].
    pub fn nearest(&self, point: Vec3) -> Option<Entity> {
        let nearest = self.all.with_index(&[point], 0., |all| {
            all.iter().filter_map(|balls| balls.nearest(point, self.field)).min()
        });
        nearest.map(|find| find.entity)
    }
}

pub(crate) fn note_parents(
    mut commands: Commands,
    poses: Poses,
    rocks: Query<(Entity, &ChildOf, Option<&mut ParentPose>), With<Rock>>,
) {
    for (entity, child_of, noted) in rocks {
        let pose = ParentPose(poses.get(child_of.parent()).unwrap_or_default());
        if let Some(mut noted) = noted {
            *noted = pose;
        } else {
            commands.entity(entity).try_insert(pose);
        }
    }
}
