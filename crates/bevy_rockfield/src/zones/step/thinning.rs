//! What one step of a thinned field does to a rock.

use bevy::prelude::*;

use crate::{
    model::{Rockfield, RockfieldState},
    zones::law::{Shares, next_presence},
};

/// The seconds that a rock takes to grow or shrink, in a field with no `density_transition`.
pub(super) const FADE: f32 = 0.5;

/// A thinned field in one step.
pub(crate) struct Thinning<'a> {
    pub shares: Shares<'a>,
    /// What this step's change of density multiplies ranks by, so that they stay shares of the whole.
    pub(super) rescale: f32,
    /// Whether a rock that must go may first finish shrinking.
    lingers: bool,
    time_scale: f32,
    /// The highest speed along an axis that the field gives a rock.
    pub(super) fastest: f32,
    /// The velocity with which parallax and wind carry rocks.
    pub(super) carried: Vec3,
    /// Rocks grow and shrink in the app's time, so that a field which stands still can change too.
    pub(super) dt: f32,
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
        let fastest = field.velocity.to_law(shares.flat).fastest();
        Self {
            shares,
            rescale,
            lingers,
            time_scale,
            fastest,
            carried: state.carry * per_second,
            dt,
        }
    }

    /// A rank after this step. One that has reached 1 stays there: if the density rises again, new rocks
    /// fill that band.
    #[inline]
    pub(super) fn rescaled(&self, rank: f32) -> f32 {
        if rank < 1. { (rank * self.rescale).min(1.) } else { rank }
    }

    #[inline]
    pub fn most_presence(&self, position: Vec3, velocity: Vec3, rank: f32) -> f32 {
        self.shares.most_presence(position, velocity * self.time_scale + self.carried, rank)
    }

    /// Whether nothing but its zones changes presences.
    pub(super) fn is_steady(&self) -> bool {
        self.rescale == 1. && self.shares.ranged.is_none()
    }

    /// In a steady field, a bit for each of four rocks that is whole, and is sure to stay so. Most are.
    #[inline(always)]
    pub(super) fn leaves_alone(
        &self,
        positions: [Vec3A; 4],
        velocities: [Vec3A; 4],
        ranks: Vec4,
        presences: Vec4,
    ) -> u32 {
        let is_usual = |all, it: Vec3A| all & it.abs().cmple(Vec3A::splat(self.fastest));
        if !velocities.into_iter().fold(BVec3A::TRUE, is_usual).all() {
            return 0;
        }
        (ranks.cmplt(self.shares.grid.least_shares(positions)) & presences.cmpeq(Vec4::ONE))
            .bitmask()
    }

    /// One step of one rock: its new presence, or `None` if it goes.
    #[inline]
    pub(super) fn step_rock(
        &self,
        position: Vec3,
        velocity: Vec3,
        rank: f32,
        presence: f32,
    ) -> Option<f32> {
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
