//! Thins fields by their zones, changes of density and ranges, and grows and shrinks their rocks.

use bevy::prelude::*;
use bevy_rubble_core::internal::{entities::query_all, geometry::Poses};

use super::law::{Shares, Zone, next_presence, rank_of};
use crate::{
    law::{Arrival, Bounds, Region},
    model::{Drift, RememberedRock, Rock, RockPresence, Rockfield, RockfieldState, capacity},
    step::{StepOutcome, apply_outcomes},
};

/// The seconds that a rock takes to grow or shrink, in a field with no `density_transition`.
const FADE: f32 = 0.5;

/// A thinned field in one step.
pub(crate) struct Thinning<'a> {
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
                grid: &state.zone_grid,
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

    /// Whether a rock is whole, and is sure to stay so.
    #[inline(always)]
    fn leaves_alone(&self, position: Vec3, velocity: Vec3, rank: f32, presence: f32) -> bool {
        let share = self.shares.even_at(position, velocity * self.time_scale + self.carried);
        share.is_some_and(|share| rank < share)
            && presence == 1.
            && self.rescale == 1.
            && self.shares.ranged.is_none()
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
                running
                    .map(|(field, state)| (Thinning::new(field, state, time.delta_secs()), state)),
            );
        }
        let Some((thinning, state)) = &last.1 else { continue };
        let (position, velocity) = (
            state.to_field(poses.position(entity, transform, is_child)),
            drift.map_or(Vec3::ZERO, |it| it.velocity),
        );
        if thinning.leaves_alone(position, velocity, rock.rank, presence.0) {
            continue;
        }
        if thinning.rescale != 1. {
            // Unmarked, or every look would be made again.
            rock.bypass_change_detection().rank = thinning.rescaled(rock.rank);
        }
        let next = match is_remembered || rock.serial == 0 {
            true => Some(next_presence(presence.0, 1., thinning.shares.fade, thinning.dt)),
            false => thinning.step_rock(position, velocity, rock.rank, presence.0),
        };
        match next {
            Some(next) => {
                _ = presence.set_if_neq(RockPresence(next.min(thinning.shares.in_range(position))))
            }
            None => outcomes
                .push((StepOutcome::Absent { serial: rock.serial, variant: rock.variant }, entity)),
        }
    }
    if !outcomes.is_empty() {
        commands.queue(move |world: &mut World| apply_outcomes(world, outcomes));
    }
}

/// A command for a field that has just begun to be thinned: gives the rocks that it has their ranks.
fn rank_rocks(field: Entity, is_persistent: bool) -> impl FnOnce(&mut World) {
    move |world| {
        let mut rocks = query_all::<(Entity, &mut Rock, Has<RockPresence>)>(world);
        let mut unranked = Vec::new();
        for (entity, mut rock, is_ranked) in rocks.iter_mut(world) {
            if rock.field == field && rock.serial > 0 && !is_ranked {
                // A persistent rock has the rank of its id from the start.
                if !is_persistent {
                    rock.rank = rank_of(rock.serial << 32 | u64::from(rock.variant));
                }
                unranked.push((rock.serial, entity));
            }
        }
        unranked.sort_unstable();
        world
            .try_insert_batch(unranked.into_iter().map(|(_, rock)| (rock, RockPresence::default())))
            .ok();
    }
}

/// Notes which fields are thinned, and how their zones move.
pub(super) fn follow_fields(
    mut commands: Commands,
    time: Res<Time>,
    mut fields: Query<(Entity, &Rockfield, &mut RockfieldState)>,
) {
    for (entity, field, state) in fields.iter_mut().filter(|(.., state)| state.running) {
        let state = state.into_inner();
        follow_zones(field, state, time.delta_secs());
        lay_grid(field, state, time.delta_secs());
        let is_ranked = field.is_thinned() || state.ranged_regions().is_some();
        if !core::mem::replace(&mut state.is_ranked, is_ranked) && is_ranked {
            commands.queue(rank_rocks(entity, field.persistent));
        }
    }
}

fn lay_grid(field: &Rockfield, state: &mut RockfieldState, dt: f32) {
    let mut grid = core::mem::take(&mut state.zone_grid);
    match state.regions.iter().map(|region| region.bounds).reduce(Bounds::union) {
        Some(bounds) if field.is_thinned() => {
            let Thinning { shares, carried, .. } = Thinning::new(field, state, dt);
            let speed = 1.75 * field.velocity.to_law(shares.flat).fastest() * field.time_scale
                + 1.01 * carried.length();
            let rocks = capacity(state.density, &state.regions);
            grid.update(
                (&field.zones, &state.zone_velocities),
                field.elsewhere,
                bounds,
                rocks,
                (speed, shares.fade.max(FADE)),
            );
        }
        _ => grid = default(),
    }
    state.zone_grid = grid;
}

/// Notes how fast each zone moves, so that rocks can see one coming.
fn follow_zones(field: &Rockfield, state: &mut RockfieldState, dt: f32) {
    let RockfieldState { zone_centers, zone_velocities, .. } = state;
    if zone_centers.len() != field.zones.len() {
        *zone_centers = field.zones.iter().map(Zone::center).collect();
        *zone_velocities = vec![Vec3::ZERO; field.zones.len()];
    }
    for ((zone, center), velocity) in field.zones.iter().zip(zone_centers).zip(zone_velocities) {
        let moved = zone.center() - core::mem::replace(center, zone.center());
        *velocity = if dt > 0. { moved / dt } else { *velocity };
    }
}

/// Cuts `regions` down to the box around a field's zones, if it has no rocks elsewhere.
pub(crate) fn clip(field: &Rockfield, regions: &mut [Region]) {
    for region in regions.iter_mut().filter(|_| field.elsewhere == 0.) {
        let extents = field
            .zones
            .iter()
            .filter(|zone| zone.share > 0.)
            .map(|zone| zone.extent(region.bounds.is_flat()));
        if let Some(zones) = extents.reduce(Bounds::union) {
            (region.bounds, region.is_clipped) = (region.bounds.within(zones), true);
        }
    }
}

/// Adds the rocks that `draw` gives to those that are absent, and takes out those that are there now.
pub(crate) fn with_absent(
    field: &Rockfield,
    state: &mut RockfieldState,
    dt: f32,
    draw: impl FnOnce(&mut RockfieldState, &[Arrival]) -> Vec<Arrival>,
) -> Vec<Arrival> {
    let mut absent = core::mem::take(&mut state.absent);
    let new = draw(state, &absent);
    absent.extend(new);
    let shares = Thinning::new(field, state, dt).shares;
    let present = absent.extract_if(.., |rock| rock.rank < shares.at(rock.position)).collect();
    absent.truncate(Rockfield::MAX_ROCKS as usize);
    state.absent = absent;
    present
}

/// A rock that appears in sight grows from nothing. Any other is as whole as it may be. A field that is
/// not thinned gives none.
pub(crate) fn first_presences(
    field: &Rockfield,
    state: &RockfieldState,
    arrivals: &[Arrival],
    dt: f32,
) -> Vec<RockPresence> {
    // Rocks come back from being absent for a step after the last zone has gone.
    if !state.is_ranked && (field.persistent || arrivals.iter().all(|it| it.rank <= 0.)) {
        return Vec::new();
    }
    let thinning = Thinning::new(field, state, dt);
    let presence = |&Arrival { position, velocity, radius, rank, .. }: &Arrival| {
        let was_in_sight = state
            .old_regions
            .iter()
            .any(|old| old.may_show(position - velocity * state.dt, radius));
        RockPresence(if was_in_sight && thinning.shares.fade > 0. {
            0.
        } else {
            thinning.most_presence(position, velocity, rank).min(thinning.shares.in_range(position))
        })
    };
    arrivals.iter().map(presence).collect()
}
