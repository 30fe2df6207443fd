//! The velocities that a field's rocks have.

use core::f32::consts::TAU;

use bevy::prelude::*;
use bevy_rubble_core::Span;
use rand::{Rng, RngExt};

/// The velocities to draw from.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Velocities {
    /// The box between two corners, or the line between them.
    Between { from: Vec3, to: Vec3, on_line: bool },
    /// Any direction, in x and y if `flat`.
    Round { speed: Span, flat: bool },
}

impl Velocities {
    /// The highest speed along any one axis.
    pub fn fastest(&self) -> f32 {
        match *self {
            Self::Between { from, to, .. } => from.abs().max(to.abs()).max_element(),
            Self::Round { speed, .. } => speed.max,
        }
    }

    /// Whether every rock has the same velocity, so that they stand still among each other.
    pub fn are_alike(&self) -> bool {
        match *self {
            Self::Between { from, to, .. } => from == to,
            Self::Round { speed, .. } => speed.max == 0.,
        }
    }

    /// The velocity for three numbers from 0 to 1. Uniform numbers give the field's velocities.
    pub fn at(&self, shares: Vec3) -> Vec3 {
        match *self {
            Self::Between { from, to, on_line } => {
                from + (to - from) * if on_line { shares.xxx() } else { shares }
            }
            Self::Round { speed, flat } => {
                let z = if flat { 0. } else { 2. * shares.z - 1. };
                (Vec2::from_angle(TAU * shares.y) * (1. - z * z).sqrt()).extend(z)
                    * speed.at(shares.x)
            }
        }
    }

    /// A random velocity. One of a box or a line lies `share` of the way along `axis`.
    pub(super) fn draw(&self, axis: usize, share: f32, rng: &mut impl Rng) -> Vec3 {
        match self {
            Self::Between { on_line: true, .. } => self.at(Vec3::splat(share)),
            Self::Between { .. } => {
                let mut shares = random_shares(rng);
                shares[axis] = share;
                self.at(shares)
            }
            Self::Round { .. } => self.at(random_shares(rng)),
        }
    }
}

pub(super) fn random_shares(rng: &mut impl Rng) -> Vec3 {
    Vec3::new(rng.random(), rng.random(), rng.random())
}
