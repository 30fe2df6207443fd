//! What one step of a thinned field does to a rock.

use bevy::prelude::*;

use crate::{
    model::{Rockfield, RockfieldState},
    zones::law::{MovingZones, Shares, next_presence},
};

/// The seconds that a rock takes to grow or shrink, in a field with no `density_transition`.
const FADE: f32 = 0.5;

/// A thinned field in one step.
pub(crate) struct Thinning<'a> {
    pub shares: Shares<'a>,
    pub(super) state: &'a RockfieldState,
    field: &'a Rockfield,
    /// What this step's change of density multiplies ranks by, so that they stay shares of the
    /// whole.
    rescale: f32,
    /// The velocity with which parallax and wind carry rocks.
    carried: Vec3,
    /// Rocks grow and shrink in the app's time, so that a field which stands still can change too.
    pub(super) dt: f32,
}

impl<'a> Thinning<'a> {
    pub fn new(field: &'a Rockfield, state: &'a RockfieldState, dt: f32) -> Self {
        let changes = field.density_transition.is_some() && state.old_density != state.density;
        let rescale =
            if changes { (state.old_density / state.density).min(1e30) as f32 } else { 1. };
        let per_second = if dt > 0. { 1. / dt } else { 0. };
        // With only a range, presence follows from distance alone.
        let has_only_range = state.is_ranked && !field.is_thinned();
        let fade = field.density_transition.unwrap_or(if has_only_range { 0. } else { FADE });
        let shares = Shares {
            zones: MovingZones::new(&field.zones, &state.zone_velocities, fade, state.is_flat()),
            elsewhere: field.elsewhere,
            flat: state.is_flat(),
            ranged: state.ranged_regions(),
            rank_growth: (rescale - 1.).clamp(0., 1.) * per_second,
            fade,
        };
        Self { shares, state, field, rescale, carried: state.carry * per_second, dt }
    }

    /// A rank after this step. One that has reached 1 stays there: if the density rises again, new
    /// rocks fill that band.
    pub(super) fn rescaled(&self, rank: f32) -> f32 {
        if rank < 1. { (rank * self.rescale).min(1.) } else { rank }
    }

    /// How fast a rock with this drift moves among the zones, in the app's time.
    pub(super) fn velocity_of(&self, drift: Vec3) -> Vec3 {
        drift * self.field.time_scale + self.carried
    }

    /// One step of one rock: its new presence, or `None` if it goes.
    pub(super) fn step_rock(
        &self,
        position: Vec3,
        drift: Vec3,
        rank: f32,
        presence: f32,
    ) -> Option<f32> {
        let outlook = self.shares.outlook(position, self.velocity_of(drift));
        let share = outlook.share_now();
        if rank < share {
            return Some(next_presence(
                presence,
                outlook.most_presence(rank),
                self.shares.fade,
                self.dt,
            ));
        }
        // While the density changes, a rock that must go may first finish shrinking.
        let lingers = self.field.density_transition.is_some() && share > 0.;
        let left = next_presence(presence, 0., self.shares.fade, self.dt);
        (lingers && left > 0.).then_some(left)
    }
}
