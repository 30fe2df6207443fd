//! Thins fields by their zones, changes of density and ranges, and grows and shrinks their rocks.

use bevy::prelude::*;
use bevy_rubble_core::internal::{entities::query_all, geometry::Poses};

use super::outcomes::{StepOutcome, apply_outcomes};
use crate::{
    law::{Shares, next_presence, rank_of},
    model::{Drift, RememberedRock, Rock, RockId, RockPresence, Rockfield, RockfieldState},
};

/// The seconds that a rock takes to grow or shrink, in a field with no `density_transition`.
const FADE: f32 = 0.5;

/// A thinned field in one step.
pub(super) struct Thinning<'a> {
    pub shares: Shares<'a>,
    /// What this step's change of density multiplies ranks by, so that they stay shares of the whole.
    rescale: f32,
    /// Whether a rock that must go may first finish shrinking.
    lingers: bool,
    time_scale: f32,
    /// The velocity with which parallax and wind carry rocks.
    carried: Vec3,
    /// Rocks grow and shrink in the app's time, so that a field which stands still can change too.
    dt: f32,
}

impl<'a> Thinning<'a> {
    pub fn new(field: &'a Rockfield, state: &'a RockfieldState, dt: f32) -> Self {
        let changes = field.density_transition.is_some() && state.old_density != state.density;
        let rescale =
            if changes { (state.old_density / state.density).min(1e30) as f32 } else { 1. };
        let per_second = if dt > 0. { 1. / dt } else { 0. };
        let shares =
            Shares {
                zones: &field.zones,
                zone_velocities: &state.zone_velocities,
                elsewhere: field.elsewhere,
                flat: state.is_flat(),
                ranged: state.ranged_regions(),
                rank_growth: (rescale - 1.).clamp(0., 1.) * per_second,
                // With only a range, presence follows from distance alone.
                fade: field
                    .density_transition
                    .unwrap_or(if state.is_ranked && !field.is_thinned() { 0. } else { FADE }),
            };
        let (lingers, time_scale) = (field.density_transition.is_some(), field.time_scale);
        Self { shares, rescale, lingers, time_scale, carried: state.carry * per_second, dt }
    }

    /// A rank after this step. One that has reached 1 stays there: if the density rises again, new rocks
    /// fill that band.
    #[inline]
    fn rescaled(&self, rank: f32) -> f32 {
        if rank < 1. { (rank * self.rescale).min(1.) } else { rank }
    }

    #[inline]
    pub fn most_presence(&self, position: Vec3, velocity: Vec3, rank: f32) -> f32 {
        self.shares.most_presence(position, velocity * self.time_scale + self.carried, rank)
    }

    /// One step of one rock: its new presence, or `None` if it goes.
    #[inline]
    fn step_rock(&self, position: Vec3, velocity: Vec3, rank: f32, presence: f32) -> Option<f32> {
        let (share, fade) = (self.shares.at(position), self.shares.fade);
        if rank < share {
            return Some(next_presence(
                presence,
                self.most_presence(position, velocity, rank),
                fade,
                self.dt,
            ));
        }
        Some(next_presence(presence, 0., fade, self.dt))
            .filter(|&left| left > 0. && self.lingers && share > 0.)
    }
}

/// Moves the rocks that are absent for now, and forgets those that have left or can never come back.
pub(super) fn drift_absent(time: Res<Time>, mut fields: Query<(&Rockfield, &mut RockfieldState)>) {
    for (field, mut state) in
        fields.iter_mut().filter(|(_, state)| state.running && !state.absent.is_empty())
    {
        let mut absent = core::mem::take(&mut state.absent);
        let thinning = Thinning::new(field, &state, time.delta_secs());
        absent.retain_mut(|rock| {
            rock.position += rock.velocity * state.dt + state.carry;
            rock.rank = thinning.rescaled(rock.rank);
            rock.rank < 1.
                && state.regions.iter().any(|region| region.holds(rock.position, rock.radius))
        });
        state.absent = absent;
    }
}

pub(super) fn thin(
    mut commands: Commands,
    time: Res<Time>,
    fields: Query<(&Rockfield, &RockfieldState)>,
    poses: Poses,
    mut rocks: Query<(
        Entity,
        &mut Rock,
        &mut RockPresence,
        &Transform,
        Option<&Drift>,
        Has<ChildOf>,
        Has<RememberedRock>,
    )>,
) {
    let (mut last, mut outcomes) = ((Entity::PLACEHOLDER, None), Vec::new());
    for (entity, mut rock, mut presence, transform, drift, is_child, is_remembered) in &mut rocks {
        if last.0 != rock.field {
            let running = fields.get(rock.field).ok().filter(|(_, state)| state.running);
            last = (
                rock.field,
                running.map(|(field, state)| Thinning::new(field, state, time.delta_secs())),
            );
        }
        let Some(thinning) = &last.1 else { continue };
        if thinning.rescale != 1. {
            // Unmarked, or every look would be made again.
            rock.bypass_change_detection().rank = thinning.rescaled(rock.rank);
        }
        let position = poses.position(entity, transform, is_child);
        let next = match is_remembered || rock.serial == 0 {
            true => Some(next_presence(presence.0, 1., thinning.shares.fade, thinning.dt)),
            false => thinning.step_rock(
                position,
                drift.map_or(Vec3::ZERO, |it| it.velocity),
                rock.rank,
                presence.0,
            ),
        };
        match next {
            Some(next) => {
                _ = presence.set_if_neq(RockPresence(next.min(thinning.shares.in_range(position))))
            }
            None => outcomes.push((StepOutcome::Absent { serial: rock.serial }, entity)),
        }
    }
    if !outcomes.is_empty() {
        commands.queue(move |world: &mut World| apply_outcomes(world, outcomes));
    }
}

/// The game's own rocks shrink away at a range too.
pub(super) fn add_presences(
    mut commands: Commands,
    fields: Query<&RockfieldState>,
    rocks: Query<(Entity, &Rock), Without<RockPresence>>,
) {
    let is_ranged = |state: &RockfieldState| state.ranged_regions().is_some();
    if !fields.iter().any(is_ranged) {
        return;
    }
    for (entity, rock) in &rocks {
        if fields.get(rock.field).is_ok_and(is_ranged) {
            commands.entity(entity).try_insert(RockPresence::default());
        }
    }
}

/// A command for a field that has just begun to be thinned: gives the rocks that it has their ranks.
pub(super) fn rank_rocks(field: Entity) -> impl FnOnce(&mut World) {
    move |world| {
        let mut rocks = query_all::<(Entity, &mut Rock, Option<&RockId>, Has<RockPresence>)>(world);
        let mut unranked = Vec::new();
        for (entity, mut rock, id, is_ranked) in rocks.iter_mut(world) {
            if rock.field == field && rock.serial > 0 && !is_ranked {
                rock.rank = rank_of(
                    id.map_or(rock.serial << 32 | u64::from(rock.variant), |id| id.to_bits()),
                );
                unranked.push((rock.serial, entity));
            }
        }
        unranked.sort_unstable();
        world
            .try_insert_batch(unranked.into_iter().map(|(_, rock)| (rock, RockPresence::default())))
            .ok();
    }
}
