//! Turns each field's views into this step's regions.

use core::mem::swap;

use bevy::prelude::*;
use bevy_rubble_core::internal::checks::{Checked, Ron, Warnings, check};

use super::{presence::rank_rocks, sources::ViewSources};
use crate::{
    law::{ART_REACH, Bounds, Region, Sheets, View, Zone, count_measure, follow_views, lag_margin},
    model::{Memory, Rockfield, RockfieldState, RockfieldView, capacity, despawn_rocks},
};

/// Steps that a new field waits for a view before it warns. Windows take a few to open.
const STEPS_BEFORE_WARNING: u32 = 30;

/// `camera_lags` is whether frames are drawn with a camera that has moved since the step.
pub(super) fn update_regions(
    InMut(camera_lags): InMut<bool>,
    mut commands: Commands,
    time: Res<Time>,
    sources: ViewSources,
    mut warnings: ResMut<Warnings>,
    mut fields: Query<(Entity, &Rockfield, &RockfieldView, &mut RockfieldState)>,
    mut found: Local<Vec<Region>>,
) {
    for (entity, field, view, state) in &mut fields {
        let state = state.into_inner();
        state.running = false;
        found.clear();
        let outcome = (field.validate())
            .map(|()| run_clock(field, state, &time))
            .and_then(|()| sources.find((entity, field), view, &mut state.first_sight, &mut found))
            .and_then(|()| {
                if found.first().is_some_and(|first| restart_if_changed(field, state, &first.view))
                {
                    commands.queue(despawn_rocks(entity));
                }
                advance(field, state, &mut found, &time, *camera_lags)
            });

        if state.running {
            let is_ranked = field.is_thinned() || state.ranged_regions().is_some();
            if !core::mem::replace(&mut state.is_ranked, is_ranked) && is_ranked {
                commands.queue(rank_rocks(entity));
            }
            if field.range.is_some() && state.ranged_regions().is_none() {
                warnings
                    .once("A Rockfield's `range` does nothing, since its view is not a 3D camera.");
            }
        }

        if let Err(error) = &outcome
            && state.reported != Some(error.setting)
        {
            error!("Rockfield {entity} is on hold: {error}");
        }
        state.reported = outcome.err().map(|error| error.setting);
        if state.regions.is_empty() && state.reported.is_none() {
            state.waited = state.waited.saturating_add(1);
            if state.waited == STEPS_BEFORE_WARNING {
                warn!(
                    "Rockfield {entity} has found no view in {view:?}. It needs an active camera on its \
                     render layers (and the `camera` feature), or a rectangle or box that is not empty."
                );
            }
        }
    }
}

fn run_clock(field: &Rockfield, state: &mut RockfieldState, time: &Time) {
    state.dt = time.delta_secs() * field.time_scale;
    state.clock += time.delta_secs_f64() * f64::from(field.time_scale);
    if field.persistent {
        // By the clock, so that setting it gives the wind's share of that time too.
        let (distance, until) = &mut state.memory.get_or_insert_default().blown;
        *distance += field.wind.as_dvec3() * (state.clock - core::mem::replace(until, state.clock));
    }
}

/// Starts a field anew, at the same time, if its fingerprint says that its rocks would now be others.
fn restart_if_changed(field: &Rockfield, state: &mut RockfieldState, view: &View) -> bool {
    let fingerprint = field.fingerprint(view);
    let restarts = state.rng.is_some() && state.fingerprint != fingerprint;
    if restarts {
        let blown = state.memory.as_ref().map(|memory| memory.blown).filter(|_| field.persistent);
        let memory = blown.map(Memory::blown_by);
        *state = RockfieldState {
            clock: state.clock,
            dt: state.dt,
            first_sight: state.first_sight.filter(|_| view.sight.is_some()),
            memory,
            ..state.restarted()
        };
    }
    state.fingerprint = fingerprint;
    restarts
}

/// Moves a persistent field to where its clock and its first view put it, and sets the step that takes its
/// rocks there. That step includes any time for which the field had no view.
fn slide_sheets(field: &Rockfield, state: &mut RockfieldState, first: &Bounds, time: &Time) {
    let Some(memory) = &mut state.memory else { return };
    let lag = f64::from(1. - field.parallax) * (first.center().as_dvec3() - state.origin);
    let offset = memory.blown.0 + lag + state.origin;
    let offset = if first.is_flat() { offset.with_z(0.) } else { offset };
    if state.clock != memory.moved_at + time.delta_secs_f64() * f64::from(field.time_scale) {
        state.dt = (state.clock - memory.moved_at) as f32;
    }
    state.carry = (offset - memory.offset).as_vec3();
    (memory.offset, memory.moved_at) = (offset, state.clock);

    let travel = field.velocity.to_law(first.is_flat()).fastest() * state.dt.abs()
        + state.carry.abs().max_element();
    let reach = (first.center().abs() + first.size()).max_element();
    memory.magnitude = (0.9 * memory.magnitude).max(reach + travel);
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

/// Adds margins to the views in `next`, and makes them the current regions.
fn advance(
    field: &Rockfield,
    state: &mut RockfieldState,
    next: &mut [Region],
    time: &Time,
    camera_lags: bool,
) -> Checked {
    let last = &mut state.regions;
    let Some(first) = next.first().map(|first| first.view) else { return Ok(()) };
    let rock_margin = ART_REACH * field.sizes().largest();
    let margin = rock_margin + field.margin;
    let density = field.density_over(match (first.sight, state.first_sight) {
        // Rocks all round cannot follow a zoom through the edges, so a count stays with the first.
        (Some(sight), Some((height, _))) if field.density_transition.is_none() => {
            sight.zoomed_to(height).volume()
        }
        (Some(sight), _) => sight.volume(),
        (None, _) => count_measure(&first, rock_margin, margin),
    });
    let flat = first.bounds.is_flat();
    let wind = if flat { field.wind.with_z(0.) } else { field.wind };
    let rock_travel = camera_lags
        .then(|| (field.velocity.to_law(flat).fastest() + wind.abs().max_element()) * state.dt);
    for (index, region) in next.iter_mut().enumerate() {
        let extra =
            rock_travel.map_or(0., |travel| lag_margin(&region.view, last.get(index), travel));
        // At a range, rocks have shrunk to nothing, so a camera that runs ahead shows no gap.
        region.bounds = region.view.bounds.grown(if region.view.sight.is_some() {
            margin
        } else {
            margin + extra
        });
    }
    let rocks = capacity(density, next).round();
    check(
        rocks <= Rockfield::MAX_ROCKS.into(),
        "amount",
        format_args!("enough for {} rocks in and around this view", Ron(rocks as f32)),
        format_args!("enough for at most {}", Rockfield::MAX_ROCKS),
    )?;
    check(
        !field.persistent
            || Sheets::seats_across(density, field.spacing(), flat) <= Sheets::MAX_SEATS.into(),
        "no_overlap",
        true,
        format_args!(
            "false in a `persistent` field whose largest `radius` has room for over {} rocks",
            Sheets::MAX_SEATS
        ),
    )?;

    // Parallax and wind carry rocks along, so the law must not see that part of the view's motion.
    state.carry = follow_views(last, next) * (1. - field.parallax);
    if wind != Vec3::ZERO {
        state.carry += wind * state.dt;
    }
    slide_sheets(field, state, &first.bounds, time);
    follow_zones(field, state, time.delta_secs());
    state.regions.iter_mut().for_each(|region| region.shift(state.carry));
    swap(&mut state.regions, &mut state.old_regions);
    state.regions.clear();
    state.regions.extend_from_slice(next);
    state.old_density = if state.rng.is_some() { state.density } else { density };
    (state.density, state.running) = (density, true);
    Ok(())
}
