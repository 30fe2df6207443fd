//! Turns each field's views into this step's regions.

use core::mem::swap;

use bevy::prelude::*;
use bevy_rubble_core::internal::{Checked, Ron, Warnings, check};

use super::{requests::despawn_rocks, sources::ViewSources};
use crate::{
    law::{ART_REACH, Region, View, count_measure, follow_views, lag_margin},
    model::{Rockfield, RockfieldState, RockfieldView, capacity},
    orbit::{model::Orbit, step::next_turn},
    persistent::step::clock::{blow, check_spacing, fingerprint, slide_layers},
    zones::step::fields::clip,
};

/// Steps that a new field waits for a view before it warns. Windows take a few to open.
const STEPS_BEFORE_WARNING: u32 = 30;

/// `camera_lags` is whether frames are drawn with a camera that has moved since the step.
pub(super) fn update_regions(
    InMut(camera_lags): InMut<bool>,
    mut commands: Commands,
    time: Res<Time>,
    sources: ViewSources,
    warnings: Res<Warnings>,
    mut fields: Query<(Entity, &Rockfield, &RockfieldView, Option<&Orbit>, &mut RockfieldState)>,
    mut found: Local<Vec<Region>>,
) {
    for (entity, field, view, orbit, state) in &mut fields {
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
                advance((field, orbit), state, &mut found, &time, *camera_lags)
            });

        if state.running {
            warn_of_idle_settings(field, state.is_flat(), &warnings);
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

fn warn_of_idle_settings(field: &Rockfield, is_flat: bool, warnings: &Warnings) {
    let has_own_spin = || field.spin != default() && field.spin != Rockfield::default().spin;
    warnings.once_if(
        field.face_velocity && has_own_spin(),
        "A Rockfield's `spin` does nothing, since it has `face_velocity`.",
    );
    warnings.once_if(
        !is_flat && field.depth != default(),
        "A Rockfield's `depth` does nothing, since its view is 3D.",
    );
    warnings.once_if(!field.prewarm && field.clear_zone().is_some(), "A Rockfield's `clear_zone` does nothing, since it only applies to `prewarm`, which is off.");
}

fn run_clock(field: &Rockfield, state: &mut RockfieldState, time: &Time) {
    state.dt = time.delta_secs() * field.time_scale;
    state.clock += time.delta_secs_f64() * f64::from(field.time_scale);
    blow(field, state);
}

/// Starts a field anew, at the same time, if its fingerprint says that its rocks would now be
/// others.
fn restart_if_changed(field: &Rockfield, state: &mut RockfieldState, view: &View) -> bool {
    let fingerprint = match field.persistent {
        true => fingerprint(field, view.bounds.is_flat()),
        false => u64::from(view.sight.is_some()) | u64::from(field.particles) << 1,
    };
    let restarts = state.rng.is_some() && state.fingerprint != fingerprint;
    if restarts {
        let memory = state.memory.as_ref().filter(|_| field.persistent).map(|old| old.emptied());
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

/// Adds margins to the views in `next`, and makes them the current regions.
fn advance(
    (field, orbit): (&Rockfield, Option<&Orbit>),
    state: &mut RockfieldState,
    next: &mut [Region],
    time: &Time,
    camera_lags: bool,
) -> Checked {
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
    check(
        !field.particles || orbit.is_none(),
        "particles",
        true,
        "false in a field with an `Orbit`",
    )?;
    let turn = next_turn(field, state, orbit, next)?;
    let first = next[0].view;
    let last = &state.regions;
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
    if capacity(density, next).round() > Rockfield::MAX_ROCKS.into() {
        clip(field, next);
    }
    // A camera draws only the particles that it sees.
    let rocks =
        if field.particles { density * first.measure() } else { capacity(density, next) }.round();
    check(
        rocks <= Rockfield::MAX_ROCKS.into(),
        "amount",
        format_args!("enough for {} rocks in and around this view", Ron(rocks as f32)),
        format_args!("enough for at most {}", Rockfield::MAX_ROCKS),
    )?;
    check_spacing(field, density, flat)?;

    // Parallax and wind carry rocks along, so the law must not see that part of the view's motion.
    state.carry = follow_views(last, next) * (1. - field.parallax);
    state.wind = wind;
    state.turn = turn;
    if wind != Vec3::ZERO {
        state.carry += wind * state.dt;
    }
    if field.particles {
        state.carried += state.carry.as_dvec3();
    }
    slide_layers(field, state, &first.bounds, time);
    for region in state.regions.iter_mut() {
        region.shift(state.carry);
    }
    swap(&mut state.regions, &mut state.old_regions);
    state.regions.clear();
    state.regions.extend_from_slice(next);
    state.old_density = if state.rng.is_some() { state.density } else { density };
    state.density = density;
    state.running = true;
    Ok(())
}
