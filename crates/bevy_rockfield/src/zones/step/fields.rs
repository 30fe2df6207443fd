//! Follows the zones of thinned fields, and keeps the rocks that are absent from them.

use bevy::prelude::*;
use bevy_rubble_core::internal::query_all;

use super::thinning::Thinning;
use crate::{
    law::{Arrival, Bounds, Region},
    model::{Rock, RockPresence, Rockfield, RockfieldState},
    zones::law::{Zone, rank_of},
};

/// Moves the rocks that are absent for now, and forgets those that have left or can never come
/// back.
pub(crate) fn drift_absent(time: Res<Time>, mut fields: Query<(&Rockfield, &mut RockfieldState)>) {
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

/// A command for a field that has just begun to be thinned: gives the rocks that it has their
/// ranks.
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
pub(crate) fn follow_fields(
    mut commands: Commands,
    time: Res<Time>,
    mut fields: Query<(Entity, &Rockfield, &mut RockfieldState)>,
) {
    for (entity, field, state) in fields.iter_mut().filter(|(.., state)| state.running) {
        let state = state.into_inner();
        follow_zones(field, state, time.delta_secs());
        let is_ranked = field.is_thinned() || state.ranged_regions().is_some();
        if !core::mem::replace(&mut state.is_ranked, is_ranked) && is_ranked {
            commands.queue(rank_rocks(entity, field.persistent));
        }
    }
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
            region.bounds = region.bounds.within(zones);
            region.is_clipped = true;
        }
    }
}

/// Adds the rocks that `draw` gives to those that are absent, and takes out those that are there
/// now.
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

/// A rock that appears in sight grows from nothing. Any other is as whole as it may be. A field
/// that is not thinned gives none.
pub(crate) fn first_presences(
    field: &Rockfield,
    state: &RockfieldState,
    arrivals: &[Arrival],
    dt: f32,
) -> Vec<RockPresence> {
    // Rocks come back from being absent for a step after the last zone has gone.
    if !state.is_ranked && (field.persistent || arrivals.iter().all(|arrival| arrival.rank <= 0.)) {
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
            let outlook = thinning.shares.outlook(position, thinning.velocity_of(velocity));
            outlook.most_presence(rank).min(thinning.shares.in_range(position))
        })
    };
    arrivals.iter().map(presence).collect()
}
